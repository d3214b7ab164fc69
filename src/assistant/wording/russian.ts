/** How Russian words agree with a device's name and with a number. */
import { russianForm } from '../../base/language.ts'
import { ending, onOrOff } from '../../base/profile/labels.ts'
import type { State, Subject } from './english.ts'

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
