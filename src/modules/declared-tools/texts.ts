import { defineTexts } from '../../base/messages.ts'

const en = {
  refused: "Some of the profile's tools are refused.",
}

const ru: typeof en = {
  refused: 'Часть инструментов из профиля отклонена.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    declaredTools: typeof en
  }
}

export const texts = defineTexts('declaredTools', { en, ru })
