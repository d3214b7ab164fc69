import type * as v from 'valibot'
import type { Caller } from '../../access/caller.ts'
import type { Hints } from '../../assistant/tools/tool.ts'

export interface Outcome {
  /** Whether the call was refused or failed. */
  readonly failed: boolean
  readonly body: object
}

/** A tool as one caller is offered it. */
export interface McpTool {
  readonly name: string
  readonly description: string
  readonly input: v.GenericSchema
  readonly hints: Hints
}

/** What an agent or a hub serves to one caller, for one request. */
export interface Offer {
  readonly title: string
  readonly instructions: string
  list(): McpTool[]
  /** Throws NOT_FOUND for a name that is no tool at all. */
  call(name: string, input: unknown, traceId: string, cancelled: AbortSignal): Promise<Outcome>
}

export type OfferTo = (caller: Caller) => Offer

const MAX_REASON_LENGTH = 300

/** Describes a call for the logs. */
export function reasonOf(name: string, input: unknown): string {
  return `MCP ${name} ${JSON.stringify(input)}`.slice(0, MAX_REASON_LENGTH)
}
