/** Finds rules that chatter and sensors that fail. Only the last day counts, so mended ones soon drop out. */
import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { type RuleConfig, switchedBy } from '../../control/rules/rule-config.ts'
import { DAY, formatDuration } from '../../base/duration.ts'
import type { Measurements } from './measurements.ts'
import type { ReflectorParts } from './parts.ts'
import type { Finding, RuleFigures, SensorFigures } from './report.ts'

const CHATTER_STARTS = 6
const FLAKY_READS = 3
const FLAKY_SHARE = 0.05

export function ruleFigures({ rules }: ReflectorParts, measurements: Measurements): RuleFigures[] {
  const present = rules()
  return [...measurements.totals('rule', 1)]
    .filter(([id]) => Object.hasOwn(present, id))
    .map(([id, { starts = 0, tooSoon = 0, refused = 0 }]) => ({ id, starts, tooSoon, refused }))
}

export function chatters({ tooSoon }: RuleFigures): boolean {
  return tooSoon >= CHATTER_STARTS
}

export function ruleFindings(
  { rules, config, profile }: ReflectorParts,
  figures: readonly RuleFigures[],
): Finding[] {
  const within = formatDuration(config().chatterWithin)
  return figures.filter(chatters).map(({ id, starts, tooSoon }) => ({
    kind: 'rule',
    about: id,
    text: `The rule ${id} chatters: it started ${starts} times, ${tooSoon} of them within ${within} of the start before.`,
    fix: calmingOf(rules()[id] ?? {}, profile()),
  }))
}

function calmingOf(rule: RuleConfig, profile: BaseProfile): string {
  const steps = [
    rule.until === undefined
      ? 'Give it an "until" some way from its "when"'
      : 'Move its "until" further from its "when"',
    rule.for === undefined ? 'make it wait with "for"' : 'lengthen its "for"',
    ...(switchedBy(rule, profile).length > 0 ? ['give the output a longer rest (minOff)'] : []),
  ]
  return `${steps.join(', or ')}.`
}

export async function sensorFigures(parts: ReflectorParts): Promise<SensorFigures[]> {
  const { profile, history, sensors, clock } = parts
  const figures: SensorFigures[] = []
  for (const id of channelIds(profile())) {
    await letOthersRun()
    // A reload may have removed the channel while this loop was waiting.
    if (!channelIds(profile()).includes(id)) continue
    const now = Math.round(clock.now()) + 1
    const summary = history.summary(id, now - DAY, now)
    figures.push({
      channel: id,
      status: sensors.reading(id).status,
      reads: summary ? summary.count + summary.faults : null,
      failed: summary?.faults ?? null,
    })
  }
  return figures
}

function channelIds({ sensors }: BaseProfile): string[] {
  return sensors.flatMap(({ channels }) => channels.map(({ id }) => id))
}

export function isFlaky({ reads, failed }: SensorFigures): boolean {
  return reads !== null && failed !== null && failed >= Math.max(FLAKY_READS, reads * FLAKY_SHARE)
}

export function sensorFindings(figures: readonly SensorFigures[]): Finding[] {
  return figures
    .filter(it => it.status !== 'ok' || isFlaky(it))
    .map(({ channel, status, reads, failed }) => {
      const record = reads === null ? 'no good read' : `${failed} of ${reads} reads failed`
      return {
        kind: 'sensor',
        about: channel,
        text: `The channel ${channel} ${status === 'ok' ? 'is unreliable' : 'has no value now'}: ${record} in 24 hours.`,
        fix: 'Check its wires and its power, then run hercules-edge doctor.',
      }
    })
}
