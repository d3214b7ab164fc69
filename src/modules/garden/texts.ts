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
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    garden: typeof en
  }
}

export const texts = defineTexts('garden', { en, ru })
