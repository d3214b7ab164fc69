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
  must,
  optional,
  reject,
  readTimeOfDay,
  scalar,
  section,
} from '../../base/profile/fields.ts'
import type { Section } from '../../base/profile/section.ts'
import { DAY, formatDuration, parseDuration, SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { cronSchedule, type Weekday, WEEKDAYS } from './calendar.ts'
import { checkRules, checkSafeguards } from './check.ts'
import type { RuleConfig, RuleConfigs } from './rule-config.ts'
import { bareKey } from '../../base/profile/tree.ts'
import type { Step, StepKind } from '../steps/kind.ts'
import { type AddedSteps, stepKindsOf } from '../steps/kinds.ts'
import { level } from '../steps/turn.ts'
import { texts } from './texts.ts'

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
  if (ends.length > 2 || ends.includes(-1))
    throw new HerculesError('BAD_DAY', texts.notADay({ text: written.slice(0, 60) }))
  return [...WEEKDAYS, ...WEEKDAYS].slice(first, last + (last < first ? 8 : 1))
}

function readMissed(written: string): string {
  if (/^\.?\d/.test(written)) return formatDuration(parseDuration(written))
  return written.toLowerCase() === 'skip' ? 'skip' : reject(written, texts.skipOrLateness)
}

function readCron(written: string): string {
  const pattern = written.slice(0, 200).replace(/\s+/g, ' ')
  cronSchedule(pattern, 'UTC')
  return pattern
}

function several<Item>(item: Field<Item>): Field<Item[]> {
  const fits = (items: Item[]): boolean => items.length >= 1 && items.length <= MAX_ITEMS
  return v.pipe(list(item), must(fits, 'BAD_VALUE', texts.itemCount({ most: MAX_ITEMS })))
}

const days = v.pipe(
  list(scalar('a day such as mon', written => written.split(',').flatMap(readDays))),
  must(named => named.length > 0, 'BAD_VALUE', texts.noDay),
  v.transform(named => WEEKDAYS.filter(day => named.flat().includes(day))),
)

/** Every step accepts every kind's fields here, so that a misplaced field is told from a misspelt one. */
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
      must(
        rules => Object.keys(rules).length <= MAX_RULES,
        'TOO_MANY_RULES',
        texts.tooMany({ most: MAX_RULES }),
      ),
    ),
    {},
  ),
  check: (rules, profile) => [...checkSafeguards(profile), ...checkRules(rules, { ...profile, addedSteps })],
})

export const rulesSection = rulesSectionWith({})
