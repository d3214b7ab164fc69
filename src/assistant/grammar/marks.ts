/** Reads devices and amounts from the marks of a match. meaning.ts lists the tags. */
import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import { MANNERS } from './force.ts'
import { ABILITIES, type OutputFit, type OutputNames, PURPOSES } from './output-names.ts'
import type { Names, Phrase } from './phrases.ts'

export type Marks = readonly (string | number | Phrase)[]

/** One thing that the sentence speaks of. */
interface Mention {
  /** The ids that the words may mean. Outputs that the verb does not suit are left out. */
  readonly ids: readonly string[]
  /** The words mean every match, as "all the lights" does and "the light" does not. */
  readonly meansAll: boolean
}

const TIME_UNITS = { seconds: SECOND, minutes: MINUTE, hours: HOUR, days: DAY, weeks: 7 * DAY }
const LONGEST = 366 * DAY

/** The outputs and entities that a sentence names. */
export function mentionsIn(marks: Marks, { outputs }: Names): Mention[] {
  const abilities = ABILITIES.filter(ability => marks.includes(ability))
  const suitsVerb = (id: string): boolean => abilities.every(ability => outputs.can(id, ability))
  const everything = marks.includes('switch') && !marks.includes('resume') ? outputs.dispensable : outputs.ids
  return marks.flatMap((mark, i): Mention[] => {
    if (isExcluded(marks, i)) return []
    if (mark === 'everything') return [{ ids: abilities.length > 0 ? [] : everything, meansAll: true }]
    const meansAll = marks[i + 1] === 'each'
    // An entity counts only if the sentence is tagged with its kind.
    if (isPhrase(mark) && mark.entities)
      return [
        { ids: mark.entities.filter(({ kind }) => marks.includes(kind.name)).map(({ id }) => id), meansAll },
      ]
    const purpose = isPhrase(mark) ? !meansAll && mark.purpose : tagAmong([mark], PURPOSES)
    if (purpose === 'watering' || purpose === 'water') {
      const mention = watered(outputs.serving(purpose), marks, outputs)
      return [{ ...mention, ids: mention.ids.filter(suitsVerb) }]
    }
    const fit = isPhrase(mark) ? mark.outputs : purpose && outputs.serving(purpose)
    return fit ? [{ ids: (meansAll ? fit.all : fit.closest).filter(suitsVerb), meansAll }] : []
  })
}

/** Picks what to water with: an output named after the plants, else one for watering, else a plain pump. */
function watered({ closest, isNamed }: OutputFit, marks: Marks, { plots }: OutputNames): Mention {
  const named = marks.filter(isPhrase).flatMap(({ plot }) => plot?.closest ?? [])
  if (named.length > 0) return { ids: [...new Set(named)], meansAll: false }
  if (isNamed || plots.length === 0 || !marks.includes('switch')) return { ids: closest, meansAll: false }
  // The plots' valves are included, or a pump would push against shut valves, or stop and leave them open.
  const meansAll = marks.includes('off') || marks.includes('resume')
  return { ids: meansAll || closest.length > 0 ? [...new Set([...closest, ...plots])] : [], meansAll }
}

export function excludedIn(marks: Marks): Phrase[] {
  return marks.filter((_, i) => isExcluded(marks, i)).filter(isPhrase)
}

export function isExcluded(marks: Marks, at: number): boolean {
  return marks[at + 1] === 'excluded'
}

export function isPhrase(mark: Marks[number]): mark is Phrase {
  return typeof mark === 'object'
}

export function idsOf(mentions: readonly Mention[]): string[] {
  return [...new Set(mentions.flatMap(({ ids }) => ids))]
}

export function durationIn(marks: Marks): number | undefined {
  return total(marks, TIME_UNITS)
}

export function isSpan(ms: number): boolean {
  return ms >= 1 && ms <= LONGEST
}

/**
 * Adds up the numbers before each of these units: 1, hours, 20, 5, minutes. The tag `ditto` repeats the last
 * unit, for "an hour and a half" and "минут на пять". A "please" may fall in between.
 */
export function total(marks: Marks, units: Readonly<Record<string, number>>): number | undefined {
  let sum: number | undefined
  let amount = 0
  let size: number | undefined
  for (const mark of marks) {
    if (typeof mark === 'number') amount += mark
    else if (typeof mark === 'string' && !MANNERS.includes(mark)) {
      if (mark !== 'ditto') size = units[mark]
      if (size !== undefined) sum = (sum ?? 0) + amount * size
      amount = 0
    }
  }
  return sum
}

export function tagAmong<Tag extends string>(marks: Marks, tags: readonly Tag[]): Tag | undefined {
  return tags.find(tag => marks.includes(tag))
}
