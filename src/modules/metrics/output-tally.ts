import type { Action } from '../../control/action.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Clock } from '../../base/clock.ts'

export interface OutputCounts {
  readonly onMs: number
  readonly switches: number
  /** The number of refusals with each code. */
  readonly refusals: Readonly<Record<string, number>>
}

interface Entry {
  onMs: number
  /** When the output was turned on, in monotonic time. It is undefined while the output is off. */
  onSince: number | undefined
  switches: number
  readonly refusals: Record<string, number>
}

/** What each output has done since the start, added up from the guard's log. */
export class OutputTally {
  readonly #clock: Clock
  readonly #entries = new Map<string, Entry>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** `isOn` gives each output's state, since the log does not show that a new one starts out safe. */
  configure(outputs: readonly OutputConfig[], isOn: (output: OutputConfig) => boolean): void {
    for (const output of outputs) this.#settle(this.#entryOf(output.id), isOn(output))
  }

  add({ output, on, outcome, code, changed }: Action): void {
    const entry = this.#entryOf(output)
    if (outcome === 'refused' && code) entry.refusals[code] = (entry.refusals[code] ?? 0) + 1
    if (outcome !== 'done') return
    if (changed) entry.switches++
    this.#settle(entry, on)
  }

  countsOf(output: string): OutputCounts {
    const entry = this.#entryOf(output)
    this.#settle(entry, entry.onSince !== undefined)
    return entry
  }

  #settle(entry: Entry, on: boolean): void {
    const now = this.#clock.monotonic()
    entry.onMs += now - (entry.onSince ?? now)
    entry.onSince = on ? now : undefined
  }

  #entryOf(output: string): Entry {
    const entry = this.#entries.get(output) ?? { onMs: 0, onSince: undefined, switches: 0, refusals: {} }
    this.#entries.set(output, entry)
    return entry
  }
}
