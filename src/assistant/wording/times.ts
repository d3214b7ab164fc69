/** Periods and moments in an answer. */
import { formatDuration } from '../../base/duration.ts'
import { formatLocal } from '../../base/local-format.ts'
import { localTime } from '../../base/local-time.ts'
import { type NamedPeriod, spanOf } from '../tools/periods.ts'
import type { Period } from '../grammar/intent.ts'
import type { SkillContext } from '../skills/skill.ts'
import type { Voice } from './voice.ts'

const WITHIN_A_DAY: readonly NamedPeriod[] = ['yesterday', 'last-night']

export function periodText(period: Period): string {
  return 'name' in period ? period.name : formatDuration(period.lastMs)
}

export function spanText(period: Period, voice: Voice): string {
  const { phrases } = voice
  return 'name' in period ? phrases.periods[period.name] : phrases.inTheLast(voice.duration(period.lastMs))
}

/** Local time, with its day unless that is today or the period has already said it. */
export function timeText(
  iso: string,
  { clock, profile, voice: { phrases } }: SkillContext,
  period?: Period,
): string {
  const [at, now, zone] = [Date.parse(iso), clock.now(), profile.agent.timezone]
  const time = formatLocal(at, zone).slice(-'00:00'.length)
  const dayIsKnown = period && 'name' in period && WITHIN_A_DAY.includes(period.name)
  const [{ year, month, day }, today] = [localTime(at, zone), localTime(now, zone)]
  if (dayIsKnown || (year === today.year && month === today.month && day === today.day))
    return phrases.at(time)
  const yesterday = spanOf('yesterday', now, zone)
  if (at >= yesterday.from && at < yesterday.to) return phrases.at(time, phrases.periods.yesterday)
  return phrases.at(time, phrases.date(year === today.year ? undefined : year, month, day))
}
