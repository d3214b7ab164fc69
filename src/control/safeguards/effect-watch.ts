import type { Lock } from '../action.ts'
import type { GuardedSwitches, Readings } from '../ports.ts'
import type { Clock } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { Timer } from '../../base/timer.ts'
import type { Values } from '../expressions/expression.ts'
import type { Slot } from '../rules/saved.ts'
import type { TurnQueue } from '../rules/turn-queue.ts'
import type { Effect } from './effect.ts'

/** During a run, the effect's sensors are read afresh this many times in `within`. */
const LOOKS = 10
const SOONEST_LOOK_MS = 250

/** How long an output has run without its effect. */
export interface Wait {
  readonly ms: number
  readonly progress: number
}

export interface EffectWatchOptions {
  readonly output: string
  readonly effect: Effect
  readonly withinMs: number
  readonly saved: Slot<Wait>
  readonly inputs: Values
  readonly readings: Readings
  readonly switches: GuardedSwitches
  readonly clock: Clock
  readonly turns: TurnQueue
  readonly onSeen: () => void
  readonly onMissed: (missed: Lock) => void
}

/** Counts the time for which an output has run without one effect that it must have. */
export class EffectWatch {
  readonly #options: EffectWatchOptions
  readonly #timer: Timer
  readonly #lookEveryMs: number
  #waitedMs: number
  /** In monotonic time, while the output runs without the effect. */
  #countedUntil: number | undefined
  #running = false

  constructor(options: EffectWatchOptions) {
    const { saved, effect, withinMs, clock, turns } = options
    this.#options = options
    this.#lookEveryMs = Math.max(SECOND, withinMs / LOOKS)
    this.#waitedMs = saved.get()?.ms ?? 0
    effect.progress = saved.get()?.progress ?? 0
    this.#timer = new Timer(clock, () => turns.take(() => this.update({ due: true })))
  }

  update({ due = false } = {}): void {
    const { output, effect, withinMs, saved, inputs, readings, switches, clock, onSeen, onMissed } =
      this.#options
    this.#count()
    const running = switches.awayMs(output) !== undefined
    const began = running && !this.#running
    this.#running = running
    const seen = running && effect.seen(inputs, began)
    const missed = running && !seen && this.#waitedMs >= withinMs
    if (seen || missed) this.#waitedMs = effect.progress = 0
    if (seen) onSeen()
    if (missed) onMissed({ condition: effect.explain(inputs), withinMs })
    if (!running) {
      this.#timer.cancel()
      return this.#save(0)
    }
    const waiting = !(seen && effect.lasts)
    if (waiting) this.#countedUntil = clock.monotonic()
    const lookInMs = waiting && effect.lasts ? this.#nextEagerLookMs() : this.#lookEveryMs
    // The time up to the next look is stored in advance, so that repeated power cuts cannot lose it.
    const covered = this.#waitedMs + lookInMs <= (saved.get()?.ms ?? 0)
    if (seen || ((began || due) && !covered)) this.#save(this.#lookEveryMs)
    this.#timer.within(Math.min(lookInMs, withinMs - this.#waitedMs))
    if (due)
      for (const term of effect.terms)
        if (term.kind !== 'output') void readings.refresh?.(term.channel.id, { urgent: true })
  }

  stop(): void {
    this.#timer.stop()
    this.#count()
    this.#save(0)
  }

  /** A run can be far shorter than `within`, so it is looked at soon after its start, and again before its end. */
  #nextEagerLookMs(): number {
    const { switches, output } = this.#options
    const { leftMs = Infinity } = switches.state(output)
    const soonMs = Math.min(Math.max(SECOND, switches.awayMs(output) ?? 0), leftMs / 2)
    return Math.min(this.#lookEveryMs, Math.max(SOONEST_LOOK_MS, soonMs))
  }

  #count(): void {
    if (this.#countedUntil !== undefined)
      this.#waitedMs += this.#options.clock.monotonic() - this.#countedUntil
    this.#countedUntil = undefined
  }

  #save(aheadMs: number): void {
    const { saved, effect } = this.#options
    const ms = this.#waitedMs + aheadMs
    if (ms !== (saved.get()?.ms ?? 0)) saved.set({ ms, progress: effect.progress })
  }
}
