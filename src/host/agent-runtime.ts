import { isDeepStrictEqual } from 'node:util'
import { type Abilities, Agent, type AgentOptions } from '../assistant/agent.ts'
import { askAgent } from '../modules/mesh/forwarding/ask-agent.ts'
import type { AlertMessage, Sender } from '../control/alerts/couriers.ts'
import type { Keeper } from '../hardware/keeper/keeper.ts'
import type { Action } from '../control/action.ts'
import { Facts } from '../modules/memory/facts.ts'
import type { Environment } from '../base/profile/environment.ts'
import type { Clock } from '../base/clock.ts'
import { HerculesError } from '../base/errors.ts'
import type { Log } from '../base/log.ts'
import type { Sync } from '../base/store/connection.ts'
import type { ToolServices } from '../assistant/tools/services.ts'
import { Toolbox } from '../assistant/tools/toolbox.ts'
import { agentParts } from './agent-parts.ts'
import type { Feature } from './feature.ts'
import { FeatureSet } from './feature-set.ts'
import { type AgentFeatures, agentFeatures } from './agent-features.ts'
import type { Hardware } from '../hardware/hardware.ts'
import { ControlLoop } from '../control/control-loop.ts'
import { ModelPart } from '../assistant/models/configured-model.ts'
import { OutputLines } from '../control/outputs/output-lines.ts'
import type { Loaded, Profile } from './profile.ts'
import { openRecords, type Records } from '../control/records.ts'
import { agentSchemas } from './schemas.ts'
import { ownSecretsIn, type Secrets } from '../access/secrets.ts'
import { Starter } from './starter.ts'

export interface RuntimeOptions {
  readonly loaded: Loaded
  /** The ids of outputs whose lines are left alone until a reload, because they may have been rewired. */
  readonly held?: readonly string[] | undefined
  readonly hardware: Hardware
  /** Only an agent on the system's clock can have one. */
  readonly keeper?: Keeper | undefined
  readonly secrets: Secrets
  /** With no folder, nothing is kept. */
  readonly folder?: string | undefined
  readonly clock: Clock
  readonly log: Log
  readonly env: Environment
  readonly sync?: Sync | undefined
  /** Hears every action and alert, those of the start included. */
  readonly observe?: {
    readonly action: (action: Action) => void
    readonly alert: (alert: AlertMessage) => void
  }
}

/** A whole agent but for its ways in. The world is passed in, so tests run this same one. */
export class AgentRuntime {
  readonly agent: Agent
  readonly parts: AgentOptions
  readonly records: Records
  readonly control: ControlLoop
  readonly starter: Starter
  readonly featureSet: FeatureSet
  readonly #options: RuntimeOptions
  readonly #lines: OutputLines
  readonly #model: ModelPart
  readonly #services: Omit<ToolServices, 'profile'>
  readonly #features: AgentFeatures
  #loaded: Loaded

