/** Turns the marks of a match into an intent, or into nothing where they make no sense together. */
import { QUANTITIES } from '../../profile/profile.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../runtime/duration.ts'
import type { Intent, Period } from './intent.ts'
import type { Mark } from './match.ts'
import { type OutputFit, PURPOSES } from './output-names.ts'
import type { Names, Phrase } from './phrases.ts'

type Marks = readonly Mark<Phrase>[]

const TIME_UNITS = { seconds: SECOND, minutes: MINUTE, hours: HOUR, days: DAY, weeks: 7 * DAY }
const LEVEL_UNITS = { percent: 1 }
const LONGEST = 366 * DAY
const PERIODS = [
  'today',
  'yesterday',
  'last-night',
  'this-morning',
  'this-week',
  'last-week',
  'this-month',
] as const
const TODAY: Period = { name: 'today' }

export function meaningOf(marks: Marks, asked: boolean, names: Names): Intent | undefined {
  // Only a question mark, a "скажи" or an "или нет" makes a question of "насос работает".
  if (marks.includes('if-asked') && !asked && !marks.includes('asking')) return undefined
  if (marks.includes('switch')) return asked && !marks.includes('polite') ? undefined : switchIn(marks, names)
  const kind = tagAmong(marks, ['status', 'help', 'alerts', 'acknowledge'])
  if (kind) return kind === 'acknowledge' && asked && !marks.includes('polite') ? undefined : { kind }
  return tagAmong(marks, ['state', 'why', 'runtime'])
    ? outputQuestionIn(marks, names)
    : channelQuestionIn(marks, names)
}

function switchIn(marks: Marks, names: Names): Intent | undefined {
  const forMs = total(marks, TIME_UNITS)
  const percent = total(marks, LEVEL_UNITS)
  const on = !marks.includes('off') && percent !== 0
  if (forMs !== undefined && !isSpan(forMs)) return undefined
  if (percent !== undefined && percent > 100) return undefined
  if (on && tagAmong(marks, ['everything', 'if-off'])) return undefined
  if (marks.includes('if-polite') && !marks.includes('polite')) return undefined

  const groups = outputsIn(marks, names)
  if (groups.length === 0 || groups.some(group => group.length === 0)) return undefined
  const unclear = tagAmong(marks, ['each', 'everything']) ? undefined : groups.find(group => group.length > 1)
  if (unclear) return { kind: 'ambiguous', candidates: unclear }
  return {
    kind: 'switch',
    outputs: [...new Set(groups.flat())],
    on,
    ...(forMs !== undefined && { forMs: Math.round(forMs) }),
    ...(on && percent !== undefined && { level: percent / 100 }),
  }
}

function outputQuestionIn(marks: Marks, names: Names): Intent | undefined {
  const outputs = [...new Set(outputsIn(marks, names).flat())]
  const [output] = outputs
  if (output === undefined) return undefined
  if (marks.includes('state')) return { kind: 'state', outputs }
  const period = periodIn(marks)
  if (outputs.length > 1 || period === 'impossible') return undefined
  if (marks.includes('runtime')) return { kind: 'runtime', output, period: period ?? TODAY }
  return { kind: 'why', output, on: !marks.includes('off'), ...(period && { period }) }
}

function channelQuestionIn(marks: Marks, { channels: names }: Names): Intent | undefined {
  const named = phrasesIn(marks).flatMap(phrase => phrase.channels ?? [])
  const quantity = tagAmong(marks, QUANTITIES)
  const fitting = quantity ? names.measuring(quantity, named.length > 0 ? named : undefined) : named
  const channels = [...new Set(fitting)].filter(id => !marks.includes('binary') || names.isBinary(id))
  if (channels.length === 0) return undefined
  if (marks.includes('read')) return { kind: 'read', channels }
  const period = periodIn(marks) ?? TODAY
  const wanted = (['min', 'max', 'mean'] as const).filter(statistic => marks.includes(statistic))
  const statistic = (wanted.length === 1 ? wanted[0] : undefined) ?? 'range'
  return period === 'impossible' ? undefined : { kind: 'statistic', channels, statistic, period }
}

/** For each thing that the sentence mentions, the outputs that it may be and that the verb suits. */
function outputsIn(marks: Marks, { outputs }: Names): (readonly string[])[] {
  if (marks.includes('everything')) return [outputs.ids]
  const fits: OutputFit[] = [
    ...phrasesIn(marks).flatMap(phrase => phrase.outputs ?? []),
    ...PURPOSES.filter(purpose => marks.includes(purpose)).map(purpose => outputs.serving(purpose)),
  ]
  const abilities = (['opens', 'glows', 'dims'] as const).filter(ability => marks.includes(ability))
  return fits.map(({ all, closest }) =>
    (marks.includes('each') ? all : closest).filter(id =>
      abilities.every(ability => outputs.can(id, ability)),
    ),
  )
}

function periodIn(marks: Marks): Period | 'impossible' | undefined {
  const lastMs = total(marks, TIME_UNITS)
  if (lastMs !== undefined) return isSpan(lastMs) ? { lastMs: Math.round(lastMs) } : 'impossible'
  const name = tagAmong(marks, PERIODS)
  return name && { name }
}

function isSpan(ms: number): boolean {
  return ms >= 1 && ms <= LONGEST
}

/**
 * Adds up the numbers before each of these units: 1, hours, 20, 5, minutes. The tag `ditto` repeats the last
 * unit, for "an hour and a half" and "минут на пять". A "please" may fall in between.
 */
function total(marks: Marks, units: Readonly<Record<string, number>>): number | undefined {
  let sum: number | undefined
  let amount = 0
  let size: number | undefined
  for (const mark of marks) {
    if (typeof mark === 'number') amount += mark
    else if (typeof mark === 'string' && mark !== 'polite') {
      if (mark !== 'ditto') size = units[mark]
      if (size !== undefined) sum = (sum ?? 0) + amount * size
      amount = 0
    }
  }
  return sum
}

function tagAmong<Tag extends string>(marks: Marks, tags: readonly Tag[]): Tag | undefined {
  return tags.find(tag => marks.includes(tag))
}

function phrasesIn(marks: Marks): Phrase[] {
  return marks.filter(mark => typeof mark === 'object')
}
