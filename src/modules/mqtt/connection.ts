import type { Subscriptions } from '../../hardware/subscriptions.ts'
import { Backoff } from '../../base/backoff.ts'
import { hostAndPort } from '../../base/protocol/address.ts'
import { type Cancel, within } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import type { MqttConfig } from './config.ts'
import { type Outgoing, SendQueue } from './send-queue.ts'
import { brokerAddress, BrokerSession } from './session.ts'
import type { Topics } from './topics.ts'

const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 5 * SECOND
/** Once a connection has lasted this long, the back-off is reset and old problems may be logged again. */
const HEALTHY_MS = 30 * SECOND
const CONNECTED = 'Connected to the MQTT broker'

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/protocol version/i, 'The broker must speak MQTT 5.'],
  [/refused: (not authorized|bad user)/i, 'Check user and password under mqtt.'],
  [/certificate/i, 'Check ca under mqtt, and that the url names the host as its certificate does.'],
  [/taken over/i, 'Another agent has the same agent.id.'],
]

export interface ConnectionOptions extends Uses<'clock' | 'log'> {
  readonly config: MqttConfig
  readonly topics: Topics
  readonly subscriptions: Subscriptions
  /** This is called to publish everything anew. `missed` are the changes that the broker never confirmed. */
  readonly onOpen: (missed: readonly Outgoing[]) => void
}

/** Stays connected for ever, and publishes one message at a time, so that a slow broker fills no buffer. */
export class BrokerConnection {
  readonly #options: ConnectionOptions
  readonly #queue = new SendQueue()
  /** What has been logged, so that an outage is not told again at every attempt. */
  readonly #told = new Set<string>()
  readonly #stopFollowing: Cancel
  #session: BrokerSession | undefined
  #open = false
  #closed = false
  #sending: Promise<void> | undefined
  readonly #backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS)
  #cancelTimer: Cancel = () => {}

  constructor(options: ConnectionOptions) {
    this.#options = options
    this.#stopFollowing = options.subscriptions.changes.subscribe(topic => this.#follow(topic))
  }

  /** This returns at once, since the agent works without its broker. */
  open(): void {
    void this.#connect()
      .catch((error: unknown) => error)
      .then(reason => this.#retry(reason))
  }

  publish(message: Outgoing): void {
    if (!this.#open && !message.change) return
    this.#queue.add(message)
    if (this.#open && this.#session) this.#sending ??= this.#send(this.#session)
  }

  /** Sends what is queued, for `patienceMs` at most. After that, MQTT's will marks the agent offline. */
  async close(patienceMs: number): Promise<void> {
    const session = this.#session
    this.#closed = true
    this.#cancelTimer()
    this.#stopFollowing()
    if (session && this.#open) {
      const left = Promise.resolve(this.#sending).then(() => session.leave())
      const gone = Promise.race([left, session.ended])
      await within(this.#options.clock, patienceMs, gone, 'The broker is slow.').catch(() => {})
    }
    session?.drop()
  }

  async #connect(): Promise<unknown> {
    this.#session = new BrokerSession({
      ...this.#options,
      onOpen: () => this.#opened(),
      onMessage: message => {
        if (!this.#closed) this.#options.subscriptions.deliver(message)
      },
    })
    return this.#session.ended
  }

  #opened(): void {
    const { subscriptions, clock, onOpen } = this.#options
    this.#open = true
    const told = this.#tell('info', CONNECTED)
    this.#cancelTimer = clock.after(HEALTHY_MS, () => {
      this.#backoff.reset()
      this.#told.clear()
      if (!told) this.#tell('info', CONNECTED)
      this.#told.delete(CONNECTED)
    })
    for (const topic of subscriptions.topics) this.#follow(topic)
    onOpen(this.#queue.takeChanges())
  }

  #retry(reason: unknown): void {
    this.#open = false
    this.#session = this.#sending = undefined
    this.#cancelTimer()
    if (this.#closed) return
    this.#tell('warn', 'The MQTT broker cannot be used, and will be tried again', reason)
    this.#cancelTimer = this.#options.clock.after(this.#backoff.next(), () => this.open())
  }

  async #send(session: BrokerSession): Promise<void> {
    for (let message = this.#queue.next; message; message = this.#queue.next) {
      const outcome = await session
        .publish(message.topic, message.payload)
        .catch((error: unknown) => ({ error }))
      if (session !== this.#session || (outcome && !isRefusal(outcome.error))) return
      // A message that the broker refuses is dropped, so that it does not hold up the rest.
      if (outcome)
        this.#tell('warn', 'The MQTT broker refuses messages. Check its access list', outcome.error)
      else message.onStored?.()
      this.#queue.remove(message)
    }
    this.#sending = undefined
  }

  #follow(topic: string): void {
    if (!this.#open || !this.#session) return
    const wanted = this.#options.subscriptions.topics.includes(topic)
    void (wanted ? this.#session.subscribe(topic) : this.#session.unsubscribe(topic)).catch(
      (error: unknown) => {
        if (isRefusal(error)) this.#tell('warn', `The MQTT broker refuses a subscription to ${topic}`, error)
      },
    )
  }

  /** Logs a message once. Returns false if it has been logged already. */
  #tell(level: 'info' | 'warn', message: string, cause?: unknown): boolean {
    const { config, log } = this.#options
    const problem = cause === undefined ? undefined : describe(cause)
    const key = message + (problem ?? '')
    if (this.#told.has(key)) return false
    this.#told.add(key)
    log[level](message, { broker: hostAndPort(brokerAddress(config)), problem })
    return true
  }
}

/** Whether the broker refused the request, as opposed to the connection breaking. */
function isRefusal(error: unknown): boolean {
  return error instanceof Error && /^(Publish|Subscribe) error|too large|maximum/i.test(error.message)
}

function describe(cause: unknown): string {
  const text = messageOf(cause).slice(0, 200)
  const advice = ADVICE.find(([pattern]) => pattern.test(text))?.[1]
  return advice ? `${text}. ${advice}` : text
}
