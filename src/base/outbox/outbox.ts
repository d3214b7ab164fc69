import { randomUUID } from 'node:crypto'
import { retryWait } from '../backoff.ts'
import type { Cancel, Clock } from '../clock.ts'
import { MINUTE, SECOND } from '../duration.ts'
import { codeOf, messageOf, textOf } from '../errors.ts'
import type { Log } from '../log.ts'
import { REACH_WITHIN_MS } from '../outgoing.ts'
import type { Schema } from '../store/schema.ts'
import type { Store } from '../store/store.ts'
import type { Stamp, Timeline } from '../store/timeline.ts'
import { inEnglish, type Text, word } from '../messages.ts'
import { causes } from '../cause-texts.ts'

export const outboxSchema: Schema = {
  service: 'outbox',
  migrations: [
    `CREATE TABLE outbox (
       seq INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       destination TEXT NOT NULL,
       at INTEGER NOT NULL,
       era INTEGER,
       urgent INTEGER NOT NULL,
       body TEXT NOT NULL
     );
     CREATE TABLE outbox_losses (destination TEXT PRIMARY KEY, lost INTEGER NOT NULL);`,
  ],
}

export const MAX_WAITING = 1000
const FIRST_RETRY_MS = 5 * SECOND
const LONGEST_RETRY_MS = 2 * MINUTE

export interface Parcel extends Stamp {
  /** The id is the same on every attempt, so that a receiver can discard a repeat. */
  readonly id: string
  readonly destination: string
  /** An urgent parcel goes ahead of the others, is never held, and is dropped last. */
  readonly urgent: boolean
  readonly body: string
}

export interface Courier {
  /** Resolves once the receiver has it. An error with the code REJECTED drops the parcel; any other is retried. */
  send(parcel: Parcel, signal: AbortSignal): Promise<void>
  /** Whether parcels that are not urgent should wait for now. */
  holding?(): boolean
}

export interface QueueStatus {
  readonly destination: string
  readonly waiting: number
  readonly lost: number
  readonly error?: string | undefined
}

interface Queue {
  parcels: Parcel[]
  lost: number
  failures: number
  error?: Text | undefined
  courier?: Courier | undefined
  /** Ends the delivery or the wait that is under way. */
  interrupt?: Cancel | undefined
}

/** Messages that must arrive: stored, sent in order, and forgotten only once acknowledged. */
export class Outbox {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #clock: Clock
  readonly #log: Log
  /** The queues mirror the table in memory, so that an alert about a full disk still goes out. */
  readonly #queues = new Map<string, Queue>()

  constructor({ store, timeline, clock, log }: { store: Store; timeline: Timeline; clock: Clock; log: Log }) {
    this.#store = store
    this.#timeline = timeline
    this.#clock = clock
    this.#log = log
    const sql = 'SELECT id, destination, at, era, urgent, body FROM outbox ORDER BY seq'
    for (const row of store.all<Omit<Parcel, 'urgent'> & { urgent: number }>(sql)) {
      this.#queue(row.destination).parcels.push({ ...row, urgent: row.urgent === 1 })
    }
    for (const { destination, lost } of store.all<QueueStatus>('SELECT * FROM outbox_losses')) {
      this.#queue(destination).lost = lost
    }
    timeline.keepCorrect('outbox')
    timeline.corrections.subscribe(({ era, offsetMs }) => {
      for (const queue of this.#queues.values()) {
        queue.parcels = queue.parcels.map(it => (it.era === era ? corrected(it, offsetMs) : it))
      }
    })
    store.afterReopening(() => {
      for (const { parcels } of this.#queues.values()) parcels.forEach(parcel => this.#insert(parcel))
    })
  }

  /** Sets a destination's courier. With none, its parcels wait until it has one again. */
  route(destination: string, courier: Courier | undefined): void {
    const queue = this.#queue(destination)
    queue.interrupt?.()
    Object.assign(queue, { courier, failures: 0, error: undefined, interrupt: undefined })
    this.#deliverNext(queue)
  }

  /** Queues a parcel, in one transaction with the turn's other writes. `leastNeeded` picks one to drop. */
  add(message: Omit<Parcel, 'id'>, leastNeeded?: (parcels: readonly Parcel[]) => Parcel | undefined): void {
    const parcel = { ...message, id: randomUUID() }
    const queue = this.#queue(parcel.destination)
    queue.parcels.push(parcel)
    void this.#store.keep(() => this.#insert(parcel))
    if (queue.parcels.length > MAX_WAITING) {
      this.#lose(
        queue,
        leastNeeded?.(queue.parcels) ?? queue.parcels.find(it => !it.urgent) ?? queue.parcels[0] ?? parcel,
        'too many were waiting',
      )
    }
    this.#deliverNext(queue)
  }

