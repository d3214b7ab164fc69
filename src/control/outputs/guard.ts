import type { OutputConfig } from '../../base/profile/profile.ts'
import { digestOf } from '../../base/digest.ts'
import { formatDuration } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Subscribable } from '../../base/topic.ts'
import type { Store } from '../../base/store/store.ts'
import type { Action, Cause, Command, Lock, OutputState, Refusal } from '../action.ts'
import type { Driver } from '../../hardware/driver.ts'
import type { GuardedSwitches } from '../ports.ts'
import { GuardedOutput, type OutputServices } from './guarded-output.ts'
import { OutputRecords } from './output-records.ts'
import { sameWiring } from './lines.ts'
import { texts } from '../texts.ts'
import { deviceText, joined } from '../../base/texts.ts'

export interface GuardOptions extends Omit<OutputServices, 'records' | 'obstacle'> {
  readonly store: Store
  /** What the sensors say against a start: an unmet `requires`, or a stop rule. */
  readonly objection: (command: Command) => Refusal | undefined
}

/** The only way to a pin. Rules, people, peers and the model all pass the same limits here. */
export class Guard implements GuardedSwitches {
  readonly #services: OutputServices
  readonly #objection: GuardOptions['objection']
  #outputs = new Map<string, GuardedOutput>()
  #formerIds: ReadonlyMap<string, string> = new Map()
  #drivers: ReadonlyMap<string, Driver> = new Map()
  #stopped = false
  /** Outputs whose lines a reload is changing. */
  #rewiring: readonly GuardedOutput[] = []

  constructor({ store, objection, ...services }: GuardOptions) {
    const records = new OutputRecords(store, services.timeline)
    this.#objection = objection
    this.#services = { ...services, records, obstacle: (output, command) => this.#obstacle(output, command) }
  }

  get actions(): Subscribable<Action> {
    return this.#services.actionLog.events
  }

  /** The lines must already be claimed. */
  start(configs: readonly OutputConfig[], drivers: ReadonlyMap<string, Driver>): void {
    this.#adopt(configs, drivers)
    if (this.#services.records.whole || configs.length === 0) return
    for (const output of this.#outputs.values()) output.assumeTheWorst()
    const spent = configs.filter(
      ({ id, maxOnPerDay }) =>
        maxOnPerDay !== undefined && this.#services.records.unrecordedMs(id) >= maxOnPerDay,
    )
    const waiting = spent.length > 0 ? [texts.limitSpent({ outputs: spent.map(deviceText) })] : []
    this.#services.notices.announce({
      key: 'guard:no-record',
      severity: 'warning',
      message: joined([texts.noRecord, ...waiting]),
    })
  }

