/** How Russian words agree with a device's name and with a number. */
import { russianForm } from '../../base/language.ts'
import { splitAtNoun } from '../../base/profile/labels.ts'
import type { State, Subject } from './english.ts'

/** The ending that agrees with a name: насос включён, лампа включена, реле включено, шторы включены. */
export function ending(name: string): '' | 'а' | 'о' | 'ы' {
  const noun = splitAtNoun(name.toLowerCase())[0].at(-1) ?? ''
  if (/(тель|вентиль|кабель|фонарь|модуль|уровень)$/.test(noun)) return ''
  if (noun === 'ворота') return 'ы'
  if (/[аяь]$/.test(noun)) return 'а'
  if (/[ое]$/.test(noun)) return 'о'
  return /[ыи]$/.test(noun) ? 'ы' : ''
}

export function onOrOff({ name, opens }: Subject, on: boolean): string {
  const end = ending(name)
  if (opens) return `${on ? 'открыт' : 'закрыт'}${end}`
  if (!on) return `выключен${end}`
  return end ? `включен${end}` : 'включён'
}

/** A verb in the past that agrees with a name: работал, работала, работали. */
export const past = (verb: string, name: string): string => verb + ending(name).replace('ы', 'и')

/** Words switching as repeated (включался, открывалась) or, with `once`, single (включился, открылась). */
export function moved({ name, opens }: Subject, on: boolean, once = false): string {
  const stem = opens
    ? `${on ? 'от' : 'за'}кры${once ? '' : 'ва'}`
    : `${on ? 'в' : 'вы'}ключ${once ? 'и' : 'а'}`
  return past(`${stem}л`, name) + (ending(name) ? 'сь' : 'ся')
}

export function state(adverb: string) {
  return ({ subject, on, level }: State): string =>
    `${subject.name} ${adverb}${onOrOff(subject, on)}${level ? ` (${level})` : ''}`
}

export function count(n: number, forms: readonly [string, string, string]): string {
  return `${n} ${russianForm(n, forms)}`
}
