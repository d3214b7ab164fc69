import { noReply, notDelivered } from '../../../base/protocol/delivery.ts'
import type { Caller } from '../../../access/caller.ts'
import { MAX_TIMEOUT_MS } from '../../../base/protocol/limits.ts'
import type { Frame } from '../protocol/link.ts'
import { parseJson } from '../../../base/protocol/validate.ts'
import { type Cancel, every } from '../../../base/clock.ts'
import { HerculesError, messageOf } from '../../../base/errors.ts'
import type { Uses } from '../../../base/services.ts'
import { decode, encode } from './frames.ts'
import { texts } from '../texts.ts'

/** This is under the 60 s after which proxies and mobile networks drop an idle connection. */
const HEARTBEAT_MS = 20_000
const DEAD_AFTER_MS = 50_000
const MAX_CALLS_UNDER_WAY = 32
/** Two machines' clocks drift apart by far less than this share. */
const DRIFT = 0.001

/** A connection that carries whole messages, in order. */
export interface Wire {
  send(data: Buffer): void
  listen(onData: (data: Buffer) => void, onClose: () => void): void
  close(): void
}

/** A wire to someone whose identity has been proved. */
export interface Connection {
  readonly id: string
  readonly wire: Wire
  /** Gives the other end's present permissions, and throws once it is no longer trusted. */
  readonly identify: () => Caller
}

export interface CallOptions {
  /** A call that has not reached the other end by then never runs there. */
  readonly timeoutMs: number
  /** How long to wait for the answer, where a model may need longer than `timeoutMs`. */
  readonly answerWithinMs?: number | undefined
}

/** `params` come from another machine: check them. A `HerculesError` reaches the caller with its code. */
export type LinkHandler = (params: unknown, from: LinkCaller) => unknown

export interface LinkCaller {
  /** The id is proved, never merely claimed. */
  readonly id: string
  /** The caller has the rights that this end's access rules give it. */
  readonly caller: Caller
  /** This is in monotonic time. */
  readonly deadline: number
}

interface CallChannelOptions extends Uses<'clock' | 'log'> {
  readonly handlers: ReadonlyMap<string, LinkHandler>
  /** Throws to refuse a call. */
  readonly admit: (caller: Caller, method: string) => void
  /** The other end has been heard, so calls can be made. */
  readonly onOpen: () => void
  readonly onClose: (why: string) => void
}

type Call = NonNullable<Frame['call']>
type Reply = NonNullable<Frame['reply']>

/**
 * Carries calls both ways over one connection. Each frame says how long its sender has had the link open,
 * so each end has a lower bound for the other's timer, and writes deadlines in terms of that timer.
 * However long a call then spends in a modem's buffer, it cannot run late.
 */
export class CallChannel {
  readonly id: string
  readonly #connection: Connection
  readonly #options: CallChannelOptions
  readonly #openedAt: number
  readonly #awaited = new Map<number, (outcome: Reply | Error) => void>()
  readonly #stopBeating: Cancel
  /** A lower bound on how far the other end's timer was ahead of this one's when it was last heard. */
  #lead = -Infinity
  #heardAt = 0
  #lastId = 0
  #underWay = 0
  #state: 'opening' | 'open' | 'closed' = 'opening'

  constructor(connection: Connection, options: CallChannelOptions) {
    this.id = connection.id
    this.#connection = connection
    this.#options = options
    this.#openedAt = options.clock.monotonic()
    this.#stopBeating = every(options.clock, HEARTBEAT_MS, () => this.#beat())
    connection.wire.listen(
      data => this.#receive(data),
      () => this.close('The connection was closed.'),
    )
    this.#send({})
  }

  get isOpen(): boolean {
    return this.#state === 'open'
  }

  /** Ms since the link was opened. */
  get age(): number {
    return this.#options.clock.monotonic() - this.#openedAt
  }

  /** Ms since the last frame came. */
  get silence(): number {
    return this.age - this.#heardAt
  }

