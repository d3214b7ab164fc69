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
  forgottenAlready: 'That fact was forgotten already, so nothing was deleted.',
  full: (p: { count: number }) => `The agent holds ${p.count} facts. Forget some first.`,
  notOwn: (p: { source: string }) => `This fact belongs to ${p.source}. Change it there, or forget it here.`,
  manyShared: (p: { count: number }) => `${p.count} facts are shared already. Unshare some first.`,
  noSuchFact: 'There is no fact with this id. List them with: hercules-edge facts',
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
  forgottenAlready: 'Эта запись уже забыта, поэтому ничего не удалено.',
  full: p => `Записей в памяти агента уже ${p.count}. Сначала удалите часть из них.`,
  notOwn: p => `Эта запись принадлежит агенту ${p.source}. Измените её там или забудьте здесь.`,
  manyShared: p => `Общих записей уже ${p.count}. Сначала сделайте часть из них личными.`,
  noSuchFact: 'Записи с таким номером нет. Список записей: hercules-edge facts',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    memoryReplies: typeof en
  }
}

export const texts = defineTexts('memoryReplies', { en, ru })
