import type { AlertMessage } from '../../control/alerts/couriers.ts'
import type { Action } from '../../control/action.ts'
import type { ReadingEvent } from '../../control/reading.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { formatDuration } from '../../base/duration.ts'
import type { Profile } from '../../host/profile.ts'
import type { Recording } from './csv/recording.ts'
import type { ChannelTotals, Entry, Happening, Outcome, OutputTotals, RuleTotals } from './outcome.ts'
import type { Clock } from '../../base/clock.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'

type SiteTime = { readonly clock: Clock; elapsed(): number }

/** Writes down what the agent does, and adds it up. */
export class OutcomeRecorder {
  readonly #site: SiteTime
  readonly #timeline: Entry[] = []
  readonly #outputs = new Map<string, OutputTotals>()
  readonly #rules = new Map<string, RuleTotals>()
  readonly #channels = new Map<string, ChannelTotals>()
  /** When each output left its safe state, and each channel lost its reading. */
  readonly #awaySince = new Map<string, number>()
  readonly #missingSince = new Map<string, number>()

  constructor(site: SiteTime, { outputs, rules, sensors }: Profile, recording: Recording | undefined) {
    this.#site = site
    for (const { id, safe } of outputs) {
      this.#outputs.set(id, { safe: safe ? 'on' : 'off', runs: 0, totalMs: 0, longestMs: 0, refused: 0 })
    }
    for (const id of Object.keys(rules)) this.#rules.set(id, { runs: 0, refused: 0, alerts: 0 })
    for (const { id, unit } of sensors.flatMap(sensor => sensor.channels)) {
      const column = recording?.channels.find(({ channel }) => channel === id)?.column ?? null
      this.#channels.set(id, { unit, column, min: null, max: null, missingMs: 0 })
    }
  }

  add(happening: Happening): void {
    this.#timeline.push({
      at: isoTime(this.#site.clock.now()),
      elapsedMs: this.#site.elapsed(),
      ...happening,
    })
  }

  action(action: Action): void {
    const { output, on, level, by, reason, code, outcome, changed } = action
    const totals = this.#outputs.get(output)
    // An interrupted run is skipped: the guard logs it once power is back, but it was recorded at the cut.
    if (!totals || code === 'INTERRUPTED' || (outcome === 'done' && !changed && level === undefined)) return
    const move = { output, on, level, by, reason, code }
    this.add(
      outcome === 'done'
        ? { kind: 'switch', ...move }
        : { kind: 'refusal', ...move, obstacle: obstacleOf(action) },
    )
    const counted = [totals, this.#ruleIn(by)].filter(it => it !== undefined)
    if (outcome !== 'done') for (const each of counted) each.refused++
    else if (on === (totals.safe === 'on')) this.#endRun(output)
    else if (changed) {
      for (const each of counted) each.runs++
      this.#awaySince.set(output, this.#site.elapsed())
    }
  }

  alert({ event, key, severity, message }: AlertMessage): void {
    this.add({ kind: 'alert', event, key, severity, message })
    const rule = this.#ruleIn(key)
    if (rule && event === 'raised') rule.alerts++
  }

  reading({ channel, reading }: ReadingEvent): void {
    const totals = this.#channels.get(channel)
    if (!totals) return
    if (reading.status === 'ok') {
      totals.min = Math.min(totals.min ?? Infinity, reading.value)
      totals.max = Math.max(totals.max ?? -Infinity, reading.value)
      totals.missingMs += this.#stopTiming(this.#missingSince, channel)
    } else if (!this.#missingSince.has(channel)) {
      this.#missingSince.set(channel, this.#site.elapsed())
    }
  }

  powerCut(): void {
    for (const [output, { safe }] of this.#outputs) {
      if (!this.#awaySince.has(output)) continue
      this.add({ kind: 'switch', output, on: safe === 'on', by: 'power-cut', reason: 'its relay lost power' })
    }
    this.#endAll()
  }

  /** Returns the totals. Runs and outages that are still under way count up to now. */
  close(): Pick<Outcome, 'timeline' | 'outputs' | 'rules' | 'channels'> {
    this.#endAll()
    return {
      timeline: this.#timeline,
      outputs: Object.fromEntries(this.#outputs),
      rules: Object.fromEntries(this.#rules),
      channels: Object.fromEntries(this.#channels),
    }
  }

  #endAll(): void {
    for (const output of this.#outputs.keys()) this.#endRun(output)
    for (const [id, totals] of this.#channels) totals.missingMs += this.#stopTiming(this.#missingSince, id)
  }

  #endRun(output: string): void {
    const totals = this.#outputs.get(output)
    if (!totals) return
    const ms = this.#stopTiming(this.#awaySince, output)
    totals.totalMs += ms
    totals.longestMs = Math.max(totals.longestMs, ms)
  }

  #stopTiming(started: Map<string, number>, id: string): number {
    const since = started.get(id)
    started.delete(id)
    return since === undefined ? 0 : this.#site.elapsed() - since
  }

  /** Finds the rule that a cause or an alert's key names. Both start with `rule:ID`. */
  #ruleIn(text: string): RuleTotals | undefined {
    return this.#rules.get(ruleIn(text) ?? '')
  }
}

function obstacleOf({ code, blockedBy, condition, withinMs = 0 }: Action): string | undefined {
  if (code === 'LOCKED') return `it ran for ${formatDuration(withinMs)} without ${condition}`
  if (code === 'INTERLOCKED') return `${blockedBy} is on`
  if (code !== 'BLOCKED') return undefined
  return blockedBy ? `${blockedBy.replace(':', ' ')} stops it while ${condition}` : `it requires ${condition}`
}