  async call(method: string, params: unknown, options: CallOptions): Promise<unknown> {
    const { timeoutMs, answerWithinMs = timeoutMs } = options
    if (!this.checkTrust() || !this.isOpen) throw notDelivered(texts.linkDown({ id: this.id }))
    const id = ++this.#lastId
    const expires = Math.floor(this.age + this.#leadNow() + timeoutMs * (1 - DRIFT))
    this.#send({ call: { id, method, expires, params: JSON.stringify(params ?? null) } })
    const outcome = await new Promise<Reply | Error>(resolve => {
      const cancel = this.#options.clock.after(answerWithinMs, () =>
        resolve(noReply(texts.noAnswer({ id: this.id }))),
      )
      this.#awaited.set(id, result => {
        cancel()
        resolve(result)
      })
    })
    this.#awaited.delete(id)
    if (outcome instanceof Error) throw outcome
    if ('result' in outcome) return parseJson(outcome.result)
    throw new HerculesError(outcome.error.code.slice(0, 40), outcome.error.message.slice(0, 1000))
  }

  /** Closes the link if the other end is no longer trusted. */
  checkTrust(): Caller | undefined {
    try {
      return this.#connection.identify()
    } catch (error) {
      this.close(messageOf(error))
      return undefined
    }
  }

  close(why: string): void {
    if (this.#state === 'closed') return
    this.#state = 'closed'
    this.#stopBeating()
    this.#connection.wire.close()
    for (const settle of this.#awaited.values()) settle(noReply(texts.linkBroke({ id: this.id, why })))
    this.#options.onClose(why)
  }

  #leadNow(): number {
    return this.#lead - this.silence * DRIFT
  }

  #beat(): void {
    if (this.silence > DEAD_AFTER_MS) this.close('Nothing came over the link for a minute.')
    else if (this.checkTrust()) this.#send({})
  }

  #send(frame: Omit<Frame, 'sent'>): void {
    if (this.#state !== 'closed') this.#connection.wire.send(encode({ sent: Math.floor(this.age), ...frame }))
  }

  #receive(data: Buffer): void {
    const caller = this.#state !== 'closed' && this.checkTrust()
    if (!caller) return
    let frame: Frame
    try {
      frame = decode(data)
    } catch (error) {
      return this.close(`It sent something that cannot be read: ${messageOf(error)}`)
    }
    this.#lead = Math.max(this.#leadNow(), frame.sent - this.age)
    this.#heardAt = this.age
    if (this.#state === 'opening') {
      this.#state = 'open'
      this.#options.onOpen()
    }
    if (frame.reply) this.#awaited.get(frame.reply.id)?.(frame.reply)
    if (frame.call) void this.#answer(frame.call, caller)
  }

  async #answer(call: Call, caller: Caller): Promise<void> {
    const { id, method } = call
    this.#underWay++
    try {
      const result = JSON.stringify((await this.#run(call, caller)) ?? null)
      this.#send({ reply: { id, result } })
    } catch (error) {
      if (!(error instanceof HerculesError))
        this.#options.log.error('A call over the link failed', { method, error: messageOf(error) })
      const { code, message } =
        error instanceof HerculesError
          ? error
          : noReply('Something went wrong there. Its log has the details.')
      this.#send({ reply: { id, error: { code, message: message.slice(0, 1000) } } })
    } finally {
      this.#underWay--
    }
  }

  #run({ method, expires, params }: Call, caller: Caller): unknown {
    const { handlers, admit, clock } = this.#options
    const left = Math.min(expires - this.age, MAX_TIMEOUT_MS)
    if (left <= 0) throw notDelivered('It arrived too late, and was not run.')
    if (this.#underWay > MAX_CALLS_UNDER_WAY)
      throw new HerculesError('TOO_MANY', `${MAX_CALLS_UNDER_WAY} calls are under way. Wait for one to end.`)
    admit(caller, method)
    const handler = handlers.get(method)
    if (!handler) throw new HerculesError('NOT_FOUND', `There is no method "${method}". Update both ends.`)
    return handler(parseJson(params), { id: this.id, caller, deadline: clock.monotonic() + left })
  }
}
