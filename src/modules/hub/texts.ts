import { defineTexts } from '../../base/messages.ts'

const en = {
  silent: (p: { id: string; since: string }) =>
    `${p.id} has been silent since ${p.since}. Check its power and network.`,
  manySilent: (p: { count: number }) =>
    `Many agents fell silent together (${p.count} so far). Check the network. "hercules-edge fleet" lists them.`,
}

const ru: typeof en = {
  silent: p => `Агент ${p.id} молчит с ${p.since}. Проверьте его питание и сеть.`,
  manySilent: p =>
    `Сразу много агентов замолчало (пока ${p.count}). Проверьте сеть. Их список даёт «hercules-edge fleet».`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    hub: typeof en
  }
}

export const texts = defineTexts('hub', { en, ru })
