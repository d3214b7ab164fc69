import type { Action, Cause, Command, Refusal } from '../action.ts'
import type { Commanded, Control, GuardedSwitches, Manner } from '../ports.ts'
import { untimedRunOf } from '../../base/profile/outputs.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Uses } from '../../base/services.ts'
import { SavedValues } from '../rules/saved.ts'
import type { TurnQueue } from '../rules/turn-queue.ts'
import { isByRule } from './guard-requests.ts'
import { ManualControl, type Pause, type Silences } from './manual-control.ts'
import { chatterKey, pauseKey, restKey } from './state-alerts.ts'
import { refusalKey } from './wait-alerts.ts'
import { OutputArbiter } from './output-arbiter.ts'
import { isCauseOf, type Requester } from './requester.ts'
import { type Rest, Stops } from './stops.ts'
import { texts } from '../texts.ts'

interface ArbiterOptions extends Uses<'notices' | 'store' | 'timeline' | 'clock' | 'log'> {
  readonly switches: GuardedSwitches
  readonly turns: TurnQueue
  /** The stop rules that would end a run of this output, were it running now. */
  readonly stopsAgainst: (output: string) => string[]
  readonly restEnded: (rule: string) => void
}

/** Everything that wants an output asks here, and only what wins reaches the guard. */
export class Arbiter {
  readonly #options: ArbiterOptions
  readonly #outputs = new Map<string, OutputArbiter>()
  readonly #pauses: SavedValues<Pause>
  readonly #silences: SavedValues<Silences>
  readonly #rests: SavedValues<Rest>
  readonly #settled: Topic<string>
  readonly #unsettled = new Set<OutputArbiter>()
  /** How many moves by rules, each caused by the one before, led to the last wish for each output. */
  readonly #depths = new Map<string, number>()
  #depth: number | undefined
  #requesters: readonly Requester[] = []
  #stopped = false

  constructor(options: ArbiterOptions) {
    const { store, timeline, log } = options
    this.#options = options
    this.#pauses = new SavedValues(store, 'pause')
    this.#silences = new SavedValues(store, 'silence')
    this.#rests = new SavedValues(store, 'rest')
    this.#settled = new Topic(log)
    // If the stored timeline was lost, steady time starts again and a saved pause would last for months.
    if (!timeline.previous) for (const saved of this.#saved) saved.keepOnly(new Set())
  }

  /** The id of each output whose `control` may have changed. */
  get settled(): Subscribable<string> {
    return this.#settled
  }

  /** The keys of the alerts that it can raise. */
  get alertKeys(): string[] {
    return [...this.#outputs].flatMap(([id, { requesters }]) => [
      ...[pauseKey, restKey, chatterKey].map(key => key(id)),
      ...requesters.map(requester => refusalKey(requester.id, id)),
    ])
  }

  configure(configs: readonly OutputConfig[]): void {
    for (const [id, output] of this.#outputs) {
      if (configs.some(config => config.id === id && config.safe === output.config.safe)) continue
      output.stop()
      this.#outputs.delete(id)
      this.#unsettled.delete(output)
    }
    for (const config of configs) {
      const formerId = this.#options.switches.formerId(config.id)
      for (const saved of this.#saved) saved.rename(formerId, config.id)
      const output = this.#outputs.get(config.id) ?? this.#newOutput(config)
      output.config = config
      this.#outputs.set(config.id, output)
      this.#unsettled.add(output)
    }
    for (const saved of this.#saved) saved.keepOnly(this.#outputs)
  }

  /** `requesters` lists every rule, since a rule that switches nothing may alert for another's alarm. */
  serve(requesters: readonly Requester[]): void {
    this.#requesters = requesters
    for (const [id, output] of this.#outputs)
      output.requesters = requesters.filter(each => each.starts.includes(id))
  }

  output(id: string): OutputArbiter | undefined {
    return this.#outputs.get(id)
  }

  /** Carries out a command from anyone but a rule. */
  async command(given: Command, cause: Cause, { manual, force }: Manner): Promise<Commanded> {
    const output = this.#find(given.output)
    const starts = given.on !== output.config.safe
    const command: Command = {
      ...given,
      forMs: given.forMs ?? (starts ? untimedRunOf(output.config) : undefined),
      overrules: manual && force ? this.#options.stopsAgainst(given.output) : undefined,
    }
    return manual
      ? output.command(command, cause)
      : { action: await this.#options.switches.set(command, cause) }
  }

  resume(id: string): boolean {
    const output = this.#find(id)
    let wasKept = false
    this.#options.turns.take(() => (wasKept = output.resume()))
    return wasKept
  }

  control(id: string): Control {
    return this.#find(id).control
  }

  refusal(command: Command): Refusal | undefined {
    return this.#outputs.get(command.output)?.refusal(command)
  }

  alertAcknowledged(key: string): void {
    for (const alarm of this.#alarms()) alarm.silence(each => isCauseOf(each, key, this.#requesters))
  }

  /** A new alert is a new cause, so it lifts the silence of the rule that would sound the alarm for it. */
  alertRaised(key: string): void {
    for (const alarm of this.#alarms()) {
      const soundsItself = alarm.requesters.some(({ alertKeys }) => alertKeys.includes(key))
      if (!soundsItself) alarm.unsilence(each => isCauseOf(each, key, this.#requesters))
    }
  }

  observe(action: Action): void {
    for (const output of this.#outputs.values()) output.observe(action)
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
    if (this.#unsettled.size === 0 || this.#stopped) return
    for (const output of [...this.#unsettled].toSorted((a, b) => Number(a.wanted) - Number(b.wanted))) {
      this.#unsettled.delete(output)
      output.settle()
      this.#settled.publish(output.config.id)
    }
  }

  stop(): void {
    this.#stopped = true
    for (const output of this.#outputs.values()) output.stop()
  }

  get #saved(): Pick<SavedValues<unknown>, 'keepOnly' | 'rename'>[] {
    return [this.#pauses, this.#silences, this.#rests]
  }

  #alarms(): OutputArbiter[] {
    return [...this.#outputs.values()].filter(({ config }) => config.kind === 'alarm')
  }

  #find(id: string): OutputArbiter {
    const output = this.#outputs.get(id)
    if (!output)
      throw new HerculesError('NOT_FOUND', texts.noOutput({ id, known: [...this.#outputs.keys()] }))
    return output
  }

  #unsettle(output: OutputArbiter): void {
    // The answer to a person's command can come after a reload has removed the output.
    if (this.#outputs.get(output.config.id) !== output) return
    if (this.#depth !== undefined) this.#depths.set(output.config.id, this.#depth)
    this.#unsettled.add(output)
    this.#options.turns.finish()
  }

  #newOutput(config: OutputConfig): OutputArbiter {
    const { timeline } = this.#options
    const { id } = config
    const output: OutputArbiter = new OutputArbiter(config, {
      ...this.#options,
      manual: new ManualControl(this.#pauses.slot(id), this.#silences.slot(id), timeline),
      stops: new Stops(this.#rests.slot(id), timeline),
      isManual: other => this.#outputs.get(other)?.state === 'manual',
      hasAlert: rule => this.#requesters.some(each => each.id === rule && each.alertKeys.length > 0),
      unsettled: () => this.#unsettle(output),
    })
    return output
  }
}
