import type { Installation } from '../../control/entities/installation.ts'
import type { Entities } from '../../control/entities/entities.ts'
import type { Entity } from '../../control/entities/entity.ts'
import type { BrokerMessage, Subscriptions } from '../../hardware/subscriptions.ts'
import type { Cancel } from '../../base/clock.ts'
import type { Uses } from '../../base/services.ts'
import { type CommandParts, runCommand, type Target } from './commands.ts'
import type { MqttConfig } from './config.ts'
import { BrokerConnection } from './connection.ts'
import { discoveryOf } from './discovery.ts'
import { Published } from './published.ts'
import type { Outgoing } from './send-queue.ts'
import { stateMessages } from './states.ts'
import { Topics } from './topics.ts'

/** Home Assistant's limit for a state. */
const MAX_STATE_LENGTH = 255
const STOP_PATIENCE_MS = 250
const WITHDRAW_PATIENCE_MS = 5000

export interface GatewayParts extends CommandParts, Uses<'store' | 'clock' | 'log'> {
  readonly entities: Entities
  readonly installation: () => Installation
  readonly subscriptions: Subscriptions
}

/** Mirrors entities on one broker, and passes its commands to the agent. */
export class MqttGateway {
  readonly #parts: GatewayParts
  readonly #topics: Topics
  readonly #connection: BrokerConnection
  readonly #published: Published
  readonly #listeners: Cancel[]
  /** The last payload of each topic. */
  readonly #said = new Map<string, string>()
  /** What Home Assistant shows beside the state, by entity. */
  readonly #attributes = new Map<string, object>()
  #commandListeners: Cancel[] = []
  #config: MqttConfig

  constructor(parts: GatewayParts, config: MqttConfig) {
    const topics = new Topics(config, parts.agent.id)
    this.#parts = parts
    this.#config = config
    this.#topics = topics
    this.#published = new Published(parts.store)
    this.#connection = new BrokerConnection({
      ...parts,
      config,
      topics,
      onOpen: missed => this.#publishAll(missed),
    })
    this.#listeners = [
      parts.entities.changes.subscribe(entity => this.#follow(entity)),
      parts.entities.replacements.subscribe(() => this.#takeEntities()),
      parts.subscriptions.subscribe(topics.birth, ({ payload, retained }) => {
        if (!retained && payload.toString() === 'online') this.#publishAll()
      }),
    ]
    this.#takeEntities()
  }

  connect(): void {
    this.#connection.open()
  }

  /** Applies new grants, which are published with the entities. Any other change needs a new gateway. */
  configure(config: MqttConfig): void {
    this.#config = config
  }

  /** Disconnects. The device stays in Home Assistant, marked as unavailable. */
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

  #takeEntities(): void {
    const { entities, subscriptions } = this.#parts
    const targets = entities.all
      .filter(({ kind }) => kind.commands)
      .flatMap(entity =>
        entity.properties
          .filter((it, index) => index === 0 || it.settable)
          .map(property => ({ entity, property })),
      )
    const before = this.#commandListeners
    this.#commandListeners = targets.map(target =>
      subscriptions.subscribe(this.#topics.commandOf(target.entity, target.property), message => {
        // An empty message only clears what the broker has retained.
        if (message.payload.length > 0) void this.#obey(target, message)
      }),
    )
    for (const cancel of before) cancel()
    this.#publishAll()
  }

  /** `missed` are sent after `online`, since Home Assistant ignores changes of an agent that is offline. */
  #publishAll(missed: readonly Outgoing[] = []): void {
    const { profile, simulated } = this.#parts.installation()
    const { status, refusal } = this.#topics
    const entities = this.#parts.entities.all
    const described = { agentId: this.#parts.agent.id, agent: profile.agent, simulated, entities }
    const discovery = discoveryOf({ ...described, config: this.#config })
    const current = this.#published.announce(this.#topics, discovery, message => this.#say(message))
    const states = entities.flatMap(entity => this.#messagesOf(entity))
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

  #follow(entity: Entity): void {
    const stateTopic = this.#topics.of(entity, 'state')
    const reading = entity.reading?.()
    const isFlag = entity.properties[0]?.type === 'flag'
    if (isFlag && reading?.status === 'ok' && reading.value === 1 && this.#said.get(stateTopic) !== 'ON')
      this.#attributes.set(entity.id, { last_on: new Date(reading.at).toISOString() })
    for (const message of this.#messagesOf(entity)) {
      const isNew = this.#said.get(message.topic) !== message.payload
      // A measured value is repeated even if it is the same, for readers that take silence for a fault.
      if (reading && message.topic === stateTopic) this.#say({ ...message, change: isFlag && isNew })
      else if (isNew) this.#say(message)
    }
  }

  async #obey(target: Target, message: BrokerMessage): Promise<void> {
    const { id } = target.entity
    const { language } = this.#parts.installation().profile.agent
    const refusal = await runCommand(target, message, this.#config, this.#parts, language)
    const at = new Date(this.#parts.clock.now()).toISOString()
    this.#attributes.set(id, refusal === undefined ? {} : { refusal, refused_at: at })
    if (this.#listeners.length === 0) return
    // The entity is looked up again in case of a reload. Resending its state resets the displayed switch.
    const entity = this.#parts.entities.all.find(it => it.id === id)
    if (entity) for (const state of this.#messagesOf(entity)) this.#say(state)
    if (refusal === undefined) return
    const payload = Array.from(`${id}: ${refusal}`).slice(0, MAX_STATE_LENGTH).join('')
    this.#say({ topic: this.#topics.refusal, payload })
  }

  #messagesOf(entity: Entity): Outgoing[] {
    const { simulated, profile } = this.#parts.installation()
    const attributes = { simulated, ...this.#attributes.get(entity.id) }
    return stateMessages(this.#topics, entity, attributes, profile.agent.language)
  }

  #say(message: Outgoing): void {
    this.#said.set(message.topic, message.payload)
    this.#connection.publish(message)
  }
}