  /**
   * Readies the lines for a reloaded profile: removed ones go safe at once, and new ones are claimed when
   * `pinsFreed` has resolved. The result adopts the profile. If this throws, the old outputs stay.
   */
  async prepare(
    configs: readonly OutputConfig[],
    drivers: ReadonlyMap<string, Driver>,
    pinsFreed: Promise<unknown>,
  ): Promise<() => void> {
    const { lines } = this.#services
    const current = [...this.#outputs.values()]
    this.#rewiring = current.filter(output => !configs.some(config => sameWiring(config, output.config)))
    try {
      this.#rewiring.forEach(letGo)
      await pinsFreed
      await lines.claim(configs, drivers)
      return () => this.#adopt(configs, drivers)
    } catch (error) {
      const previous = current.map(output => output.config)
      await lines.claim(previous, this.#drivers).finally(() => (this.#rewiring = []))
      throw error
    }
  }

  stop(): void {
    this.#stopped = true
    for (const output of this.#outputs.values()) output.shutDown()
  }

  state(output: string): OutputState {
    return this.#find(output).state
  }

  awayMs(output: string): number | undefined {
    return this.#find(output).awayMs
  }

  /** Resolves once every start that was asked for so far has been made or refused. */
  settled(output: string): Promise<void> {
    return this.#find(output).settled()
  }

  wouldRefuse(command: Command): Refusal | undefined {
    return this.#find(command.output).wouldRefuse(command)
  }

  set(command: Command, cause: Cause): Promise<Action> {
    const output = this.#find(command.output)
    const level = output.config.dimmable ? command.level : undefined
    return output.set({ ...command, on: command.on && level !== 0, level: level || undefined }, cause)
  }

  block(output: string, { condition, unknown }: Refusal): void {
    this.#find(output).stop('BLOCKED', `it requires ${condition}`, { condition, unknown })
  }

  lock(output: string, lock: Lock): void {
    void this.#services.records.update(output, { lock })
    const reason = `it expects ${lock.condition} within ${formatDuration(lock.withinMs)}`
    this.#find(output).stop('LOCKED', reason, lock)
  }

  lockOf(output: string): Lock | undefined {
    return this.#services.records.get(output).lock
  }

  async unlock(output: string): Promise<void> {
    if (this.lockOf(output)) await this.#services.records.update(output, { lock: undefined })
  }

  formerId(output: string): string | undefined {
    return this.#formerIds.get(output)
  }

  #adopt(configs: readonly OutputConfig[], drivers: ReadonlyMap<string, Driver>): void {
    this.#formerIds = this.#services.records.followLines(
      new Map(configs.map(config => [config.id, lineOf(config, drivers)])),
    )
    // The list is replaced last, so that listeners to these actions still find the outputs that they know.
    const next = configs.map(config => this.#kept(config) ?? new GuardedOutput(config, this.#services))
    for (const output of next) {
      const other = this.#interlockedWith(output.config)
      if (other) output.stop('RELOAD', `the profile now interlocks it with ${other}`)
    }
    this.#outputs = new Map(next.map(output => [output.config.id, output]))
    this.#drivers = drivers
    this.#rewiring = []
  }

  #kept(config: OutputConfig): GuardedOutput | undefined {
    const output = this.#outputs.get(config.id)
    if (!output || this.#rewiring.includes(output)) return undefined
    output.configure(config)
    return output
  }

  #obstacle(config: OutputConfig, command?: Command): Refusal | undefined {
    const output = this.#outputs.get(config.id)
    // A command can still be queued on an output that a reload has since replaced.
    if (this.#stopped || output?.config !== config || this.#rewiring.includes(output))
      return { code: 'STOPPING' }
    const lock = this.lockOf(config.id)
    if (lock) return { code: 'LOCKED', ...lock }
    const objection = command && this.#objection(command)
    if (objection) return objection
    const blockedBy = this.#interlockedWith(config)
    return blockedBy === undefined ? undefined : { code: 'INTERLOCKED', blockedBy }
  }

  #interlockedWith(config: OutputConfig): string | undefined {
    return config.interlock.find(other => this.#outputs.get(other)?.state.on)
  }

  #find(id: string): GuardedOutput {
    const output = this.#outputs.get(id)
    if (output) return output
    throw new HerculesError('NOT_FOUND', texts.noOutput({ id, known: [...this.#outputs.keys()] }))
  }
}

/** Names the hardware behind an output, whatever the output is called and whichever driver has the pin. */
function lineOf({ driver, options }: OutputConfig, drivers: ReadonlyMap<string, Driver>): string {
  const claims = drivers.get(driver)?.claims?.(options) ?? []
  const names = claims.map(claim => (claim.type === 'gpio' ? `gpio ${claim.gpio}` : JSON.stringify(claim)))
  // The options of a user's driver can hold a password, so only their digest is stored.
  return names.join() || digestOf(driver, options)
}

function letGo(output: GuardedOutput): void {
  output.stop('RELOAD', 'the profile changed its wiring')
  if (output.awayMs === undefined) return
  throw new HerculesError('HARDWARE', texts.cannotRewire({ output: deviceText(output.config) }))
}
