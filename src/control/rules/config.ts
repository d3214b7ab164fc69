/** The `rules` section of a profile, as plain data in the shape of the file. */
import * as v from 'valibot'
import {
  choice,
  condition,
  dailyWindow,
  duration,
  type Field,
  formatTimeOfDay,
  id,
  list,
  optional,
  readTimeOfDay,
  scalar,
  section,
} from '../../base/profile/fields.ts'
import type { Section } from '../../base/profile/section.ts'
import { DAY, formatDuration, parseDuration, SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { cronSchedule, type Weekday, WEEKDAYS } from './calendar.ts'
import { checkRules } from './check.ts'
import { checkSafeguards } from '../safeguards/check.ts'
import type { RuleConfig, RuleConfigs } from './rule-config.ts'
import { bareKey } from '../../base/profile/tree.ts'
import type { Step, StepKind } from '../steps/kind.ts'
import { type AddedSteps, stepKindsOf } from '../steps/kinds.ts'
import { level } from '../steps/turn.ts'

export type { RuleConfigs }

const MAX_RULES = 200
const MAX_ITEMS = 50

const DAY_SPELLINGS = [
  /^(mo|mon|mondays?|пн|понедельник)$/,
  /^(tu|tues?|tuesdays?|вт|вторник)$/,
  /^(we|wed|wednesdays?|ср|среда)$/,
  /^(th|thu|thurs?|thursdays?|чт|четверг)$/,
  /^(fr|fri|fridays?|пт|пятница)$/,
  /^(sa|sat|saturdays?|сб|суббота)$/,
  /^(su|sun|sundays?|вс|воскресенье)$/,
]

function readDays(written: string): Weekday[] {
  const range = written
    .trim()
    .toLowerCase()
    .replace(/^(weekdays|будни)$/, 'mon-fri')
    .replace(/^(weekends?|выходные)$/, 'sat-sun')
  const ends = range.split(/\s*[-–—]\s*/).map(end => DAY_SPELLINGS.findIndex(spelling => spelling.test(end)))
  const [first = -1, last = first] = ends
  if (ends.length > 2 || ends.includes(-1)) {
    throw new HerculesError(
      'BAD_DAY',
      `"${written.slice(0, 60)}" is not a day. Write mon, a range such as mon-fri, weekdays or weekends.`,
    )
  }
  return [...WEEKDAYS, ...WEEKDAYS].slice(first, last + (last < first ? 8 : 1))
}

function readMissed(written: string): string {
  if (/^\.?\d/.test(written)) return formatDuration(parseDuration(written))
  if (written.toLowerCase() === 'skip') return 'skip'
  throw new HerculesError(
    'BAD_VALUE',
    `"${written.slice(0, 60)}" does not fit here. Write skip, or how late a run may still start, such as 2h.`,
  )
}

function readCron(written: string): string {
  const pattern = written.slice(0, 200).replace(/\s+/g, ' ')
  cronSchedule(pattern, 'UTC')
  return pattern
}

function several<Item>(item: Field<Item>): Field<Item[]> {
  const message = `Write from 1 to ${MAX_ITEMS} items here, or leave the key out. [BAD_VALUE]`
  return v.pipe(list(item), v.minLength(1, message), v.maxLength(MAX_ITEMS, message))
}

const days = v.pipe(
  list(scalar('a day such as mon', written => written.split(',').flatMap(readDays))),
  v.minLength(1, 'Name at least one day, or leave the key out. [BAD_VALUE]'),
  v.transform(named => WEEKDAYS.filter(day => named.flat().includes(day))),
)

/** Every kind's fields are known to every step, so that a misplaced one is told from a misspelt one. */
function stepAmong(kinds: readonly StepKind[]): Field<Step> {
  // The keys come first, since a saved phase is tied to the order of its rule's fields.
  const fields = Object.fromEntries([
    ...kinds.map(({ key }) => [key, optional(v.unknown())] as const),
    ...kinds.flatMap(kind => Object.entries(kind.fields).map(([name, it]) => [name, optional(it)] as const)),
  ])
  return v.lazy(written => {
    const keys = Object.keys(Object(written) as object).map(bareKey)
    return section({ ...fields, ...kinds.find(({ key }) => keys.includes(bareKey(key)))?.fields })
  })
}

const ruleWith = (step: Field<Step>): Field<RuleConfig> =>
  section({
    when: optional(condition()),
    for: optional(duration({ min: 0, max: 365 * DAY })),
    until: optional(condition()),
    during: optional(several(dailyWindow())),
    days: optional(days),
    at: optional(
      several(scalar('a time of day such as 06:30', written => formatTimeOfDay(readTimeOfDay(written)))),
    ),
    cron: optional(scalar('a cron pattern', readCron)),
    missed: optional(scalar('skip or a duration', readMissed)),
    hold: optional(several(id())),
    holdOff: optional(several(id())),
    level: optional(level),
    // oxlint-disable-next-line unicorn/no-thenable -- a list of steps, which `await` leaves alone
    then: optional(several(step)),
    repeat: optional(duration({ min: SECOND, max: 365 * DAY })),
    onFailure: optional(choice(['release', 'keep', 'act'])),
  })

export const rulesSectionWith = ({ addedSteps }: AddedSteps): Section<RuleConfigs> => ({
  schema: optional(
    v.pipe(
      v.record(v.pipe(v.string(), id()), ruleWith(stepAmong(stepKindsOf({ addedSteps })))),
      v.maxEntries(MAX_RULES, `A profile has at most ${MAX_RULES} rules. Remove some. [TOO_MANY_RULES]`),
    ),
    {},
  ),
  check: (rules, profile) => [...checkSafeguards(profile), ...checkRules(rules, { ...profile, addedSteps })],
})

export const rulesSection = rulesSectionWith({})