  /** Takes back a parcel that a newer one makes needless. */
  withdraw(parcel: Parcel): void {
    this.#remove(this.#queue(parcel.destination), parcel)
  }

  /** Tries again to send the parcels that were held. */
  resume(): void {
    for (const queue of this.#queues.values()) this.#deliverNext(queue)
  }

  waiting(destination: string): readonly Parcel[] {
    return this.#queue(destination).parcels
  }

  status(language = 'en'): QueueStatus[] {
    return [...this.#queues]
      .filter(([, queue]) => queue.courier || queue.parcels.length > 0 || queue.lost > 0)
      .map(([destination, { parcels, lost, error }]) => {
        return { destination, waiting: parcels.length, lost, error: error && word(error, language) }
      })
  }

  stop(): void {
    for (const destination of this.#queues.keys()) this.route(destination, undefined)
  }

  #deliverNext(queue: Queue): void {
    const { courier, parcels } = queue
    if (!courier || queue.interrupt || parcels.length === 0) return
    const parcel = parcels.find(it => it.urgent) ?? (courier.holding?.() ? undefined : parcels[0])
    if (parcel) void this.#deliver(queue, courier, parcel)
  }

  async #deliver(queue: Queue, courier: Courier, parcel: Parcel): Promise<void> {
    const attempt = new AbortController()
    const cancelTimeout = this.#clock.after(REACH_WITHIN_MS, () => attempt.abort())
    const interrupt = (): void => {
      cancelTimeout()
      attempt.abort()
    }
    queue.interrupt = interrupt
    // The call is wrapped in a promise, so that a courier that throws at once counts as a failed attempt.
    const send = async (): Promise<void> =>
      courier.send(corrected(parcel, this.#timeline.offsetOf(parcel.era)), attempt.signal)
    const failure = await send().then(
      () => undefined,
      (error: unknown) => ({ error }),
    )
    cancelTimeout()
    if (!failure) this.#remove(queue, parcel)
    if (queue.interrupt !== interrupt) return
    queue.interrupt = undefined
    if (failure && codeOf(failure.error) !== 'REJECTED')
      return this.#retryLater(queue, parcel, attempt.signal.aborted ? causes.noAnswer : textOf(failure.error))
    if (failure) this.#lose(queue, parcel, messageOf(failure.error))
    Object.assign(queue, { failures: 0, error: undefined })
    this.#deliverNext(queue)
  }

  #retryLater(queue: Queue, parcel: Parcel, cause: Text): void {
    const error = inEnglish(cause)
    if (queue.failures === 0) this.#log.warn('A message waits to be sent', { to: parcel.destination, error })
    queue.error = cause
    const wait = retryWait(queue.failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS)
    queue.interrupt = this.#clock.after(wait, () => {
      queue.interrupt = undefined
      this.#deliverNext(queue)
    })
  }

  #lose(queue: Queue, parcel: Parcel, why: string): void {
    this.#remove(queue, parcel)
    const lost = ++queue.lost
    this.#log.warn('A message was dropped', { to: parcel.destination, why })
    const sql = 'INSERT OR REPLACE INTO outbox_losses VALUES (?, ?)'
    void this.#store.keep(() => this.#store.run(sql, parcel.destination, lost))
  }

  #insert(parcel: Parcel): void {
    const sql = 'INSERT OR IGNORE INTO outbox VALUES (NULL, :id, :destination, :at, :era, :urgent, :body)'
    this.#store.run(sql, { ...parcel, urgent: Number(parcel.urgent) })
  }

  #remove(queue: Queue, { id }: Parcel): void {
    queue.parcels = queue.parcels.filter(parcel => parcel.id !== id)
    void this.#store.keep(() => this.#store.run('DELETE FROM outbox WHERE id = ?', id))
  }

  #queue(destination: string): Queue {
    const queue = this.#queues.get(destination) ?? { parcels: [], lost: 0, failures: 0 }
    this.#queues.set(destination, queue)
    return queue
  }
}

function corrected(parcel: Parcel, offsetMs: number | undefined): Parcel {
  return offsetMs === undefined ? parcel : { ...parcel, at: parcel.at + offsetMs, era: null }
}
