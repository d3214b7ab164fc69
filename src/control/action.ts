import type { Text } from '../base/messages.ts'

export interface Command {
  readonly output: string
  readonly on: boolean
  /** How long to stay away from the safe state. Limits can shorten it. */
  readonly forMs?: number
  /** 0 to 1, for a dimmable output. */
  readonly level?: number
  /** When the request arrived, in monotonic time. A slow model can let a later "stop" get here first. */
  readonly askedAt?: number
  /** The stop rules that a person has chosen to overrule. */
  readonly overrules?: readonly string[]
}

export interface Cause {
  /** Who asked: `owner`, `rule:ID`, `guard`, or another caller's id. */
  readonly by: string
  /** Why, in the asker's words: the sentence, or the rule's condition with its values. */
  readonly reason: string
  /** A rule's reason in words, for people. */
  readonly why?: Text
  /** A model composed the command. */
  readonly byModel?: boolean
  readonly traceId?: string
}

export type Reason = Required<Pick<Cause, 'reason' | 'why'>>

export type RefusalCode =
  | 'MIN_OFF'
  | 'MIN_ON'
  | 'DAILY_LIMIT'
  | 'INTERLOCKED'
  | 'BLOCKED'
  | 'LOCKED'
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
  | 'FROZEN'
  | 'SHUTDOWN'
  | 'RELOAD'
  | 'BLOCKED'
  | 'LOCKED'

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
  /** How long the run lasted. An interrupted run counts only up to the agent's last sign of life. */
  readonly ranMs?: number
  /** What an interrupted run counts against its limits, which is all the time that it was granted. */
  readonly chargedMs?: number
  /** On a refusal: when the same command could pass, if that is known. */
  readonly retryInMs?: number
  /** The interlocked output that is on, or `rule:ID` for a stop rule. */
  readonly blockedBy?: string
  /** For `BLOCKED` and `LOCKED`: the condition at fault, with its values. */
  readonly condition?: string
  /** That condition is not known, because a sensor gives no reading. */
  readonly unknown?: boolean
  /** For `LOCKED`: the running time in which the condition had to be met. */
  readonly withinMs?: number
}

/** Why an output may not move as it was asked to. */
export type Refusal = Pick<Action, 'code' | 'retryInMs' | 'blockedBy' | 'condition' | 'unknown' | 'withinMs'>

/** An output ran without the effect that it must have, and stays safe until someone clears this. */
export interface Lock {
  readonly condition: string
  readonly withinMs: number
}

export interface OutputState {
  readonly on: boolean
  readonly level?: number
  /** The time until the guard returns the output to its safe state. */
  readonly leftMs?: number
}
