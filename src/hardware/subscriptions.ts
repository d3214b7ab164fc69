import type { Cancel } from '../base/clock.ts'
import type { Log } from '../base/log.ts'
import { type Subscribable, Topic } from '../base/topic.ts'

export interface BrokerMessage {
  readonly topic: string
  readonly payload: Buffer
  /** The broker had stored the message, so it can be of any age. */
  readonly retained: boolean
  /** The longest that the message can have been on its way from the broker, in ms. */
  readonly delay: number
}

/** Who listens to which MQTT topics. It outlives any connection, and is silent without one. */
export class Subscriptions {
  readonly #counts = new Map<string, number>()
  readonly #messages: Topic<BrokerMessage>
  readonly #changes: Topic<string>

  constructor(log: Log) {
    this.#messages = new Topic(log)
    this.#changes = new Topic(log)
  }

  get topics(): string[] {
    return [...this.#counts.keys()]
  }

  /** Gives each topic that has lost its last listener, or gained one, who needs the retained message. */
  get changes(): Subscribable<string> {
    return this.#changes
  }

  /** `topic` has no wildcards. */
  subscribe(topic: string, listener: (message: BrokerMessage) => void): Cancel {
    const cancel = this.#messages.subscribe(message => {
      if (message.topic === topic) listener(message)
    })
    this.#counts.set(topic, (this.#counts.get(topic) ?? 0) + 1)
    this.#changes.publish(topic)
    return () => {
      cancel()
      const left = (this.#counts.get(topic) ?? 0) - 1
      if (left > 0) return void this.#counts.set(topic, left)
      this.#counts.delete(topic)
      this.#changes.publish(topic)
    }
  }

  deliver(message: BrokerMessage): void {
    this.#messages.publish(message)
  }
}
