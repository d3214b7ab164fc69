import { defineTexts } from '../../base/messages.ts'

const en = {
  badHost: 'This is not a host name. Write one such as edge.example.org, with no https://, path or *.',
}

const ru: typeof en = {
  badHost: 'Это не имя узла. Напишите, например, edge.example.org, без https://, пути и *.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    dashboardConfig: typeof en
  }
}

export const texts = defineTexts('dashboardConfig', { en, ru })
