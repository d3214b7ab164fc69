import * as v from 'valibot'
import { Fault, type FaultKind } from '../fault.ts'
import type { CompletionRequest, ToolCall, ToolSpec } from '../model.ts'
import { texts } from '../texts.ts'
import type { Text } from '../../../base/messages.ts'
import { isRecord } from '../../tools/model-arguments.ts'

export const DEFAULT_MAX_TOKENS = 2048
/** Low, because the work is choosing tools, but not zero, so that a second attempt can differ. */
export const TEMPERATURE = 0.2

export type Prompt = Pick<CompletionRequest, 'messages' | 'tools' | 'traceId' | 'cancelled'>

export interface RawCall {
  readonly id?: string | null
  readonly name: string
  readonly arguments?: unknown
  readonly extra?: ToolCall['extra']
}

/** A reply in the form that all dialects share, not yet cleaned or checked. */
export interface RawReply {
  readonly text: string
  readonly calls: readonly RawCall[]
  readonly reasoning?: string | null
  readonly ending?: 'truncated' | 'filtered'
  /** The tokens used, or zero if the provider did not say. */
  readonly tokens: number
}

/** How one kind of server is spoken to. */
export interface Dialect {
  /** What to tell the owner about a fault that brings no advice of its own. */
  readonly fixes: Readonly<Partial<Record<FaultKind, Text>>>
  send(prompt: Prompt, signal: AbortSignal): Promise<RawReply>
  /** Has the server load the model, however long that takes. */
  load?(signal: AbortSignal): Promise<unknown>
  /** Returns the model that was chosen automatically, if the profile named none. */
  chosenModel?(): string | undefined
}

/** Reads a token count, which Yandex sends as a string. An implausible value counts as not reported. */
export const tokenCount: v.OptionalSchema<v.GenericSchema<unknown, number>, 0> = v.optional(
  v.pipe(
    v.unknown(),
    v.transform(value => (typeof value === 'string' || typeof value === 'number' ? Number(value) : 0)),
    v.transform(count => (Number.isInteger(count) && count > 0 && count <= 10_000_000 ? count : 0)),
  ),
  0,
)

export function readBody<T>(schema: v.GenericSchema<unknown, T>, body: unknown): T {
  const result = v.safeParse(schema, body)
  if (result.success) return result.output
  throw new Fault('passing', texts.wrongFormat, { fix: texts.checkProvider })
}

/** Servers refuse a whole conversation if an earlier call's arguments are not an object. */
export function replayedArguments(call: ToolCall): Record<string, unknown> {
  return isRecord(call.arguments) ? call.arguments : {}
}

/** Appends `path` to the address, first removing an `ending` that the owner may have pasted with it. */
export function endpoint(address: string, ending: RegExp, path: string): URL {
  const url = new URL(address)
  url.pathname = url.pathname.replace(/\/+$/, '').replace(ending, '') + path
  return url
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {}
}

/** Keeps only the fields of a tool that are sent to the provider. */
export function declaration({ name, description, parameters }: ToolSpec): ToolSpec {
  return { name, description, parameters }
}
