import { defineTexts } from '../base/messages.ts'

const MAKE_A_KEY = 'Make one with `openssl rand -hex 24`'
const MAKE_A_KEY_RU = 'Создайте новый командой `openssl rand -hex 24`'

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
  noOwnerKey: `The owner's key here is damaged or easy to guess. ${MAKE_A_KEY}, and put it in HERCULES_API_KEY or owner.key. The log says which.`,
  weakOwnerKey: (p: { name: string; shortest: number }) =>
    `${p.name} is easy to guess, so it is refused. It needs ${p.shortest} characters or more, in no pattern. ${MAKE_A_KEY}.`,
  weakMeshKey: (p: { name: string }) =>
    `${p.name} is easy to guess, so it is refused. ${MAKE_A_KEY}, and give every agent the same.`,
  meshKeySize: (p: { name: string; length: number; least: number; most: number }) =>
    `${p.name} has ${p.length} characters and needs ${p.least} to ${p.most}. ${MAKE_A_KEY}, and give every agent the same.`,
  damagedIdentity: (p: { file: string }) =>
    `${p.file} is damaged. Restore it from a backup, or delete it to give this agent a new identity.`,
  damagedOwnerKey: (p: { file: string }) =>
    `${p.file} is damaged or easy to guess, so it is refused. Restore it from a backup, or delete it to have a new one made.`,
  damagedMeshKey: (p: { file: string }) =>
    `${p.file} is damaged. Restore it from a backup. Or delete it, set HERCULES_MESH_KEY to the present key, and restart.`,
  newId: (p: { file: string }) => `${p.file} now gives another id. Restart to take it up.`,
  badFolder: (p: { folder: string; cause: string }) =>
    `Cannot keep data in ${p.folder} (${p.cause}). Give --data a folder that this user can write, with some free space.`,
  badKeyName:
    'A name has up to 40 small Latin letters, digits, - and _, starts with a letter, and is not "all".',
  manyKeys: (p: { count: number }) => `There are ${p.count} keys. Revoke one first.`,
  keyExists: (p: { name: string }) =>
    `There is already a key named ${p.name}. Revoke it, or choose another name.`,
  noSuchKey: (p: { name: string }) => `There is no key named "${p.name}". List them with: hercules-edge keys`,
  revokedUnsaved:
    'The key is revoked for now, but that could not be saved. Free some space before a restart.',
  clone: (p: { id: string }) =>
    `${p.id} runs on a copy of this card. On the copy, stop the agent, delete identity.json from its data folder, and change agent.id if the profile sets it.`,
  ownId: (p: { id: string }) => `${p.id} is this agent's own id. Give the other one a different agent.id.`,
  noSuchPeer: (p: { id: string }) =>
    `No peer "${p.id}" has been trusted here. List them with: hercules-edge peers`,
  trustUnsaved: 'This holds for now but could not be saved. Free some space before a restart.',
  overQuota: (p: { who: string; most: number }) =>
    `${p.who || 'All callers together'} may make ${p.most} requests a minute. Wait a little, or raise requestsPerMinute under access.`,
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
  noOwnerKey: `Ключ владельца повреждён или его легко угадать. ${MAKE_A_KEY_RU} и запишите в HERCULES_API_KEY или owner.key. Куда именно, сказано в журнале.`,
  weakOwnerKey: p =>
    `Ключ ${p.name} легко угадать, поэтому он не принят. Нужно не меньше ${p.shortest} случайных символов. ${MAKE_A_KEY_RU}.`,
  weakMeshKey: p =>
    `Ключ ${p.name} легко угадать, поэтому он не принят. ${MAKE_A_KEY_RU} и задайте его всем агентам.`,
  meshKeySize: p =>
    `Длина ключа ${p.name} — ${p.length}, а нужно от ${p.least} до ${p.most} символов. ${MAKE_A_KEY_RU} и задайте его всем агентам.`,
  damagedIdentity: p =>
    `Файл ${p.file} повреждён. Восстановите его из резервной копии или удалите: тогда агент станет для других новым.`,
  damagedOwnerKey: p =>
    `Ключ в ${p.file} повреждён или его легко угадать, поэтому он не принят. Восстановите файл из резервной копии или удалите, чтобы создать новый ключ.`,
  damagedMeshKey: p =>
    `Файл ${p.file} повреждён. Восстановите его из резервной копии. Или удалите его, запишите действующий ключ в HERCULES_MESH_KEY и перезапустите агента.`,
  newId: p => `Теперь в ${p.file} другой идентификатор. Чтобы применить его, перезапустите агента.`,
  badFolder: p =>
    `В ${p.folder} нельзя хранить данные (${p.cause}). Укажите в --data папку, где есть место и куда может писать этот пользователь.`,
  badKeyName:
    'В имени до 40 строчных латинских букв, цифр, - и _. Оно начинается с буквы и не может быть «all».',
  manyKeys: p => `Ключей уже ${p.count}. Сначала отзовите один из них.`,
  keyExists: p => `Ключ с именем ${p.name} уже есть. Отзовите его или выберите другое имя.`,
  noSuchKey: p => `Ключа с именем «${p.name}» нет. Список ключей: hercules-edge keys`,
  revokedUnsaved: 'Ключ отозван, но сохранить это не удалось. Освободите место до перезапуска.',
  clone: p =>
    `${p.id} работает с копии этой карты памяти. На копии остановите агента, удалите identity.json из папки данных и измените agent.id, если он задан в профиле.`,
  ownId: p => `${p.id} — идентификатор самого этого агента. Задайте другому агенту иной agent.id.`,
  noSuchPeer: p => `Соседу «${p.id}» здесь не доверяли. Список соседей: hercules-edge peers`,
  trustUnsaved: 'Решение действует, но сохранить его не удалось. Освободите место до перезапуска.',
  overQuota: p =>
    `Предел запросов в минуту для ${p.who || 'всех вместе'} — ${p.most}. Подождите немного или увеличьте requestsPerMinute в разделе access.`,
}

declare module '../base/messages.ts' {
  interface Catalogue {
    access: typeof en
  }
}

export const texts = defineTexts('access', { en, ru })
