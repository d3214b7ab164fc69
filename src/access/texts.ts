import { defineTexts } from '../base/messages.ts'

const en = {
  variableLeftOut: 'A variable is left out, until it is mended and the service is restarted.',
  noSignIn: 'The owner cannot sign in.',
  noIdentity: 'Other agents and the hub cannot be reached.',
  noKey: 'No key was sent. Send yours as X-Api-Key or Authorization: Bearer.',
  wrongKey: 'The key is not valid here. Send yours as X-Api-Key or Authorization: Bearer.',
  triedTooOften: 'The key is not valid here, and has been tried too often. Send the right one.',
  tooManyKeys: (p: { seconds: number }) =>
    `Too many wrong keys have been tried. Wait ${p.seconds} s, and send the right one.`,
  untrusted: (p: { id: string }) =>
    `${p.id} is not trusted here. Give both the same mesh key, or approve it on this side too.`,
  sessionEnded: 'The session has ended. Sign in again.',
  onlyOwner: 'Only the owner may do this.',
  needsGrant: (p: { grant: string; id: string }) =>
    `This needs a grant (${p.grant}) for ${p.id} under access in the profile.`,
  inboxFull: (p: { count: number }) => `${p.count} approvals are waiting. Decide some first.`,
  noApproval: 'There is no such approval. List them to see the ids.',
  alreadyDecided: 'This approval was already decided.',
  expired: 'This approval has expired. Ask again.',
  decided: (p: { approved: boolean; summary: string }) =>
    `${p.approved ? 'Approved' : 'Rejected'}: ${p.summary}`,
  badCallerName: "Write a peer's id, a key's name, or all.",
  unknownGrant: (p: { item: string; fix: string; output: boolean }) =>
    `There is no "${p.item}". ${p.fix}${p.output ? " Another agent's output is written north/pump." : ''}`,
}

const ru: typeof en = {
  variableLeftOut: 'Одна из переменных не используется, пока её не исправят и не перезапустят службу.',
  noSignIn: 'Владелец не может войти.',
  noIdentity: 'Нет связи с другими агентами и хабом.',
  noKey: 'Ключ не передан. Отправьте его в X-Api-Key или Authorization: Bearer.',
  wrongKey: 'Этот ключ здесь не подходит. Отправьте свой в X-Api-Key или Authorization: Bearer.',
  triedTooOften: 'Этот ключ не подходит, и его пробовали слишком часто. Отправьте верный.',
  tooManyKeys: p => `Слишком много неверных ключей. Подождите ${p.seconds} с и отправьте верный.`,
  untrusted: p =>
    `Агенту ${p.id} здесь не доверяют. Задайте обоим один ключ сети или одобрите его и с этой стороны.`,
  sessionEnded: 'Сеанс закончился. Войдите снова.',
  onlyOwner: 'Это может только владелец.',
  needsGrant: p => `Для этого у ${p.id} должно быть право (${p.grant}) в разделе access профиля.`,
  inboxFull: p => `Решения уже ждут запросов: ${p.count}. Сначала рассмотрите часть из них.`,
  noApproval: 'Такого запроса нет. Посмотрите список запросов.',
  alreadyDecided: 'По этому запросу уже есть решение.',
  expired: 'Срок этого запроса истёк. Попросите снова.',
  decided: p => `${p.approved ? 'Одобрено' : 'Отклонено'}: ${p.summary}`,
  badCallerName: 'Напишите идентификатор соседа, имя ключа или all.',
  unknownGrant: p =>
    `«${p.item}» не существует. ${p.fix}${p.output ? ' Выход другого агента пишут так: north/pump.' : ''}`,
}

declare module '../base/messages.ts' {
  interface Catalogue {
    access: typeof en
  }
}

export const texts = defineTexts('access', { en, ru })
