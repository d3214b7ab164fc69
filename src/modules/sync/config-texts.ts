import { defineTexts } from '../../base/messages.ts'

const en = {
  keyInClear:
    'A key goes only to an https:// address. Set hub.url to that of the proxy, or remove the key and use the mesh key.',
  noChannel: (p: { name: string; fix: string }) => `There is no channel "${p.name}". ${p.fix}`,
}

const ru: typeof en = {
  keyInClear:
    'Ключ отправляется только на адрес https://. Укажите в hub.url адрес прокси или удалите ключ и пользуйтесь ключом сети.',
  noChannel: p => `Канала «${p.name}» нет. ${p.fix}`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    hubConfig: typeof en
  }
}

export const texts = defineTexts('hubConfig', { en, ru })
