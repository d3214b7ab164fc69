import type { Installation } from '../../assistant/tools/views.ts'
import type { Readings, Switches } from '../../control/ports.ts'
import type { ReadingEvent } from '../../control/reading.ts'
import type { BrokerMessage, Subscriptions } from '../../hardware/subscriptions.ts'
import type { BaseProfile, ChannelConfig } from '../../base/profile/profile.ts'
import type { Cancel, Clock } from '../../base/clock.ts'
import type { Log } from '../../base/log.ts'
import type { Store } from '../../base/store/store.ts'
import { type CommandParts, runCommand, type Target } from './commands.ts'
import type { MqttConfig } from './config.ts'
import { Connection } from './connection.ts'
import { discoveryOf } from './discovery.ts'
import { Published } from './published.ts'
import { restraintsOf } from './restraints.ts'
import type { Outgoing } from './send-queue.ts'
import { channelMessages, outputMessages } from './states.ts'
import { Topics } from './topics.ts'

/** Home Assistant's limit for a state. */
const MAX_STATE_LENGTH = 255
const STOP_PATIENCE_MS = 250
const WITHDRAW_PATIENCE_MS = 5000

export interface GatewayParts extends CommandParts {
  readonly installation: () => Installation
  readonly sensors: Readings
  readonly guard: Switches
  readonly subscriptions: Subscriptions
  readonly store: Store
  readonly clock: Clock
  readonly log: Log
}

/** Mirrors channels and outputs on one broker, and passes its commands to the agent. */
export class MqttGateway {
  readonly #parts: GatewayParts
  readonly #topics: Topics
  readonly #connection: Connection
  readonly #published: Published
  readonly #listeners: Cancel[]
  /** The last payload of each topic. */
  readonly #said = new Map<string, string>()
  /** What Home Assistant shows beside the state, by channel or output. */
  readonly #attributes = new Map<string, object>()
  #commandListeners: Cancel[] = []
  #profile: BaseProfile
  #config: MqttConfig

