import { Agent, type AgentOptions } from '../assistant/agent.ts'
import type { Abilities } from '../assistant/responder.ts'
import { Conversations } from '../assistant/conversations.ts'
import { LaterReplies } from '../assistant/later-replies.ts'
import { Replays } from '../assistant/replays.ts'
import { NONE_INSTALLED } from '../assistant/skills/installed.ts'
import type { ToolServices } from '../assistant/tools/services.ts'
import { Toolbox } from '../assistant/tools/toolbox.ts'
import { openToolsets } from '../assistant/toolsets/index.ts'
import { Voice } from '../assistant/wording/voice.ts'
import { replaying, Topic } from '../base/topic.ts'
import type { Action } from '../control/action.ts'
import type { AlertMessage, Sender } from '../control/alerts/couriers.ts'
import { ControlLoop } from '../control/control-loop.ts'
import type { EntityKind } from '../control/entities/entity.ts'
import type { Installation } from '../control/entities/installation.ts'
import { sensorKind } from '../control/entities/sensor.ts'
import { switchKind } from '../control/entities/switch/switch.ts'
import { OutputLines } from '../control/outputs/output-lines.ts'
import { openRecords, type Records } from '../control/records.ts'
import type { Hardware } from '../hardware/hardware.ts'
import type { Keeper } from '../hardware/keeper/keeper.ts'
import type { AgentHost, Loaded, Running } from './module.ts'
import { type NodeOptions, NodeRuntime } from './node.ts'
import { checkReloadable } from './profile.ts'
import { RunningModules } from './running-modules.ts'
import { schemasOf } from './schemas.ts'
import type { Profile } from './sections.ts'

/** This is far more actions than can happen between the first rule and the opening of the last module. */
const ACTIONS_REPLAYED = 100

export interface RuntimeOptions extends NodeOptions {
  /** The ids of outputs whose lines are left alone until a reload, because they may have been rewired. */
  readonly held?: readonly string[] | undefined
  readonly hardware: Hardware
  /** Only an agent on the system's clock can have a keeper. */
  readonly keeper?: Keeper | undefined
  /** Leaves out every part that reaches outside the process. */
  readonly isolated?: boolean
  /** Hears every action and alert, those of the start included. */
  readonly observe?: {
    readonly action: (action: Action) => void
    readonly alert: (alert: AlertMessage) => void
  }
}

/** A whole agent except its listeners. Hardware and clock are passed in, so tests run this same class. */
export class AgentRuntime extends NodeRuntime {
  readonly agent: Agent
  readonly presence: Agent
  readonly parts: AgentOptions
  readonly control: ControlLoop
  readonly modules: RunningModules<AgentHost>
  readonly #options: RuntimeOptions
  readonly #lines: OutputLines
  readonly #ownKinds: readonly EntityKind[]
  readonly #services: Omit<ToolServices, 'profile'> & Pick<AgentOptions, 'approvals'>

