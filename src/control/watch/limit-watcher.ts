import type { ChannelConfig } from '../../base/profile/profile.ts'
import { type Side, sidePassed } from '../../base/protocol/excursion.ts'
import { HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import type { Severity } from '../../base/notices.ts'
import type { SavedValues } from '../rules/saved.ts'
import { shown, type WatchContext, type Watcher } from './context.ts'
import { type AlertingRule, coverOf, reads } from './coverage.ts'
import type { Message } from '../../base/messages.ts'
import { texts } from '../texts.ts'
import { deviceText, measureText } from '../../base/texts.ts'

export const PATIENCE_MS = 15 * MINUTE
/** The limit's alert waits this long for a rule that alerts on the same side, or for its longer `for`. */
const RULES_FIRST_MS = HOUR
/** Short excursions alert once they add up to this many times the wait for a single one. */
const REPEATED = 2
/** This many minutes inside the limit cancel one minute outside it. */
const FORGIVEN_AFTER = 6
/** The alert for short excursions ends after this many times that wait has passed without one. */
const SETTLED = 4
const SAVE_EVERY_MS = 30 * SECOND

/** Times are steady, so that a restart does not begin the count again. */
export interface Excursions {
  /** When the latest value came. */
  readonly at: number
  readonly outside: boolean
  /** When the value last crossed the limit, either way. */
  readonly since: number
  /** The time outside that no alert has reported, less what time inside has cancelled. */
  readonly untoldMs: number
  /** Since when the value has been past the limit itself, with no rule's alert raised. */
  readonly unheededSince?: number | undefined
}

interface LimitOptions extends WatchContext {
  readonly channel: ChannelConfig
  readonly maxAge: number
  readonly side: Side
  readonly limit: number
  readonly rules: readonly AlertingRule[]
  readonly saved: SavedValues<Excursions>
}

/** One limit of a channel: alerts when the value stays past it, and when it keeps passing it briefly. */
export class LimitWatcher implements Watcher {
  readonly id: string
  readonly keys: readonly [lasting: string, repeated: string]
  readonly #options: LimitOptions
  /** A rule alerts on this side. Its threshold, patience and severity then apply to short excursions. */
  readonly #covered: boolean
  readonly #threshold: number
  readonly #patienceMs: number
  readonly #severity: Severity
  readonly #ruleKeys: readonly string[]
  #state: Excursions | undefined
  #savedAt = -Infinity
  #value = NaN

  constructor(options: LimitOptions) {
    const { channel, side, limit, rules, saved } = options
    const cover = coverOf(rules, channel, side)
    this.id = `${channel.id}:${side}`
    this.keys = [`limit:${this.id}`, `excursions:${this.id}`]
    this.#options = options
    this.#covered = cover !== undefined
    this.#threshold = Math[side](limit, cover?.threshold ?? limit)
    this.#patienceMs = Math.max(PATIENCE_MS, cover?.afterMs ?? 0)
    this.#severity = cover?.severity ?? 'warning'
    this.#ruleKeys = rules.filter(rule => reads(rule, channel)).map(({ key }) => key)
    this.#state = saved.get(this.id)
  }

  take(value: number): void {
    const { notices, side, limit } = this.#options
    const [lasting, repeated] = this.keys
    const passes = (bound: number): boolean => sidePassed(value, { [side]: bound }) !== undefined
    const byRule = this.#ruleKeys.some(key => notices.isRaised(key))
    const state = this.#next(passes(this.#threshold), passes(limit) && !byRule)
    const { outside, untoldMs } = state
    const forMs = state.at - state.since
    this.#value = value

    const unheededMs = state.at - (state.unheededSince ?? state.at)
    // A rule that waits for exactly as long still goes first.
    const rulesFirstMs = Math.max(RULES_FIRST_MS, this.#patienceMs)
    const overdue = this.#covered ? unheededMs > rulesFirstMs : unheededMs >= PATIENCE_MS
    if (!passes(limit)) notices.resolve(lasting)
    else if (byRule) this.#giveWay()
    else if (overdue || notices.isRaised(lasting)) this.#raise(lasting, 'warning', texts.pastLimit, limit)

    // The limit's warning does not tell of excursions past a rule's threshold, which may be graver.
    const told = byRule || (!this.#covered && notices.isRaised(lasting))
    if (!outside && forMs >= SETTLED * this.#patienceMs) notices.resolve(repeated)
    else if (notices.isRaised(repeated) || (!told && untoldMs >= REPEATED * this.#patienceMs))
      this.#raise(repeated, this.#severity, texts.excursions, this.#threshold)

    this.#state = told || notices.isRaised(repeated) ? { ...state, untoldMs: 0 } : state
    if (state.at - this.#savedAt >= SAVE_EVERY_MS) this.save()
  }

  noteOnset(key: string): void {
    if (this.#ruleKeys.includes(key)) this.#giveWay()
  }

  /** Nothing is written for a channel that keeps within its limit, which spares the SD card. */
  save(): void {
    const { saved, notices } = this.#options
    const state = this.#state
    const counting = [state, saved.get(this.id)].some(
      it => it && (it.outside || it.untoldMs > 0 || it.unheededSince !== undefined),
    )
    if (!state || !(counting || notices.isRaised(this.keys[1]))) return
    this.#savedAt = state.at
    saved.set(this.id, state, 'defer')
  }

  #giveWay(): void {
    this.#options.notices.withdraw(this.keys[0], texts.givesWay)
  }

  #next(outside: boolean, unheeded: boolean): Excursions {
    const at = Math.round(this.#options.timeline.steady())
    const before = this.#state
    // Damage to the timeline can leave a saved time in the future.
    if (!before || before.at > at)
      return { at, outside, since: at, untoldMs: 0, unheededSince: unheeded ? at : undefined }
    const crossed = outside !== before.outside
    // If the value crossed the limit during a gap, the moment is unknown, so at most `maxAge` counts.
    const elapsedMs = Math.min(at - before.at, crossed ? this.#options.maxAge : Infinity)
    const untoldMs = Math.max(0, before.untoldMs + (before.outside ? elapsedMs : -elapsedMs / FORGIVEN_AFTER))
    const unheededSince = unheeded ? (before.unheededSince ?? at) : undefined
    return { at, outside, since: crossed ? at : before.since, untoldMs, unheededSince }
  }

  #raise(key: string, severity: Severity, text: typeof texts.pastLimit, bound: number): void {
    const { channel, side, notices } = this.#options
    const current = (): Message =>
      text({
        channel: deviceText(channel),
        above: side === 'max',
        bound: measureText(Number(bound.toPrecision(6)), channel.unit),
        value: shown(channel, this.#value),
      })
    notices.raise({ key, severity, message: current(), current })
  }
}
