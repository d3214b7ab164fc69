/** The two-way link that an agent opens to its hub, as the services at either end see it. */
import type { Subscribable } from '../../../base/topic.ts'
import type { Caller } from '../../../access/caller.ts'

export interface CallOptions {
  /** A call that has not reached the other end by then never runs there. */
  readonly timeoutMs: number
  /** How long to wait for the answer, where a model may need longer than `timeoutMs`. */
  readonly answerWithinMs?: number | undefined
}

/** `params` come from another machine: check them. A `HerculesError` reaches the caller with its code. */
export type LinkHandler = (params: unknown, from: LinkCaller) => unknown

export interface LinkCaller {
  /** Proved, never merely claimed. */
  readonly id: string
  /** With the rights that this end's access rules give it. */
  readonly caller: Caller
  /** In monotonic time. */
  readonly deadline: number
}

/** The agent's end. Calls fail with NOT_DELIVERED, NO_REPLY or the hub's own code. */
export interface HubLink {
  /** Undefined while there is no link. */
  readonly hubId: string | undefined
  /** Published each time the link comes up. */
  readonly opened: Subscribable<void>
  call(method: string, params: unknown, options: CallOptions): Promise<unknown>
  handle(method: string, handler: LinkHandler): void
}

/** The hub's end. */
export interface AgentLinks {
  isOnline(agentId: string): boolean
  /** Published with an agent's id each time its link comes up. */
  readonly opened: Subscribable<string>
  call(agentId: string, method: string, params: unknown, options: CallOptions): Promise<unknown>
  handle(method: string, handler: LinkHandler): void
}

/** What an agent has published, by kind and key. The hub ends up with the latest value of each, once. */
export interface Publications {
  /**
   * Only inside a store change, so that it is queued in the same commit as its record. Null withdraws.
   * An earlier value that has not been sent yet is replaced, and never leaves the device.
   */
  put(kind: string, key: string, value: object | null): void
}

/** The hub's end of `Publications`. */
export interface PublicationReceiver {
  /**
   * `apply` runs inside the transaction that acknowledges the item, and may get a value again after a
   * restore. If it throws a `HerculesError`, that one item is rejected and counted.
   */
  receive(kind: string, apply: (agentId: string, key: string, value: unknown) => void): void
}
