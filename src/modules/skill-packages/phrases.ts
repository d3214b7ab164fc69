import type { Language } from '../../base/language.ts'

interface PackagePhrases {
  readonly outOfRange: (value: string, min: string, max: string) => string
  readonly run: (name: string) => string
  readonly stepsLeft: string
  readonly unclear: string
}

export const PACKAGE_PHRASES: Readonly<Record<Language, PackagePhrases>> = {
  en: {
    outOfRange: (value, min, max) => `This skill takes from ${min} to ${max}, not ${value}.`,
    run: name => `Run the skill ${name}, which switches outputs?`,
    stepsLeft: 'The rest of the skill was not run.',
    unclear: 'That can be read in more than one way. Say it differently.',
  },
  ru: {
    outOfRange: (value, min, max) => `Этот навык принимает от ${min} до ${max}, а не ${value}.`,
    run: name => `Выполнить навык ${name}? Он переключает выходы.`,
    stepsLeft: 'Остальные шаги навыка не выполнены.',
    unclear: 'Это можно понять по-разному. Скажите иначе.',
  },
}
