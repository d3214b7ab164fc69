/** How the built-in steps are described, and what can be wrong with a step. */
import { defineTexts } from '../../base/messages.ts'

type Worded = { output: string; level?: string | undefined; time?: string | undefined }

const en = {
  on: (p: Worded) => `turn on ${p.output}${p.level ? ` at ${p.level}` : ''}${p.time ? ` for ${p.time}` : ''}`,
  off: (p: Worded) => `turn off ${p.output}${p.time ? ` for ${p.time}` : ''}`,
  level: 'a number from 0 to 1, or a share such as 40%',
  // The text is quoted, so that no wording of an alert can pass for another part of a description.
  send: (p: { text: string; ru?: string | undefined; severity: string }) =>
    `send the ${{ info: 'notice', critical: 'critical alert' }[p.severity] ?? 'warning'} ${JSON.stringify(p.text)}`,
  oneKind: (p: { keys: string }) =>
    `A step has exactly one of ${p.keys}. Give each its own item in the list.`,
  strayField: (p: { key: string; stray: string; owners: string }) =>
    `${p.key} has no "${p.stray}". ${p.owners && `That is for ${p.owners}. `}Remove it.`,
}

const ru: typeof en = {
  on: p => `включать ${p.output}${p.level ? ` (${p.level})` : ''}${p.time ? ` на ${p.time}` : ''}`,
  off: p => `выключать ${p.output}${p.time ? ` на ${p.time}` : ''}`,
  level: 'число от 0 до 1 или долю, например 40%',
  send: p =>
    `отправлять ${{ info: 'сообщение', critical: 'критичное оповещение' }[p.severity] ?? 'оповещение'} ${JSON.stringify(p.ru ?? p.text)}`,
  oneKind: p => `В шаге должно быть ровно одно из: ${p.keys}. Вынесите каждое в свой пункт списка.`,
  strayField: p =>
    `У ${p.key} нет поля «${p.stray}». ${p.owners && `Оно относится к ${p.owners}. `}Уберите его.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    steps: typeof en
  }
}

export const texts = defineTexts('steps', { en, ru })
