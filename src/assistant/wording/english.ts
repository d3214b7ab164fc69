/** How English words agree with a device's name and with a number. */

/** A thing that is on or off. `opens` is for valves and doors, which are open or closed instead. */
export interface Subject {
  readonly name: string
  readonly opens: boolean
}

export interface State {
  readonly subject: Subject
  readonly on: boolean
  readonly level?: string | undefined
}

export function onOrOff({ opens }: Subject, on: boolean): string {
  return opens ? (on ? 'open' : 'closed') : on ? 'on' : 'off'
}

/** Picks the verb that agrees with the name: "the tomatoes are", but "the gas is". */
export const be = ({ name }: Subject): string => (/[^aisu]s$/.test(name) ? 'are' : 'is')

export function state(adverb: string) {
  return ({ subject, on, level }: State): string =>
    `The ${subject.name} ${be(subject)} ${adverb}${onOrOff(subject, on)}${level ? ` at ${level}` : ''}`
}

export function toSwitch({ name, opens }: Subject, on: boolean): string {
  return `${opens ? (on ? 'open' : 'close') : on ? 'turn on' : 'turn off'} the ${name}`
}

export function switched({ opens }: Subject, on: boolean): string {
  return opens ? (on ? 'opened' : 'closed') : on ? 'turned on' : 'turned off'
}

export const count = (n: number, thing: string): string => `${n} ${thing}${n === 1 ? '' : 's'}`
