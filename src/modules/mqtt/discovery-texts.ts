import { defineTexts } from '../../base/messages.ts'

const en = { lastRefusal: 'Last refusal', simulated: (p: { name: string }) => `${p.name} (simulated)` }
const ru: typeof en = { lastRefusal: 'Последний отказ', simulated: p => `${p.name} (симуляция)` }

declare module '../../base/messages.ts' {
  interface Catalogue {
    homeAssistant: typeof en
  }
}

export const texts = defineTexts('homeAssistant', { en, ru })
