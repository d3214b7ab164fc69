import { setImmediate as letOthersRun } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Bucket } from '../buckets.ts'
import { Figures } from '../figures.ts'
import type { Basis, Gap, LoggedChannel } from '../records.ts'
import { meanOf, type Summary } from '../tally.ts'
import { type Excursion, Excursions } from './excursions.ts'
import { KineticMean } from './kinetic.ts'
import { endSoFar, gapsIn, type Report } from './report.ts'

export const CHART_POINTS = 600

/** A stretch that was recorded with other settings than the channel has now. */
export interface Earlier {
  readonly basis: Basis
  readonly from: number
  to: number
}

/** All that a report says about one channel. */
export interface Analysis {
  readonly channel: LoggedChannel
  readonly summary: Summary | undefined
  readonly kineticMean: number | undefined
  readonly excursions: readonly Excursion[]
  readonly earlier: readonly Earlier[]
  readonly gaps: readonly Gap[]
  readonly buckets: readonly Bucket[]
  readonly firstAt: number | undefined
  /** How many samples were simulated, have a time in doubt or put right, or are left only in roll-ups. */
  readonly counts: Readonly<Record<'simulated' | 'unsynced' | 'corrected' | 'rolledUp', number>>
}

/** Reads every sample of the period once, an hour at a time. */
export async function analyse(report: Report, channel: LoggedChannel): Promise<Analysis> {
  const period = { from: report.from, to: report.to }
  const excursions = new Excursions(channel)
  const kinetic = new KineticMean(channel)
  const figures = new Figures(channel, period, CHART_POINTS)
  const earlier: Earlier[] = []
  const counts = { simulated: 0, unsynced: 0, corrected: 0, rolledUp: 0 }
  let lastBasis: Basis | undefined
  for (const part of report.history.walkAsRecorded(channel.id, period)) {
    const { span, tallies, rows } = part
    const [first, last] = [tallies[0], tallies.at(-1)]
    if (!first || !last) continue
    for (const tally of figures.add(part)) if (tally.count > 0) kinetic.add(meanOf(tally), tally.heldMs)
    excursions.judgeBy(span.earlier ?? channel)
    for (const tally of tallies) excursions.add(tally, span.every, !rows)

    const stretch = lastBasis && isDeepStrictEqual(lastBasis, span.earlier) ? earlier.at(-1) : undefined
    if (stretch) stretch.to = last.lastAt
    else if (span.earlier) earlier.push({ basis: span.earlier, from: first.firstAt, to: last.lastAt })
    lastBasis = span.earlier

    const samples = tallies.reduce((sum, { count, faults }) => sum + count + faults, 0)
    if (span.simulated) counts.simulated += samples
    if (span.era !== null) counts.unsynced += samples
    if (span.correction !== null) counts.corrected += samples
    if (!rows) counts.rolledUp += samples
    await letOthersRun()
  }
  return {
    channel,
    summary: figures.summary(endSoFar(report)),
    kineticMean: kinetic.value,
    excursions: excursions.list,
    earlier,
    gaps: gapsIn(report, channel),
    buckets: figures.buckets,
    firstAt: figures.firstAt,
    counts,
  }
}
