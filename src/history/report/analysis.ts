import { setImmediate as letOthersRun } from 'node:timers/promises'
import { type Bucket, Buckets } from '../buckets.ts'
import type { Gap, LoggedChannel } from '../records.ts'
import { add, meanOf, summarise, type Summary, type Tally } from '../tally.ts'
import { type Excursion, Excursions } from './excursions.ts'
import { KineticMean } from './kinetic.ts'
import { endSoFar, gapsIn, type Report } from './report.ts'

export const CHART_POINTS = 600

/** All that a report says about one channel. */
export interface Analysis {
  readonly channel: LoggedChannel
  readonly summary: Summary | undefined
  readonly kineticMean: number | undefined
  readonly excursions: readonly Excursion[]
  readonly gaps: readonly Gap[]
  readonly buckets: readonly Bucket[]
  readonly firstAt: number | undefined
  /** How many samples were simulated, have a time in doubt or put right, or are left only in roll-ups. */
  readonly counts: Readonly<Record<'simulated' | 'unsynced' | 'corrected' | 'rolledUp', number>>
}

/** Reads every sample of the period once, an hour at a time. */
export async function analyse(report: Report, channel: LoggedChannel): Promise<Analysis> {
  const period = { from: report.from, to: report.to }
  const excursions = new Excursions(channel.limits)
  const kinetic = new KineticMean(channel)
  const buckets = new Buckets(period, CHART_POINTS)
  const counts = { simulated: 0, unsynced: 0, corrected: 0, rolledUp: 0 }
  let total: Tally | undefined
  for (const { span, tallies, rows } of report.history.walk(channel.id, period)) {
    let samples = 0
    for (const tally of tallies) {
      total = add(total, tally)
      buckets.add(tally)
      excursions.add(tally, span.every, !rows)
      if (tally.count > 0) kinetic.add(meanOf(tally), tally.heldMs)
      samples += tally.count + tally.faults
    }
    if (span.simulated) counts.simulated += samples
    if (span.era !== null) counts.unsynced += samples
    if (span.correction !== null) counts.corrected += samples
    if (!rows) counts.rolledUp += samples
    await letOthersRun()
  }
  return {
    channel,
    summary: summarise(total, { from: report.from, to: endSoFar(report) }, channel.every),
    kineticMean: kinetic.value,
    excursions: excursions.list,
    gaps: gapsIn(report, channel),
    buckets: buckets.list(),
    firstAt: total?.firstAt,
    counts,
  }
}
