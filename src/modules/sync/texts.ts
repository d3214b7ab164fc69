import { defineTexts } from '../../base/messages.ts'

const en = {
  losing:
    'More has waited for the hub than there is room for, so the oldest records will never reach it. Bring the hub back, or raise hub.maxWaiting and history.maxSize. If there is no hub any more, set hub.channels to none.',
  keyInClear:
    'A key goes only to an https:// address. Set hub.url to that of the proxy, or remove the key and use the mesh key.',
  noChannel: (p: { name: string; fix: string }) => `There is no channel "${p.name}". ${p.fix}`,
  linkDown: (p: { id: string }) => `The link to ${p.id} is down.`,
  noAnswer: (p: { id: string }) => `${p.id} did not answer in time.`,
  linkBroke: (p: { id: string; why: string }) => `The link to ${p.id} broke. ${p.why}`,
}

const ru: typeof en = {
  losing:
    'Записей для хаба накопилось больше, чем есть места, и самые старые до него уже не дойдут. Верните хаб или увеличьте hub.maxWaiting и history.maxSize. Если хаба больше нет, задайте hub.channels: none.',
  keyInClear:
    'Ключ отправляется только на адрес https://. Укажите в hub.url адрес прокси или удалите ключ и пользуйтесь ключом сети.',
  noChannel: p => `Канала «${p.name}» нет. ${p.fix}`,
  linkDown: p => `Связи с ${p.id} нет.`,
  noAnswer: p => `${p.id} не ответил вовремя.`,
  linkBroke: p => `Связь с ${p.id} оборвалась.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    sync: typeof en
  }
}

export const texts = defineTexts('sync', { en, ru })
