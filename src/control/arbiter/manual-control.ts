import type { Action, Command } from '../action.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Slot } from '../rules/saved.ts'

/** Rules leave an output safe until this steady time. */
export interface Pause {
  readonly until: number
  readonly by: string
  /** The person gave a length, so only another length or "back to automatic" changes the pause. */
  readonly stated: boolean
}

/** When each silenced rule may sound again, in steady time. Null means once its cause is over. */
export type Silences = Readonly<Record<string, number | null>>

interface ManualRun {
  readonly until: number
  readonly overrules: readonly string[]
}

/** What people have asked of one output. A run ends with the agent, but pauses and silences are stored. */
export class ManualControl {
  readonly #pause: Slot<Pause>
  readonly #silences: Slot<Silences>
  readonly #timeline: Timeline
  #run: ManualRun | undefined

  constructor(pause: Slot<Pause>, silences: Slot<Silences>, timeline: Timeline) {
    this.#pause = pause
    this.#silences = silences
    this.#timeline = timeline
  }

  get running(): boolean {
    return this.#run !== undefined
  }

  get pause(): { by: string; leftMs: number } | undefined {
    const pause = this.#pause.get()
    return pause && { by: pause.by, leftMs: this.#left(pause.until) }
  }

  /** The time until the rules have the output back. */
  get leftMs(): number {
    return this.#left(Math.max(...this.#ends(), -Infinity))
  }

  get overrules(): readonly string[] {
    return this.#run?.overrules ?? []
  }

  get silenced(): string[] {
    return Object.keys(this.#silences.get() ?? {})
  }

  get silencedUntilOver(): string[] {
    return this.silenced.filter(rule => this.#silences.get()?.[rule] === null)
  }

  get changesInMs(): number {
    const silences = Object.values(this.#silences.get() ?? {}).map(until => until ?? Infinity)
    return this.#left(Math.min(...this.#ends(), ...silences))
  }

  /** Keeps rules waiting for the run that was granted, not the one asked for, and returns how long. */
  started(
    { forMs, overrules = [] }: Command,
    { grantedMs = Infinity }: Action,
    output: OutputConfig,
  ): number {
    const ms = forMs !== undefined || overrules.length > 0 ? grantedMs : Math.min(grantedMs, output.manualFor)
    this.#run = { until: this.#timeline.steady() + ms, overrules }
    if (!this.#pause.get()?.stated) this.#pause.clear()
    return Math.max(ms, this.pause?.leftMs ?? 0)
  }

  runEnded(): void {
    this.#run = undefined
  }

  /** Returns how long the pause now is. */
  paused({ forMs }: Command, { by }: Action, { manualFor }: OutputConfig): number {
    const ms = forMs ?? manualFor
    const standingMs = this.pause?.leftMs ?? 0
    if (forMs === undefined && standingMs >= ms) return standingMs
    this.#pause.set({ until: this.#timeline.steady() + ms, by, stated: forMs !== undefined })
    return ms
  }

  silence(rules: readonly string[], forMs?: number): void {
    const until = forMs === undefined ? null : this.#timeline.steady() + forMs
    if (rules.length > 0)
      this.#silences.set({ ...this.#silences.get(), ...Object.fromEntries(rules.map(rule => [rule, until])) })
  }

  /** The time until the rule may sound the alarm again, if it is silenced for a set time. */
  silenceLeftMs(rule: string): number {
    return this.#left(this.#silences.get()?.[rule] ?? -Infinity)
  }

  endSilences(ends: (rule: string, until: number | null) => boolean): boolean {
    const all = Object.entries(this.#silences.get() ?? {})
    const kept = all.filter(([rule, until]) => !ends(rule, until))
    if (kept.length === 0) this.#silences.clear()
    else if (kept.length < all.length) this.#silences.set(Object.fromEntries(kept))
    return kept.length < all.length
  }

  /** Forgets whatever has ended by `now`, and returns whether that gave the output back to the rules. */
  expire(now = this.#timeline.steady()): boolean {
    const hadControl = this.#ends().length > 0
    if (this.#run && this.#run.until <= now) this.#run = undefined
    if ((this.#pause.get()?.until ?? NaN) <= now) this.#pause.clear()
    this.endSilences((_, until) => (until ?? Infinity) <= now)
    return hadControl && this.#ends().length === 0
  }

  #ends(): number[] {
    return [this.#run?.until ?? [], this.#pause.get()?.until ?? []].flat()
  }

  #left(until: number): number {
    return Math.max(0, until - this.#timeline.steady())
  }
}
