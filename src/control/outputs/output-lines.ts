import type { Driver } from '../../hardware/driver.ts'
import { Lines, sameWiring } from './lines.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { Starter } from '../../base/starter.ts'
import { texts } from '../texts.ts'
import type { Wiring } from '../../base/profile/profile.ts'

type Drivers = ReadonlyMap<string, Driver>

/** Lines of which some may be missing after a start. The guard refuses to switch those, and runs the rest. */
export class OutputLines extends Lines {
  readonly #queue = new SerialQueue()
  /** The outputs whose lines are not missing. */
  #present: readonly Wiring[] = []
  #missing: readonly Wiring[] = []
  /** The ids of the outputs that the starter has been given. */
  #retried: readonly string[] = []

  /** Claims every line that it can, but leaves alone those of the outputs that are `held`. */
  async claimAtStart(outputs: readonly Wiring[], drivers: Drivers, held: readonly string[]): Promise<void> {
    this.#missing = outputs
    // A failure is ignored here, because `retryMissing` meets it again when alerts can report it.
    for (const output of outputs)
      if (!held.includes(output.id)) await this.#add(output, drivers).catch(() => {})
  }

  /** A line that has been missing since the start does not fail a reload. */
  override claim(outputs: readonly Wiring[], drivers: Drivers): Promise<void> {
    return this.#queue.run(() => {
      this.#present = outputs.filter(output => !this.#isMissing(output))
      return super.claim(this.#present, drivers)
    })
  }

  /** Has `starter` claim the missing lines of the profile that is now in force. */
  async retryMissing(outputs: readonly Wiring[], drivers: Drivers, starter: Starter): Promise<void> {
    const name = (id: string): string => `output:${id}`
    const wanted = outputs.filter(output => this.#isMissing(output))
    const ids = wanted.map(({ id }) => id)
    for (const id of this.#retried) if (!ids.includes(id)) starter.drop(name(id))
    this.#retried = ids
    for (const output of wanted) {
      await starter.start({
        name: name(output.id),
        loss: texts.notRun,
        severity: 'critical',
        start: () => this.#add(output, drivers),
      })
    }
  }

  /** Forgets the missing lines that a reloaded profile does not have. */
  keepOnly(outputs: readonly Wiring[]): void {
    this.#missing = outputs.filter(output => this.#isMissing(output))
  }

  #add(output: Wiring, drivers: Drivers): Promise<void> {
    return this.#queue.run(async () => {
      if (!this.#isMissing(output)) return
      await super.claim([...this.#present, output], drivers)
      this.#present = [...this.#present, output]
      this.#missing = this.#missing.filter(other => !sameWiring(other, output))
    })
  }

  #isMissing(output: Wiring): boolean {
    return this.#missing.some(other => sameWiring(other, output))
  }
}
