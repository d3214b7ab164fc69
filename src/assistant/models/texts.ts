import { defineTexts } from '../../base/messages.ts'

const en = {
  unused: 'No model is used.',
  budgetSpent: (p: { tokens: number }) =>
    `The model has used its ${p.tokens} tokens for 24 hours. Rules and everyday commands still work. Wait, or raise budget.tokensPerDay in the profile.`,
  notAnswering: (p: { name: string; cause: string }) =>
    `The model ${p.name} is not answering. ${p.cause} Rules and everyday commands still work.`,
}

const ru: typeof en = {
  unused: 'Модель не используется.',
  budgetSpent: p =>
    `Модель исчерпала суточный запас токенов (${p.tokens}). Правила и обычные команды работают. Подождите или увеличьте budget.tokensPerDay в профиле.`,
  notAnswering: p => `Модель ${p.name} не отвечает. ${p.cause} Правила и обычные команды работают.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    models: typeof en
  }
}

export const texts = defineTexts('models', { en, ru })