  constructor(parts: GatewayParts, profile: BaseProfile, config: MqttConfig) {
    const topics = new Topics(config, parts.agent.id)
    this.#parts = parts
    this.#profile = profile
    this.#config = config
    this.#topics = topics
    this.#published = new Published(parts.store)
    this.#connection = new Connection({
      ...parts,
      config,
      topics,
      onOpen: missed => this.#publishAll(missed),
    })
    this.#listeners = [
      parts.sensors.events.subscribe(event => this.#follow(event)),
      parts.guard.actions.subscribe(({ output }) => this.#publishOutput(output)),
      parts.installation().commands.changes.subscribe(output => this.#publishOutput(output, 'changes')),
      parts.subscriptions.subscribe(topics.birth, ({ payload, retained }) => {
        if (!retained && payload.toString() === 'online') this.#publishAll()
      }),
    ]
    this.configure(profile, config)
  }

  connect(): void {
    this.#connection.open()
  }

  /** For new devices or grants. Any other change to `config` needs a new gateway. */
  configure(profile: BaseProfile, config: MqttConfig): void {
    this.#profile = profile
    this.#config = config
    const before = this.#commandListeners
    this.#commandListeners = profile.outputs.flatMap(({ id: output }) =>
      (['set', 'level/set'] as const).map(leaf =>
        this.#parts.subscriptions.subscribe(this.#topics.of(output, leaf), message => {
          // An empty message only clears what the broker has retained.
          if (message.payload.length > 0) void this.#obey({ output, leaf }, message)
        }),
      ),
    )
    for (const cancel of before) cancel()
    this.#publishAll()
  }

  /** The device stays in Home Assistant, as unavailable. */
  close(): Promise<void> {
    this.#stopListening()
    this.#say({ topic: this.#topics.status, payload: 'offline' })
    return this.#connection.close(STOP_PATIENCE_MS)
  }

  /** Closes, and takes the device out of Home Assistant. */
  withdraw(): Promise<void> {
    this.#stopListening()
    this.#published.withdraw(message => this.#say(message))
    return this.#connection.close(WITHDRAW_PATIENCE_MS)
  }

  #stopListening(): void {
    for (const cancel of [...this.#listeners.splice(0), ...this.#commandListeners.splice(0)]) cancel()
  }

  get #channels(): ChannelConfig[] {
    return this.#profile.sensors.flatMap(({ channels }) => channels)
  }

  /** Home Assistant sees no change of an agent that is offline, so `missed` come after the word that it is not. */
  #publishAll(missed: readonly Outgoing[] = []): void {
    const { agent, sensors } = this.#parts
    const { status, refusal } = this.#topics
    const { simulated } = this.#parts.installation()
    const discovery = discoveryOf({
      agentId: agent.id,
      simulated,
      profile: this.#profile,
      config: this.#config,
    })
    const current = this.#published.announce(this.#topics, discovery, message => this.#say(message))
    const states = [
      ...this.#channels.flatMap(channel =>
        channelMessages(this.#topics, channel, sensors.reading(channel.id), this.#attributesOf(channel.id)),
      ),
      ...this.#profile.outputs.flatMap(({ id }) => this.#outputMessages(id)),
    ]
    if (current.has(refusal)) states.push({ topic: refusal, payload: this.#said.get(refusal) ?? 'none' })
    const changes = missed.filter(change => current.has(change.topic))
    const hasChanged = (state: Outgoing): boolean => changes.some(change => change.topic === state.topic)
    const messages = [
      ...states.filter(state => !hasChanged(state)),
      { topic: status, payload: 'online' },
      ...changes,
      ...states.filter(hasChanged),
    ]
    for (const message of messages) this.#say(message)
  }

  #follow({ channel: id, reading }: ReadingEvent): void {
    const channel = this.#channels.find(candidate => candidate.id === id)
    if (!channel) return
    const stateTopic = this.#topics.of(id, 'state')
    if (
      channel.binary &&
      reading.status === 'ok' &&
      reading.value === 1 &&
      this.#said.get(stateTopic) !== 'ON'
    )
      this.#attributes.set(id, { last_on: new Date(reading.at).toISOString() })
    for (const message of channelMessages(this.#topics, channel, reading, this.#attributesOf(id))) {
      const isNew = this.#said.get(message.topic) !== message.payload
      // A value is repeated even if it is the same, for readers that take silence for a fault.
      if (message.topic === stateTopic) this.#say({ ...message, change: channel.binary && isNew })
      else if (isNew) this.#say(message)
    }
  }

  async #obey(target: Target, message: BrokerMessage): Promise<void> {
    const { output } = target
    const refusal = await runCommand(target, message, this.#config, this.#parts)
    const at = new Date(this.#parts.clock.now()).toISOString()
    this.#attributes.set(output, refusal === undefined ? {} : { refusal, refused_at: at })
    if (this.#listeners.length === 0) return
    // Said again though it has not moved, which puts the switch back.
    this.#publishOutput(output)
    if (refusal === undefined) return
    const payload = Array.from(`${output}: ${refusal}`).slice(0, MAX_STATE_LENGTH).join('')
    this.#say({ topic: this.#topics.refusal, payload })
  }

  #publishOutput(id: string, what: 'all' | 'changes' = 'all'): void {
    if (!this.#profile.outputs.some(output => output.id === id)) return
    for (const message of this.#outputMessages(id))
      if (what === 'all' || this.#said.get(message.topic) !== message.payload) this.#say(message)
  }

  #outputMessages(id: string): Outgoing[] {
    const attributes = { ...this.#attributesOf(id), ...restraintsOf(this.#parts.installation(), id) }
    return outputMessages(this.#topics, id, this.#parts.guard.state(id), attributes)
  }

  #attributesOf(id: string): object {
    return { simulated: this.#parts.installation().simulated, ...this.#attributes.get(id) }
  }

  #say(message: Outgoing): void {
    this.#said.set(message.topic, message.payload)
    this.#connection.publish(message)
  }
}
