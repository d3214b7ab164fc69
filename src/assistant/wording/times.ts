/** Periods and moments in an answer. */
import { formatDuration } from '../../base/duration.ts'
import { formatLocal } from '../../base/local-format.ts'
import { localTime } from '../../base/local-time.ts'
import type { Period } from '../grammar/intent.ts'
import type { SkillContext } from '../skills/skill.ts'
import { type NamedPeriod, spanOf } from '../tools/periods.ts'
import { replies } from './texts.ts'
import type { Voice } from './voice.ts'

const WITHIN_A_DAY: readonly NamedPeriod[] = ['yesterday', 'last-night']

export function periodText(period: Period): string {
  return 'name' in period ? period.name : formatDuration(period.lastMs)
}

export function spanText(period: Period, voice: Voice): string {
  return 'name' in period
    ? voice.say(replies.periods({ name: period.name }))
    : voice.say(replies.inTheLast({ time: voice.duration(period.lastMs) }))
}

/** Local time, with its day unless that is today or the period has already said it. */
export function timeText(iso: string, { clock, profile, voice }: SkillContext, period?: Period): string {
  const [at, now, zone] = [Date.parse(iso), clock.now(), profile.agent.timezone]
  const time = formatLocal(at, zone).slice(-'00:00'.length)
  const dayIsKnown = period && 'name' in period && WITHIN_A_DAY.includes(period.name)
  const [{ year, month, day }, today] = [localTime(at, zone), localTime(now, zone)]
  if (dayIsKnown || (year === today.year && month === today.month && day === today.day))
    return voice.say(replies.at({ time }))
  const yesterday = spanOf('yesterday', now, zone)
  if (at >= yesterday.from && at < yesterday.to)
    return voice.say(replies.at({ time, day: replies.periods({ name: 'yesterday' }) }))
  return voice.say(
    replies.at({ time, day: replies.date({ year: year === today.year ? undefined : year, month, day }) }),
  )
}