  /** Outputs go safe first, whatever state the database is in. Most modules wait for `modules.open`. */
  static async start(options: RuntimeOptions): Promise<AgentRuntime> {
    const { profile, drivers, modules } = options.loaded
    const { held = [] } = options
    const lines = new OutputLines(options.hardware.board, options.keeper)
    let records: Records | undefined
    let runtime: AgentRuntime | undefined
    try {
      await lines.claimAtStart(profile.outputs, drivers, held)
      records = await openRecords({ ...options, schemas: schemasOf('agent', modules) }, alerts => {
        alerts.configure(profile.alerts, senderOf(profile, options), profile)
        if (options.observe) alerts.events.subscribe(options.observe.alert)
      })
      options.keeper?.alertThrough(records.notices)
      runtime = new AgentRuntime(options, records, lines)
      if (options.observe) runtime.control.guard.actions.subscribe(options.observe.action)
      const wired = profile.outputs.filter(({ id }) => !held.includes(id))
      await lines.retryMissing(wired, drivers, runtime.starter)
      await runtime.modules.openEarly()
      await runtime.control.start(runtime.#withModuleRules(options.loaded))
      await records.store.flush()
      return runtime
    } catch (error) {
      await runtime?.starter.stop()
      await records?.store.abandon()
      lines.release()
      throw error
    }
  }

  private constructor(options: RuntimeOptions, records: Records, lines: OutputLines) {
    super('agent', senderOf(options.loaded.profile, options).id, options, records)
    const { access, approvals, audit } = this.host
    const control = new ControlLoop(records, options.hardware, lines)
    const [conversations, replays] = [new Conversations(records), new Replays(records)]
    this.#options = options
    this.#lines = lines
    this.control = control
    this.parts = {
      ...records,
      access,
      approvals,
      audit,
      conversations,
      replays,
      answered: new Topic(records.log),
      laterReplies: new LaterReplies({
        ...records,
        access,
        replyChannel: () => this.modules.running.find(part => part.replyChannel)?.replyChannel,
      }),
    }
    this.#services = {
      agentId: access.credentials.id,
      simulated: options.hardware.board.simulated,
      clock: records.clock,
      sensors: control.sensors,
      entities: control.entities,
      guard: control.guard,
      commands: control.rules.commands,
      actionLog: control.actionLog,
      history: () => records.store.flush().then(() => control.history),
      alerts: records.notices,
      approvals,
    }
    this.#ownKinds = [
      sensorKind(this.#services, control.simulation),
      switchKind({ ...this.#services, voiceOf: (profile, language) => new Voice(profile, language) }),
    ]
    this.agent = this.presence = new Agent(this.parts, this.#abilities([]))
    const parts = options.loaded.modules.flatMap(({ agent = [] }) => agent)
    this.modules = new RunningModules<AgentHost>(
      parts.filter(({ reachesOutside }) => !(options.isolated && reachesOutside)),
      {
        ...this.parts,
        ...this.host,
        control,
        eraseQuotes(text) {
          for (const quoting of [conversations, replays, approvals]) quoting.erase(text)
        },
        agent: this.agent,
        installation: this.installation,
        actions: replaying(control.guard.actions, ACTIONS_REPLAYED),
        announce: () => this.announce(),
        applyRules: () => control.configureRules(this.#withModuleRules(this.loaded).profile),
        loaded: () => this.loaded,
      },
    )
    this.modules.changes.subscribe(() => this.announce())
  }

  readonly installation = (): Installation => ({ ...this.#services, profile: this.profile })

  /** Takes a new profile, or throws and leaves the running one in force. */
  async configure(loaded: Loaded): Promise<void> {
    const { profile } = loaded
    checkReloadable(this.profile, loaded)
    let opened: Promise<void> | undefined
    await this.control.configure(this.#withModuleRules(loaded), () => {
      this.#lines.keepOnly(profile.outputs)
      this.model.configure(profile)
      this.loaded = loaded
      this.records.notices.configure(profile.alerts, senderOf(profile, this.#options), profile)
      this.access.rules.configure(profile.access)
      opened = this.modules.configure()
      this.announce()
    })
    await this.#lines.retryMissing(profile.outputs, loaded.drivers, this.starter)
    await opened
  }

  /** Makes the manifest anew, and tells the network that it has changed. */
  announce(): void {
    this.agent.configure(this.#abilities(this.modules.running))
    for (const part of this.modules.running) part.announce?.()
  }

  /** Outputs go safe at once, and their safe level is written again as the very last thing. */
  override async stop(): Promise<void> {
    try {
      await Promise.all([this.control.stop(), super.stop()])
    } finally {
      this.makeSafe()
      await this.#options.hardware.board.close()
    }
  }

  /** Makes outputs safe in a process that is about to die. It is synchronous and needs only the pins. */
  makeSafe(): void {
    this.#lines.release()
  }

  #withModuleRules({ profile, ...rest }: Loaded): Loaded {
    const added = this.modules.running.flatMap(part => Object.entries(part.rules?.(profile) ?? {}))
    return { ...rest, profile: { ...profile, rules: { ...Object.fromEntries(added), ...profile.rules } } }
  }

  #abilities(running: readonly Running[]): Abilities {
    const added = running.flatMap(part => part.entityKinds ?? [])
    this.control.entities.configure([...this.#ownKinds, ...added], this.profile)
    const services = { ...this.#services, profile: this.profile }
    const toolsets = openToolsets(
      services,
      running.flatMap(part => part.toolset?.() ?? []),
    )
    return {
      installation: services,
      toolsets,
      toolbox: new Toolbox(toolsets, {
        ...services,
        forModel: context => running.flatMap(part => part.modelTools?.(context) ?? []),
      }),
      installed: running.find(part => part.installed)?.installed ?? NONE_INSTALLED,
      advice: running.find(part => part.advice)?.advice ?? (async () => undefined),
      delegate: running.find(part => part.delegate)?.delegate,
      describe: manifest => running.reduce((all, part) => ({ ...all, ...part.describe?.(all) }), manifest),
      model: this.model.current,
    }
  }
}

function senderOf({ agent }: Profile, { secrets, hardware }: RuntimeOptions): Sender {
  const { id = `hercules-${secrets.identity.suffix}`, name, timezone, language } = agent
  return { id, name, timezone, language, simulated: hardware.board.simulated }
}
