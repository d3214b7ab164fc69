import { randomBytes } from 'node:crypto'
import { type Clock, every } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Subscribable } from '../../base/topic.ts'
import type { Credentials } from '../../access/identity/credentials.ts'
import { noReply, notDelivered } from '../../base/protocol/delivery.ts'
import { Cipher } from './cipher.ts'
import type { Packet, Wire } from './connection.ts'
import { Frames, type Message, type Signed } from './frames.ts'
import { Subjects } from './subjects.ts'

/** Hellos are repeated, as NATS drops messages in transit when a server or a subscriber goes away. */
const REPEAT_HELLO_MS = 1000

export type Listener = (heard: Signed, answer: (message: Message) => void) => void

export interface Question<Answer> {
  readonly subject: string
  readonly message: Message
  readonly signal: AbortSignal
  /** Anyone can answer, so answers are ignored until this returns a value for one. */
  readonly accept: (answer: Signed) => Answer | undefined
}

export function newToken(): string {
  return randomBytes(16).toString('hex')
}

/** Signed messages over a wire that is not trusted. */
export class Bus {
  readonly subjects: Subjects
  readonly cipher: Cipher
  readonly opened: Subscribable<void>
  readonly #wire: Wire
  readonly #clock: Clock
  readonly #frames: Frames
  readonly #inbox: string
  readonly #waiting = new Map<string, (packet: Packet) => void>()
  readonly #listeners = new Map<string, Listener[]>()

  constructor(wire: Wire, credentials: Credentials, prefix: string, clock: Clock) {
    this.subjects = new Subjects(prefix)
    this.cipher = new Cipher(credentials)
    this.opened = wire.opened
    this.#wire = wire
    this.#clock = clock
    this.#frames = new Frames(credentials)
    this.#inbox = `${this.subjects.inbox}${newToken()}.`
    wire.subscribe({
      subject: `${this.#inbox}*`,
      take: packet => this.#waiting.get(packet.subject)?.(packet),
    })
  }

  listen(subject: string, listener: Listener, queue?: string): void {
    const others = this.#listeners.get(subject)
    this.#listeners.set(subject, [...(others ?? []), listener])
    if (!others) this.#wire.subscribe({ subject, queue, take: packet => this.#deliver(subject, packet) })
  }

  tell(subject: string, message: Message, reply?: string): boolean {
    return this.#wire.publish({ subject, reply, data: this.#frames.write(message, { subject, reply }) })
  }

  /**
   * An answer is signed for a fresh subject, so it cannot be a replay. Fails with NOT_DELIVERED, NO_REPLY,
   * or BOUNCED if nobody seems to listen for a hello. A request's bounce is ignored, since it proves nothing.
   */
  ask<Answer>({ subject, message, signal, accept }: Question<Answer>): Promise<Answer> {
    const reply = this.#inbox + newToken()
    return new Promise((resolve, reject) => {
      if (signal.aborted) return reject(notDelivered('It was too late to send it.'))
      if (!this.tell(subject, message, reply)) return reject(notDelivered('No NATS server took it.'))
      const isHello = message.type === 'hello'
      const repeat = (): void => void this.tell(subject, message, reply)
      const stopRepeating = isHello ? every(this.#clock, REPEAT_HELLO_MS, repeat) : undefined
      const end = (outcome: Answer | HerculesError): void => {
        stopRepeating?.()
        this.#waiting.delete(reply)
        signal.removeEventListener('abort', giveUp)
        if (outcome instanceof HerculesError) reject(outcome)
        else resolve(outcome)
      }
      const giveUp = (): void => end(noReply('It did not answer in time.'))
      signal.addEventListener('abort', giveUp)
      this.#waiting.set(reply, packet => {
        if (packet.bounced && isHello)
          return end(new HerculesError('BOUNCED', 'It is not connected to NATS.'))
        const signed = this.#frames.read(packet.data, packet)
        const answer = signed && accept(signed)
        if (answer !== undefined) end(answer)
      })
    })
  }

  #deliver(subject: string, { reply, data }: Packet): void {
    const heard = this.#frames.read(data, { subject, reply })
    if (!heard) return
    const answer = (message: Message): void => {
      // Replies go only to inboxes, or anyone could make this agent publish anywhere with its credentials.
      if (reply?.startsWith(this.subjects.inbox)) this.tell(reply, message)
    }
    for (const listener of this.#listeners.get(subject) ?? []) listener(heard, answer)
  }
}
