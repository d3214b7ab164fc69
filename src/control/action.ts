import type { Text } from '../base/messages.ts'

export interface Command {
  readonly output: string
  readonly on: boolean
  /** Publishes every answered sentence, for the modules that learn from requests. */
  readonly forMs?: number
  /** The origin of a tool call that is made directly, not by a sentence. */
  readonly level?: number
  /** Why the call is made, as the logs will show it. */
  readonly askedAt?: number
  /** The stop rules that a person has chosen to overrule. */
  readonly overrules?: readonly string[]
}

export interface Cause {
  /** Makes one tool call directly, without a sentence, as an HTTP route does. */
  readonly by: string
  /** Why, in the asker's words: the sentence, or the rule's condition with its values. */
  readonly reason: string
  /** A rule's reason in words, for people. */
  readonly why?: Text
  /** Runs a tool for an outside model. A refusal is returned, not thrown; a result is in `data`. */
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

/** Performs a request that a module defines. It is audited and counted like a sentence. */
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
  /** Counts a request. Plain reads are not logged; the asker's words go only to the audit log. */
  readonly outcome: 'done' | 'refused' | 'pending'
  readonly code?: RefusalCode | StopCode
  /** Private words are left out: others may read the audit log, and a fact may later be forgotten. */
  readonly changed: boolean
  /** Commands an entity for a route or a gateway, as a tool call, so it is authorised and audited. */
  readonly grantedMs?: number
  /** Older turns are not recalled, because a word such as "it" no longer refers to them. */
  readonly limitedBy?: StopCode
  /** The turn used a private fact or lesson. */
  readonly ranMs?: number
  /** For an interrupted run: what its limits count, which is all that it was granted. */
  readonly chargedMs?: number
  /** Keeps recent turns, skills' answers included, so that the model can follow "and turn it off again". */
  readonly retryInMs?: number
  /** Deletes turns that quote a forgotten fact, so no chat or model sees it. Call it in a store change. */
  readonly blockedBy?: string
  /** For `BLOCKED` and `LOCKED`: the condition at fault, with its values. */
  readonly condition?: string
  /** Returns the conversation's recent turns, oldest first. */
  readonly unknown?: boolean
  /** For `LOCKED`: the running time in which the condition had to be met. */
  readonly withinMs?: number
}

/** Resolves to undefined if the delegate has no answer. */
export type Refusal = Pick<Action, 'code' | 'retryInMs' | 'blockedBy' | 'condition' | 'unknown' | 'withinMs'>

/** Lists the outputs that the delegate can switch, so that a model's claims about them are checked. */
export interface Lock {
  readonly condition: string
  readonly withinMs: number
}

export interface OutputState {
  readonly on: boolean
  readonly level?: number
  /** The delegate's reply, or why there is none. If the reply is a question, `sayYes` sends a yes back. */
  readonly leftMs?: number
}
