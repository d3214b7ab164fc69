export interface Command {
  readonly output: string
  readonly on: boolean
  /** How long to stay away from the safe state. Limits can shorten it. */
  readonly forMs?: number
  /** 0 to 1, for a dimmable output. */
  readonly level?: number
  /** When its request arrived, in monotonic time. A model can take so long that a later "stop" gets here first. */
  readonly askedAt?: number
}

export interface Cause {
  /** Who asked: `owner`, `rule:ID`, `guard`, or another caller's id. */
  readonly by: string
  /** Why, in the asker's words: the sentence, or the rule's condition with its values. */
  readonly reason: string
  /** A model composed the command. */
  readonly byModel?: boolean
  readonly traceId?: string
}

export type RefusalCode =
  | 'MIN_OFF'
  | 'MIN_ON'
  | 'DAILY_LIMIT'
  | 'INTERLOCKED'
  | 'CANCELLED'
  | 'HARDWARE'
  | 'STORAGE'
  | 'STOPPING'
  | 'MODEL_DENIED'
  | 'FORBIDDEN'

/** Why the guard itself moved an output to its safe state. */
export type StopCode =
  | 'TIME_UP'
  | 'MAX_ON'
  | 'MAX_OFF'
  | 'DAILY_LIMIT'
  | 'INTERRUPTED'
  | 'SHUTDOWN'
  | 'RELOAD'

/** One line of the guard's log. */
export interface Action extends Cause {
  readonly at: number
  readonly output: string
  readonly on: boolean
  readonly level?: number
  /** `pending` waits for the owner's approval. */
  readonly outcome: 'done' | 'refused' | 'pending'
  readonly code?: RefusalCode | StopCode
  /** The output really moved; false when it already was as asked. */
  readonly changed: boolean
  /** How long it may now stay away from safe, if that is limited. */
  readonly grantedMs?: number
  /** The limit that will end the run, if it is not the time that was asked for. */
  readonly limitedBy?: StopCode
  /** On a return to safe: how long it was away. For an interrupted run, the most that it was granted. */
  readonly ranMs?: number
  /** On a refusal: when the same command could pass, if that is known. */
  readonly retryInMs?: number
  readonly blockedBy?: string
}

export interface OutputState {
  readonly on: boolean
  readonly level?: number
  /** Until the guard returns it to safe. */
  readonly leftMs?: number
}