  /** The safe levels come first: before the database, and whatever state that is in. */
  static async start(options: RuntimeOptions): Promise<AgentRuntime> {
    const { profile, drivers } = options.loaded
    const { held = [] } = options
    const lines = new OutputLines(options.hardware.board, options.keeper)
    let records: Records | undefined
    let starter: Starter | undefined
    try {
      await lines.claimAtStart(profile.outputs, drivers, held)
      records = await openRecords({ ...options, schemas: agentSchemas }, alerts => {
        alerts.configure(profile.alerts, senderOf(profile, options))
        if (options.observe) alerts.events.subscribe(options.observe.alert)
      })
      options.keeper?.alertThrough(records.notices)
      const runtime = new AgentRuntime(options, records, lines)
      starter = runtime.starter
      if (options.observe) runtime.control.guard.actions.subscribe(options.observe.action)
      const wired = profile.outputs.filter(({ id }) => !held.includes(id))
      await lines.retryMissing(wired, drivers, starter)
      await runtime.control.start(runtime.#withFeatureRules(options.loaded))
      await records.store.flush()
      return runtime
    } catch (error) {
      await starter?.stop()
      await records?.store.abandon()
      lines.release()
      throw error
    }
  }

  private constructor(options: RuntimeOptions, records: Records, lines: OutputLines) {
    const { profile } = options.loaded
    const { store } = records
    const control = new ControlLoop(records, options.hardware, lines)
    this.#options = options
    this.#lines = lines
    this.#loaded = options.loaded
    this.records = records
    this.control = control
    this.parts = agentParts(senderOf(profile, options).id, profile, options.secrets, records)
    this.starter = new Starter(records)
    this.#model = new ModelPart(records, options.env, this.starter)
    this.#model.configure(profile)
    this.#services = {
      agentId: this.parts.mesh.credentials.id,
      simulated: options.hardware.board.simulated,
      clock: records.clock,
      sensors: control.sensors,
      guard: control.guard,
      commands: control.rules.commands,
      actionLog: control.actionLog,
      history: () => store.flush().then(() => control.history),
      facts: new Facts(records, [this.parts.conversations, this.parts.replays, this.parts.approvals]),
      alerts: records.notices,
      approvals: this.parts.approvals,
    }
    this.#features = agentFeatures({
      ...this.parts,
      records,
      starter: this.starter,
      control,
      facts: this.#services.facts,
      folder: options.folder,
      isOwnSecret: ownSecretsIn(options),
      profile: () => this.profile,
      model: () => this.#model.current,
      agent: () => this.agent,
      announce: () => this.announce(),
      applyRules: () => control.configureRules(this.#withFeatureRules(this.#loaded).profile),
      loaded: () => this.#loaded,
    })
    this.featureSet = new FeatureSet(this.#features.byName, this.starter, records.log)
    this.agent = new Agent(this.parts, this.#abilities())
  }

  get features(): readonly Feature[] {
    return this.featureSet.all
  }

  get profile(): Profile {
    return this.#loaded.profile
  }

  /** Takes a new profile, or throws and leaves the running one in force. */
  async configure(loaded: Loaded): Promise<void> {
    const { profile } = loaded
    const before = this.profile
    const fixed = ({ agent, board, mesh, hub }: Profile): unknown => [
      agent.id,
      agent.batteryClock,
      board,
      mesh.mdns,
      mesh.grpc,
      mesh.nats,
      mesh.group,
      hub.url,
      hub.apiKey,
    ]
    if (!isDeepStrictEqual(fixed(profile), fixed(before))) {
      throw new HerculesError(
        'NEEDS_RESTART',
        'agent.id, agent.batteryClock, board, hub.url, hub.apiKey, and mdns, grpc, nats and group under mesh change only with a restart.',
      )
    }
    await this.control.configure(this.#withFeatureRules(loaded), () => {
      this.#lines.keepOnly(profile.outputs)
      this.#model.configure(profile)
      this.#loaded = loaded
      this.records.notices.configure(profile.alerts, senderOf(profile, this.#options))
      this.parts.mesh.configure(profile)
      this.featureSet.configure(profile)
      this.announce()
    })
    await this.#lines.retryMissing(profile.outputs, loaded.drivers, this.starter)
  }

  /** Makes the manifest anew, and tells the network that it has changed. */
  announce(): void {
    this.agent.configure(this.#abilities())
    this.parts.mesh.advertise(this.agent.ping.rev)
  }

  /** Outputs go safe at once, and their safe level is written again as the very last thing. */
  async stop(): Promise<void> {
    const { store, timeline, outbox, notices } = this.records
    try {
      const sensorsClosed = this.control.stop()
      await this.starter.stop()
      this.#model.close()
      await this.featureSet.stop()
      notices.stop()
      outbox.stop()
      timeline.stop()
      await Promise.all([sensorsClosed, this.parts.mesh.leave(), store.close()])
    } finally {
      this.makeSafe()
      await this.#options.hardware.board.close()
    }
  }

  /** For a process that is about to die: synchronous, and needing nothing but the pins. */
  makeSafe(): void {
    this.#lines.release()
  }

  #withFeatureRules({ profile, ...rest }: Loaded): Loaded {
    const added = this.features.flatMap(feature => Object.entries(feature.rules?.(profile) ?? {}))
    return { ...rest, profile: { ...profile, rules: { ...Object.fromEntries(added), ...profile.rules } } }
  }

  #abilities(): Abilities {
    const services = { ...this.#services, profile: this.profile }
    return {
      toolbox: new Toolbox(services, context => [
        ...askAgent(this.parts.neighbours, context),
        ...this.features.flatMap(feature => feature.modelTools?.(context) ?? []),
      ]),
      installed: this.#features.installed,
      advice: context => this.#features.garden.advice(context),
      model: this.#model.current,
    }
  }
}

function senderOf({ agent }: Profile, { secrets, hardware }: RuntimeOptions): Sender {
  const { id = `hercules-${secrets.identity.suffix}`, name, timezone } = agent
  return { id, name, timezone, simulated: hardware.board.simulated }
}
