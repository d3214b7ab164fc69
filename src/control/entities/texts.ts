import { defineTexts } from '../../base/messages.ts'

interface Field {
  id: string
  key: string
}

const en = {
  level: 'level',
  tooLow: (p: Field & { min: number }) => `The ${p.key} of ${p.id} cannot be less than ${p.min}.`,
  tooHigh: (p: Field & { max: number }) => `The ${p.key} of ${p.id} cannot be more than ${p.max}.`,
  noSuchChoice: (p: Field & { choices: string[] }) =>
    `The ${p.key} of ${p.id} must be one of: ${p.choices.join(', ')}.`,
  empty: (p: { example: string }) => `The command is empty. Send one such as ${p.example}.`,
  noControl: (p: { id: string; known: string[] }) =>
    `There is no control "${p.id}". There are: ${p.known.join(', ') || 'none'}.`,
  readOnly: (p: { id: string }) => `${p.id} takes no commands.`,
}

const ru: typeof en = {
  level: 'уровень',
  tooLow: p => `Значение ${p.key} у «${p.id}» не может быть меньше ${p.min}.`,
  tooHigh: p => `Значение ${p.key} у «${p.id}» не может быть больше ${p.max}.`,
  noSuchChoice: p => `Допустимые значения ${p.key} у «${p.id}»: ${p.choices.join(', ')}.`,
  empty: p => `Команда пуста. Отправьте, например, ${p.example}.`,
  noControl: p => `Устройства «${p.id}» нет. Устройства: ${p.known.join(', ') || 'нет'}.`,
  readOnly: p => `«${p.id}» не принимает команд.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    entities: typeof en
  }
}

export const texts = defineTexts('entities', { en, ru })
