/** Replays the device's own history to its rules, with a new rule and without it, on simulated time. */
import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { History } from '../../../control/history/queries.ts'
import type { Period } from '../../../control/history/records.ts'
import type { Term } from '../../../control/expressions/expression.ts'
import { Names } from '../../../control/expressions/names.ts'
import type { Backtest, Usage } from '../backtest.ts'
import { type NamedRule, termsOf } from '../vetting.ts'
import { type RuleConfig, type RuleConfigs, switchedBy } from '../../../control/rules/rule-config.ts'
import type { Clock } from '../../../base/clock.ts'
import { DAY, MINUTE, SECOND } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import { SimulatedClock } from '../../../base/simulated-clock.ts'
import type { Loaded } from '../../../host/profile.ts'
import { simulateRules } from './simulate-rules.ts'
import { Playback, samplesOf, type Source } from './playback.ts'
import { relatedRules, termsBearingOn } from './scope.ts'
import { Score } from './score.ts'

const LONGEST_PERIOD_MS = 7 * DAY
/** The period is shortened if fast sensors would give more samples than this. */
const MAX_SAMPLES = 150_000
/** A replay ends after this many actions or this much real time, to fit in a request's 30 s. */
const MAX_ACTIONS = 10_000
const MAX_WORK_MS = 15 * SECOND
/** The limits above are checked at least this often, in simulated time. */
const LONGEST_STEP_MS = MINUTE

export interface BacktestOptions {
  readonly candidate: NamedRule
  /** The proposed rules that already run beside the profile's. */
  readonly approved: RuleConfigs
  readonly loaded: Loaded
  readonly history: History
  /** The agent's real clock, as opposed to the simulated one. */
  readonly clock: Clock
  readonly signal: AbortSignal
}

export async function backtest(options: BacktestOptions): Promise<Backtest> {
  const { candidate, approved, loaded, history } = options
  const { id, rule } = candidate
  const { profile } = loaded
  const names = new Names(profile)
  // The rules are sorted into the order in which the agent would run them.
  const added = Object.entries({ ...approved, [id]: rule }).sort(([a], [b]) => (a < b ? -1 : 1))
  const rules = relatedRules(rule, { ...Object.fromEntries(added), ...profile.rules }, profile)
  const { [id]: _, ...others } = rules
  const [own, sources] = [sourcesOf([rule], names), sourcesOf(Object.values(rules), names)]
  const period = await periodFor(own, sources, options)

  const clock = new SimulatedClock(period.from)
  const readings = new Playback(sources, history, period, clock)
  const [withIt, without] = [new Score(candidate, profile), new Score(candidate, profile)]
  const shared = { loaded, readings, clock }
  const closers: (() => Promise<void>)[] = []
  try {
    for (const setUp of [
      { rules, witness: withIt },
      { rules: others, witness: without },
    ]) {
      await letOthersRun()
      closers.push(await simulateRules({ ...shared, ...setUp }))
    }
    await replay(readings, clock, period, () => Math.max(withIt.actions, without.actions), options)
  } finally {
    for (const close of closers) await close()
  }
  if (withIt.looped && !without.looped) {
    const message = 'This rule makes outputs switch in an endless loop. Add "for", or change its condition.'
    throw new HerculesError('BAD_RULE', message)
  }

  const [from, to] = [period.from, clock.now()]
  const usableMs = own.map(({ channel }) => readings.usableMs(channel.id, to))
  return {
    from,
    to,
    complete: to === period.to,
    coverage: own.length === 0 ? null : Math.min(...usableMs) / Math.max(1, to - from),
    warmUpMs: Math.min(to - from, Math.max(0, ...termsOf(rule, names).map(warmUpOf))),
    ...withIt.totals,
    usage: usageOf(rule, others, withIt, without, names),
  }
}

/** Advancing the simulated clock yields after each timer and sample, so the real agent keeps working. */
async function replay(
  readings: Playback,
  clock: SimulatedClock,
  { to }: Period,
  actions: () => number,
  options: BacktestOptions,
): Promise<void> {
  const deadline = options.clock.monotonic() + MAX_WORK_MS
  while (clock.now() < to) {
    await clock.advance(Math.min(readings.nextAt, clock.now() + LONGEST_STEP_MS, to) - clock.now())
    throwIfStopping(options.signal)
    readings.play(clock.now())
    if (actions() >= MAX_ACTIONS || options.clock.monotonic() >= deadline) return
  }
}

/** The period ends now, and begins once every channel that the candidate reads has a sample. */
async function periodFor(
  own: readonly Source[],
  all: readonly Source[],
  { history, clock, signal }: BacktestOptions,
): Promise<Period> {
  const samplesPerMs = all.reduce((sum, { sensor }) => sum + 1 / sensor.every, 0)
  const to = Math.round(clock.now())
  const earliest = to - Math.floor(Math.min(LONGEST_PERIOD_MS, MAX_SAMPLES / samplesPerMs))
  let from = earliest
  for (const { channel } of own) {
    await letOthersRun()
    throwIfStopping(signal)
    const first = samplesOf(history, channel.id, { from: earliest, to }).next().value
    from = Math.max(from, first?.at ?? to)
  }
  return { from, to }
}

function sourcesOf(rules: readonly RuleConfig[], names: Names): Source[] {
  const terms = rules.flatMap(rule => termsBearingOn(rule, names))
  const ids = new Set(terms.flatMap(term => (term.kind === 'output' ? [] : term.channel.id)))
  return [...ids].map(id => names.source(id))
}

function warmUpOf(term: Term): number {
  if (!('spanMs' in term)) return 0
  return term.kind === 'anomaly' ? term.spanMs : term.spanMs / 2
}

function usageOf(
  rule: RuleConfig,
  others: RuleConfigs,
  withIt: Score,
  without: Score,
  names: Names,
): Usage[] {
  return [...new Set(Object.values(others).flatMap(other => switchedBy(other, names)))]
    .map(output => ({ output, withMs: withIt.awayMs(output), withoutMs: without.awayMs(output) }))
    .filter(({ output, withMs, withoutMs }) =>
      switchedBy(rule, names).includes(output) ? withoutMs > 0 : withMs !== withoutMs,
    )
}

function throwIfStopping(signal: AbortSignal): void {
  if (signal.aborted) throw new HerculesError('STOPPING', 'The agent is stopping.')
}
