import { defineTexts } from '../../base/messages.ts'

const en = {
  remember: (p: { fact: string }) => `Remember: ${p.fact}`,
  forget: (p: { fact: string }) => `Forget: ${p.fact}`,
  remembered: ({ fact }: { fact: string }) => `I will remember: ${fact}`,
  nothingRemembered: 'I remember nothing like that.',
  forgotten: ({ fact }: { fact: string }) => `Forgotten: ${fact}`,
  whichFact: 'Several facts fit, so I forgot none. Which one do you mean?',
  offerToForget: ({ fact }: { fact: string }) => `Forget “${fact}”?`,
  onlyPartlyMatching: 'I remember nothing with all of those words. These match only in part:',
}

const ru: typeof en = {
  remember: p => `Запомнить: ${p.fact}`,
  forget: p => `Забыть: ${p.fact}`,
  remembered: ({ fact }) => `Запомнил: ${fact}`,
  nothingRemembered: 'Ничего такого не помню.',
  forgotten: ({ fact }) => `Забыл: ${fact}`,
  whichFact: 'Подходит несколько записей, поэтому я ничего не удалил. Какую забыть?',
  offerToForget: ({ fact }) => `Забыть запись «${fact}»?`,
  onlyPartlyMatching: 'Записей со всеми этими словами нет. Эти совпадают лишь отчасти:',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    memoryReplies: typeof en
  }
}

export const texts = defineTexts('memoryReplies', { en, ru })
