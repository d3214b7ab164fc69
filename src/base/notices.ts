import type { Message } from './messages.ts'

export type Severity = 'info' | 'warning' | 'critical'

export interface Notice {
  /** Names the trouble, such as `storage:full`. Raising the same key again while it lasts adds nothing. */
  readonly key: string
  readonly severity: Severity
  readonly message: Message
  /** Gives the message with present values, for lists and reminders, if it quotes any. */
  readonly current?: () => Message | undefined
}

/** How any part tells the owner about trouble, without knowing how alerts are kept or sent. */
export interface Notices {
  /** Reports that something is wrong, until `resolve` is called with its key. */
  raise(notice: Notice): void
  resolve(key: string): void
  /** Ends an alert whose cause may still be there, because its rule, device or limit was removed. */
  withdraw(key: string): void
  /** Tells once of something that is already over, such as a lost file or a scheduled message. */
  announce(notice: Notice): void
}
