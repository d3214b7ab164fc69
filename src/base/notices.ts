import type { Message } from './messages.ts'

export type Severity = 'info' | 'warning' | 'critical'

export interface Notice {
  /** Names the trouble, such as `storage:full` or `rule:frost:input`. Raising it again while it lasts adds nothing. */
  readonly key: string
  readonly severity: Severity
  readonly message: Message
  /** For a message that quotes a value: how it reads now, for lists and reminders. */
  readonly current?: () => Message | undefined
}

/** How any part tells the owner about trouble, without knowing how alerts are kept or sent. */
export interface Notices {
  /** Something is wrong until `resolve` is called with its key. */
  raise(notice: Notice): void
  resolve(key: string): void
  /** Ends an alert whose cause may still be there, because its rule, device or limit was removed. */
  withdraw(key: string): void
  /** Something happened and is over, such as a lost file or a scheduled message: told once. */
  announce(notice: Notice): void
}
