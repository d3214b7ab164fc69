import type { Arbiter } from '../arbiter/arbiter.ts'
import type { Stop } from '../arbiter/stops.ts'
import { asIfRunning, type Condition, type Values } from '../expressions/expression.ts'
import type { Names } from '../expressions/names.ts'
import { type RuleConfig, stoppedBy } from './rule-config.ts'
import type { Reason } from '../action.ts'

interface StoppingOptions {
  readonly id: string
  readonly config: RuleConfig
  readonly arbiter: Arbiter
  readonly reason: () => Reason
}

/** The part of a rule that keeps outputs safe. It lasts until the condition is known to be over, whatever fails. */
export class Stopping {
  readonly #options: StoppingOptions
  /** For each output that it stops, what a condition reads while that output runs. */
  #running = new Map<string, number>()
  #clears: Stop['clears']
  #begun: boolean
  /** What the arbiter has been told. */
  #told: 'stop' | 'awaited' | 'nothing' | undefined

  constructor(options: StoppingOptions, begun: boolean) {
    this.#options = options
    this.#begun = begun
  }

  get outputs(): string[] {
    return [...this.#running.keys()]
  }

  get begun(): boolean {
    return this.#begun
  }

  /** Whether the rule has stopped a run that went wrong, and no run has gone well since. */
  get resting(): boolean {
    const { id, arbiter } = this.#options
    return this.outputs.some(output => arbiter.output(output)?.restsFor(id))
  }

  bind(names: Names, when: Condition | undefined, until: Condition | undefined): void {
    const { config } = this.#options
    this.#running = new Map(stoppedBy(config, names).map(({ id, safe }) => [id, Number(!safe)]))
    const judgedAsItIs = [config.for ? when : undefined, until].flatMap(condition => condition?.terms ?? [])
    const clearsItself = judgedAsItIs.some(term => term.kind === 'output' && this.#running.has(term.output))
    const readsSensor = when?.terms.some(term => term.kind !== 'output')
    this.#clears = clearsItself ? { as: readsSensor ? 'fault' : 'timer', forMs: config.for ?? 0 } : undefined
    this.#told = undefined
  }

  asIfRunning(values: Values): Values {
    return asIfRunning(values, this.#running)
  }

  begin(): void {
    this.#begun = this.#running.size > 0
  }

  end(): void {
    this.#begun = false
    this.enforce()
  }

  /** Blocks starts until the rule's sensors have been read, since the first value may forbid them. */
  await(): void {
    this.#tell(this.#begun ? 'stop' : this.#clears ? 'nothing' : 'awaited')
  }

  enforce(): void {
    this.#tell(this.#begun ? 'stop' : 'nothing')
  }

  #tell(what: 'stop' | 'awaited' | 'nothing'): void {
    if (what === this.#told) return
    this.#told = what
    const { id: rule, arbiter, reason } = this.#options
    for (const output of this.outputs.flatMap(id => arbiter.output(id) ?? [])) {
      if (what === 'nothing') output.liftStop(rule)
      else output.addStop({ rule, reason, awaited: what === 'awaited' || undefined, clears: this.#clears })
    }
  }
}
