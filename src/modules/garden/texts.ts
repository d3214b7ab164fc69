import { defineTexts } from '../../base/messages.ts'

const en = {
  import: (p: { kind: string; link: string; id: string; title: string }) =>
    `Import the ${p.kind} ${p.link} (proposal ${p.id}): ${p.title}`,
  passed: (p: { bound: string[] }) => `It passed its tests here in simulation${p.bound.join('')}.`,
  bound: (p: { id: string; need: string }) => `, with ${p.id} as its {${p.need}}`,
  noLongerShared: (p: { source: string }) => `${p.source} no longer shares this, so nothing was imported.`,
  mayHelp: (p: { lessons: string }) => `These lessons may help:\n${p.lessons}`,
  publish: (p: { lesson: string }) => `Publish this lesson: ${p.lesson}`,
  accept: (p: { id: string }) => `Accept the import proposal ${p.id}`,
  noItem: 'No lesson or skill has this id, or it is not shared with you. Search to see the ids.',
  readOnly: 'Its publisher has not marked it safe_to_import, so it can only be read.',
  noProposal: 'There is no such proposal. List them with: hercules-edge garden list-proposals',
  decided: (p: { state: string }) => `This proposal is ${p.state}. Have it proposed again.`,
  idTaken: (p: { kind: string }) => `A ${p.kind} already has this id. Choose another.`,
  baseFull: (p: { most: number }) => `The base holds ${p.most} lessons of its own. Remove some first.`,
  manyOffers: (p: { most: number; agent: string }) =>
    `${p.most} offers wait for ${p.agent}. Try again once it is back.`,
  looksSecret: (p: { where: string }) => `Nothing was shared: ${p.where}. Take it out, or keep this private.`,
}

const ru: typeof en = {
  import: p =>
    `Импортировать ${p.kind === 'skill' ? 'навык' : 'урок'} ${p.link} (предложение ${p.id}): ${p.title}`,
  passed: p => `Здесь он прошёл свои тесты в симуляции${p.bound.join('')}.`,
  bound: p => `, где {${p.need}} — это ${p.id}`,
  noLongerShared: p => `Агент ${p.source} больше этим не делится, поэтому ничего не импортировано.`,
  mayHelp: p => `Могут помочь эти уроки:\n${p.lessons}`,
  publish: p => `Опубликовать этот урок: ${p.lesson}`,
  accept: p => `Принять предложение об импорте ${p.id}`,
  noItem: 'Урока или навыка с таким идентификатором нет, или он вам не открыт. Найдите его поиском.',
  readOnly: 'Автор не отметил это как safe_to_import, поэтому это можно только читать.',
  noProposal: 'Такого предложения нет. Их список даёт команда hercules-edge garden list-proposals',
  decided: () => 'Это предложение уже не ждёт решения. Попросите предложить его заново.',
  idTaken: () => 'Этот идентификатор уже занят. Выберите другой.',
  baseFull: p => `Своих уроков уже ${p.most}. Сначала удалите часть из них.`,
  manyOffers: p => `Предложений уже ${p.most}, а агент ${p.agent} не на связи. Повторите, когда он вернётся.`,
  looksSecret: () =>
    'Ничего не опубликовано: в тексте есть что-то похожее на пароль или ключ. Уберите это или оставьте текст личным.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    garden: typeof en
  }
}

export const texts = defineTexts('garden', { en, ru })
