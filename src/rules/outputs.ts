import type { Action } from '../devices/action.ts'
import type { OutputConfig } from '../profile/profile.ts'
import type { Cancel } from '../runtime/clock.ts'
import type { Store } from '../store/store.ts'
import type { Timeline } from '../store/timeline.ts'
import { Saved } from './saved.ts'
import { isByRule, Steward, type StewardOptions } from './steward.ts'
import type { Turns } from './turns.ts'

interface OutputsOptions extends Pick<StewardOptions, 'switches' | 'notices' | 'clock' | 'log'> {
  readonly store: Store
  readonly timeline: Timeline
  readonly turns: Turns
  readonly overrideEnded: (steward: Steward) => void
}

/** A steward for every output, and the owner's overrides. */
export class Outputs {
  readonly #options: OutputsOptions
  readonly #stewards = new Map<string, Steward>()
  /** When each ends, in steady time. */
  readonly #overrides: Saved<number>
  readonly #overrideTimers = new Map<string, Cancel>()
  readonly #unsettled = new Set<Steward>()
  /** How many moves by rules, each caused by the one before, led to the last wish for each output. */
  readonly #depths = new Map<string, number>()
  #depth: number | undefined

  constructor(options: OutputsOptions) {
    this.#options = options
    this.#overrides = new Saved(options.store, 'override')
    // If damage took the timeline, steady time starts again and an override would last for months.
    if (!options.timeline.previous) this.#overrides.keepOnly(new Set())
  }

  configure(outputs: readonly OutputConfig[]): void {
    for (const [id, steward] of this.#stewards) {
      if (outputs.some(output => output.id === id && output.safe === steward.output.safe)) continue
      steward.stop()
      this.#stewards.delete(id)
    }
    for (const output of outputs) {
      const steward = this.#stewards.get(output.id) ?? this.#newSteward(output)
      this.#stewards.set(output.id, steward)
      this.#unsettled.add(steward)
      this.#watchOverride(steward)
    }
    this.#overrides.keepOnly(this.#stewards)
  }

  steward(id: string): Steward | undefined {
    return this.#stewards.get(id)
  }

  observe(action: Action): void {
    for (const steward of this.#stewards.values()) steward.observe(action)
  }

  /** Notes that the wishes made by `update` come at the end of a chain of `depth` moves. */
  atDepth(depth: number, update: () => void): void {
    this.#depth = depth
    update()
    this.#depth = undefined
  }

  depthOf(action: Action): number {
    return isByRule(action) ? (this.#depths.get(action.output) ?? 0) + 1 : 0
  }

  /** Releases come first, so that one output of an interlock hands over to the other with no refusal. */
  settle(): void {
    if (this.#unsettled.size === 0) return
    const stewards = [...this.#unsettled].toSorted((a, b) => Number(a.wanted) - Number(b.wanted))
    for (const steward of stewards) {
      this.#unsettled.delete(steward)
      steward.settle()
    }
  }

  override(id: string, forMs: number): void {
    const steward = this.#stewards.get(id)
    if (!steward || (forMs === 0 && this.#overrides.get(id) === undefined)) return
    this.#overrides.set(id, this.#options.timeline.steady() + forMs)
    this.#watchOverride(steward)
  }

  overrideLeft(id: string): number | undefined {
    const left = (this.#overrides.get(id) ?? -Infinity) - this.#options.timeline.steady()
    return left > 0 ? left : undefined
  }

  stop(): void {
    for (const steward of this.#stewards.values()) steward.stop()
    for (const cancel of this.#overrideTimers.values()) cancel()
  }

  #watchOverride(steward: Steward): void {
    const { clock, turns, overrideEnded } = this.#options
    const { id } = steward.output
    this.#overrideTimers.get(id)?.()
    if (this.#overrides.get(id) === undefined) return
    const end = (): void =>
      turns.take(() => {
        this.#overrides.delete(id)
        this.#unsettled.add(steward)
        overrideEnded(steward)
      })
    const left = this.overrideLeft(id)
    if (left === undefined) end()
    else this.#overrideTimers.set(id, clock.after(left, end))
  }

  #newSteward(output: OutputConfig): Steward {
    const steward: Steward = new Steward(output, {
      ...this.#options,
      overridden: () => this.overrideLeft(output.id) !== undefined,
      unsettled: () => {
        if (this.#depth !== undefined) this.#depths.set(output.id, this.#depth)
        this.#unsettled.add(steward)
        this.#options.turns.finish()
      },
    })
    return steward
  }
}
