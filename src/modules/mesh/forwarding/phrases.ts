import type { Language } from '../../../base/language.ts'

interface MeshPhrases {
  readonly whichAgent: (names: string) => string
  readonly unreachable: (name: string) => string
  readonly cloned: (name: string) => string
  readonly outcomeUnknown: (name: string) => string
  readonly turnedAway: (name: string, why: string) => string
}

export const MESH_PHRASES: Record<Language, MeshPhrases> = {
  en: {
    whichAgent: names => `That fits several agents: ${names}. Say where you mean. Nothing was switched.`,
    unreachable: name => `${name} cannot be reached. Nothing was switched there.`,
    cloned: name => `Two machines answer as ${name}, so it is sent no commands. Nothing was switched there.`,
    outcomeUnknown: name =>
      `${name} did not reply, so I do not know whether it did this. I did not send it anywhere else. Check before you repeat it.`,
    turnedAway: (name, why) => `${name} turned the request away: ${why}`,
  },
  ru: {
    whichAgent: names =>
      `Подходит несколько агентов: ${names}. Уточните, где именно. Ничего не переключалось.`,
    unreachable: name => `Нет связи с агентом ${name}. Там ничего не переключалось.`,
    cloned: name =>
      `Как агент ${name} отвечают два устройства, поэтому команды ему не отправляются. Там ничего не переключалось.`,
    outcomeUnknown: name =>
      `Агент ${name} не ответил, поэтому неизвестно, выполнена ли команда. Другим она не отправлялась. Проверьте, прежде чем повторять.`,
    turnedAway: (name, why) => `Агент ${name} отклонил запрос: ${why}`,
  },
}
