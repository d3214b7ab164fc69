import { Backoff } from './backoff.ts'
import type { Cancel, Clock } from './clock.ts'
import { MINUTE, SECOND } from './duration.ts'
import { textOf } from './errors.ts'
import type { Notice, Notices, Severity } from './notices.ts'
import { inEnglish, type Message } from './messages.ts'
import { joined } from './texts.ts'

/** The key of a part's alert is this, followed by the part's name. */
const PART_TROUBLE = 'part:'
export const PROFILE_TROUBLE = 'profile:invalid'
const FIRST_RETRY_MS = 2 * SECOND
const LONGEST_RETRY_MS = MINUTE

/** Anything that the guard, the rules, the log and the alerts can run without. */
export interface Part {
  readonly name: string
  /** A sentence on what the owner goes without. In the alert, the error's cause and fix follow it. */
  readonly loss: Message
  readonly severity?: Severity
  /** It is called again for as long as it throws. */
  start(): unknown
}

interface Alerts extends Notices {
  active(): readonly { key: string; message: string; clearedAt: unknown }[]
  reword(notice: Notice): void
}

interface Pending {
  readonly part: Part
  readonly backoff: Backoff
  cancelRetry: Cancel
  attempt?: Promise<void> | undefined
}

/** Starts parts. One that fails raises an alert and is tried again, and holds up nothing else. */
export class Starter {
  readonly #clock: Clock
  readonly #notices: Alerts
  /** The parts that have not started yet, by the keys of their alerts. */
  readonly #pending = new Map<string, Pending>()
  #stopped = false

  constructor({ clock, notices }: { clock: Clock; notices: Alerts }) {
    this.#clock = clock
    this.#notices = notices
  }

  /** Whether a part has failed to start, or the profile's latest edit is not in force. */
  get partlyRunning(): boolean {
    // An alert that keeps coming and going stays raised for a while after its cause has cleared.
    const present = this.#notices.active().filter(({ clearedAt }) => clearedAt === null)
    return present.some(({ key }) => key === PROFILE_TROUBLE || key.startsWith(PART_TROUBLE))
  }

  /** Resolves after the first attempt, however that ends. The part replaces any other of its name. */
  async start(part: Part): Promise<void> {
    if (this.#stopped) return
    const key = PART_TROUBLE + part.name
    const pending = { part, backoff: new Backoff(FIRST_RETRY_MS, LONGEST_RETRY_MS), cancelRetry() {} }
    this.#pending.get(key)?.cancelRetry()
    this.#pending.set(key, pending)
    await this.#try(key, pending)
  }

  /** Stops retrying a part that the profile no longer has, and withdraws its alert. */
  drop(name: string): void {
    const key = PART_TROUBLE + name
    this.#pending.get(key)?.cancelRetry()
    this.#pending.delete(key)
    this.#notices.withdraw(key)
  }

  /** An earlier run may have left the alert of a part that this one does not have. */
  withdrawLeftovers(): void {
    for (const { key } of this.#notices.active())
      if (key.startsWith(PART_TROUBLE) && !this.#pending.has(key)) this.#notices.withdraw(key)
  }

  async retryNow(): Promise<void> {
    await Promise.all([...this.#pending].map(([key, pending]) => this.#try(key, pending)))
  }

  /** Waits for the attempts that are under way, so that whatever they open can be closed. */
  async stop(): Promise<void> {
    const pending = [...this.#pending.values()]
    this.#stopped = true
    this.#pending.clear()
    for (const { cancelRetry } of pending) cancelRetry()
    await Promise.all(pending.flatMap(({ attempt }) => attempt ?? []))
  }

  #try(key: string, pending: Pending): Promise<void> {
    pending.cancelRetry()
    return (pending.attempt ??= this.#attempt(key, pending).finally(() => (pending.attempt = undefined)))
  }

  async #attempt(key: string, pending: Pending): Promise<void> {
    const { part, backoff } = pending
    const isCurrent = (): boolean => this.#pending.get(key) === pending
    try {
      await part.start()
      if (!isCurrent()) return
      this.#pending.delete(key)
      this.#notices.resolve(key)
    } catch (error) {
      if (!isCurrent()) return
      const message = joined([part.loss, textOf(error)])
      raiseAnew(this.#notices, { key, severity: part.severity ?? 'warning', message })
      pending.cancelRetry = this.#clock.after(backoff.next(), () => void this.#try(key, pending))
    }
  }
}

/** Raises an alert, replacing a raised one whose text differs, so that it never names an old cause. */
export function raiseAnew(notices: Alerts, notice: Notice): void {
  const english = inEnglish(notice.message)
  if (notices.active().some(it => it.key === notice.key && it.message !== english)) notices.reword(notice)
  notices.raise(notice)
}
