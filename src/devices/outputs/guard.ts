import type { OutputConfig } from '../../profile/profile.ts'
import { HerculesError } from '../../runtime/errors.ts'
import type { Subscribable } from '../../runtime/topic.ts'
import type { Store } from '../../store/store.ts'
import type { Action, Cause, Command, OutputState } from '../action.ts'
import type { Driver } from '../driver.ts'
import type { Switches } from '../ports.ts'
import { GuardedOutput, type OutputServices } from './guarded-output.ts'
import { Ledger } from './ledger.ts'
import type { Refusal } from './limits.ts'
import { sameWiring } from './lines.ts'

export interface GuardOptions extends Omit<OutputServices, 'ledger' | 'obstacle'> {
  readonly store: Store
}

/** The only way to a pin. Rules, people, peers and the model all pass the same limits here. */
export class Guard implements Switches {
  readonly #services: OutputServices
  readonly #store: Store
  #outputs = new Map<string, GuardedOutput>()
  #drivers: ReadonlyMap<string, Driver> = new Map()
  #stopped = false
  /** Outputs whose lines a reload is changing. */
  #rewiring: readonly GuardedOutput[] = []

  constructor({ store, ...services }: GuardOptions) {
    this.#store = store
    const ledger = new Ledger(store, services.timeline.steady())
    this.#services = { ...services, ledger, obstacle: output => this.#obstacle(output) }
  }

  get actions(): Subscribable<Action> {
    return this.#services.actionLog.events
  }

  /** The lines must already be claimed. */
  start(configs: readonly OutputConfig[], drivers: ReadonlyMap<string, Driver>): void {
    this.#adopt(configs, drivers)
    if (this.#store.wholeAtStart || configs.length === 0) return
    for (const output of this.#outputs.values()) output.restFromNow()
    this.#services.notices.announce({
      key: 'guard:no-record',
      severity: 'warning',
      message:
        'The record of how long outputs have run may be incomplete. Each waits out its rest before it switches, and daily limits count from what is known.',
    })
  }

  /** Takes a reloaded profile. If a new line cannot be claimed, it throws and the old outputs stay. */
  async configure(configs: readonly OutputConfig[], drivers: ReadonlyMap<string, Driver>): Promise<void> {
    const current = [...this.#outputs.values()]
    const previous = current.map(output => output.config)
    this.#rewiring = current.filter(output => !configs.some(config => sameWiring(config, output.config)))
    for (const output of this.#rewiring) output.stop('RELOAD', 'the profile changed its wiring')
    try {
      await this.#services.lines.claim(configs, drivers)
      this.#adopt(configs, drivers)
    } catch (error) {
      await this.#services.lines.claim(previous, this.#drivers)
      throw error
    } finally {
      this.#rewiring = []
    }
  }

  stop(): void {
    this.#stopped = true
    for (const output of this.#outputs.values()) output.stop('SHUTDOWN', 'the agent was stopped')
  }

  state(output: string): OutputState {
    return this.#find(output).state
  }

  awayMs(output: string): number | undefined {
    return this.#find(output).awayMs
  }

  wouldRefuse({ output, on }: Command): Refusal | undefined {
    return this.#find(output).wouldRefuse(on)
  }

  set(command: Command, cause: Cause): Promise<Action> {
    const output = this.#find(command.output)
    const level = output.config.dimmable ? command.level : undefined
    return output.set({ ...command, on: command.on && level !== 0, level: level || undefined }, cause)
  }

  #adopt(configs: readonly OutputConfig[], drivers: ReadonlyMap<string, Driver>): void {
    const before = this.#outputs
    this.#drivers = drivers
    this.#outputs = new Map()
    for (const config of configs) {
      const kept = before.get(config.id)
      const output =
        kept && sameWiring(kept.config, config) ? kept : new GuardedOutput(config, this.#services)
      output.configure(config)
      this.#outputs.set(config.id, output)
    }
    for (const output of this.#outputs.values()) {
      const other = this.#interlockedWith(output.config)
      if (other) output.stop('RELOAD', `the profile now interlocks it with ${other}`)
    }
  }

  #obstacle(config: OutputConfig): Refusal | undefined {
    if (this.#stopped || this.#rewiring.some(output => output.config === config)) return { code: 'STOPPING' }
    const blockedBy = this.#interlockedWith(config)
    return blockedBy === undefined ? undefined : { code: 'INTERLOCKED', blockedBy }
  }

  #interlockedWith(config: OutputConfig): string | undefined {
    return config.interlock.find(other => this.#outputs.get(other)?.state.on)
  }

  #find(id: string): GuardedOutput {
    const output = this.#outputs.get(id)
    if (output) return output
    const known = [...this.#outputs.keys()].join(', ') || 'none'
    throw new HerculesError('NOT_FOUND', `There is no output "${id}". The outputs are: ${known}.`)
  }
}
