import type * as v from 'valibot'
import type { Approval } from '../../access/approvals.ts'
import type { Caller } from '../../access/caller.ts'
import type { Permission } from '../../access/permissions.ts'
import type { Text } from '../../base/messages.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Envelope, Reply, Status } from '../../base/protocol/envelope.ts'
import type { Action, RefusalCode } from '../../control/action.ts'

/** One request's caller, limits and effects so far. Every tool call of the request shares it. */
export interface ToolContext {
  readonly caller: Caller
  readonly traceId: string
  /** The asker's words, for the log. */
  readonly reason: string
  /** The reader's language, for a call that has no sentence to detect it from. */
  readonly language?: string | undefined
  /** A model composed the call, or the sentence behind it. */
  readonly byModel: boolean
  /** The person asked a question or said "don't", so a model's write needs their approval. */
  readonly doubtful?: boolean
  /** The owner has approved exactly this call. */
  readonly approved?: boolean
  /** The only writing tool that the request may use, when it named a capability. */
  readonly only?: string | undefined
  readonly effects: Effects
  /** The details that are needed to forward the request to another agent. */
  readonly request: {
    readonly id: string
    /** `startedAt` and `deadline` are monotonic times. */
    readonly startedAt: number
    readonly deadline: number
    /** The caller set no time, so the deadline is only the longest that models may take. */
    readonly untimed?: boolean
    /** Aborts when the caller gives up. Nothing is written after that. */
    readonly cancelled?: AbortSignal | undefined
    readonly conversation: string
    readonly origin: Envelope['origin']
  }
}

/** What another agent reports that it did, or a note that the outcome is unknown. */
export interface RemoteEffect {
  readonly status: Status
  readonly text: string
  readonly actions: NonNullable<Reply['result']['actions']>
}

export class Effects {
  /** The entries that the request added to the guard's log, in order. */
  readonly actions: Action[] = []
  readonly approvals: Approval[] = []
  /** Other agents' accounts of their outputs, which go into the answer as they are. */
  readonly elsewhere: RemoteEffect[] = []
  /** What a tool shows the asker word for word, since the model's own sentences about outputs are removed. */
  readonly shown: string[] = []
  /** Every tool call that passed its checks and returned. A write has its summary. */
  readonly calls: {
    readonly tool: string
    readonly input: unknown
    readonly result: unknown
    readonly summary: Text | undefined
  }[] = []
  /** Every call that the model made, in order, with the error's code if it was held or failed. */
  readonly attempts: { readonly tool: string; readonly input: unknown; readonly error: unknown }[] = []
  /** The tokens that the model used for this request. */
  tokens = 0
  /** How many sentences were sent to other agents, answered or not. */
  forwards = 0
  /** A tool's result held someone else's words, so from then on a model's write needs approval. */
  sawOutsideText = false
  /** For how long rules will leave an output to its owner. */
  readonly manualMs = new Map<string, number>()
  /** Counts the tool calls that handled private content, which must not reach a hosted model. */
  privateUses = 0
  /** A fact was read out, private or shared. */
  quotedFact = false
  /** The request deleted a fact, so this turn, which quotes that fact, is not kept. */
  forgotFact = false
  #wrote = false
  readonly #onFirstWrite: (() => void) | undefined

  constructor(onFirstWrite?: () => void) {
    this.#onFirstWrite = onFirstWrite
  }

  get wrote(): boolean {
    return this.#wrote
  }

  beforeWrite(): void {
    if (!this.#wrote) this.#onFirstWrite?.()
    this.#wrote = true
  }
}

type NotRun = { readonly outcome: 'pending' } | { readonly outcome: 'refused'; readonly code: RefusalCode }

export interface Write<Input> {
  /** The guard logs each call, carried out or not, so the reply is worded from the guard's log. */
  readonly inActionLog?: true
  /**
   * The input with its target fixed, so that an approval cannot come to mean something else while it waits.
   * Undefined if the call would change nothing as things stand, and so needs no approval.
   */
  bind?(input: Input, context: ToolContext): Input | undefined
  /** What the owner is asked to approve. */
  summary(input: Input): Text
  /** Whether a model may make this call, or needs approval. The default is `allow`. */
  byModel?(input: Input): OutputConfig['byModel']
  /** Is called when a call is refused or held for approval before it reaches `run`. */
  notRun?(input: Input, context: ToolContext, why: NotRun): Promise<void>
}

/** Describes the effects that a call to the tool can have. */
export interface Hints {
  readonly readOnly: boolean
  /** The tool can undo, overwrite or move something, rather than only add. */
  readonly destructive: boolean
  /** The tool can reach beyond this device. */
  readonly openWorld: boolean
}

/** One thing that an agent can do. The model's tools and the manifest's capabilities both come from these. */
export interface Tool<Input = unknown, Result = unknown> {
  readonly name: string
  readonly description: string
  /** Phrases that ask for the tool. If it has nothing to work on, there are none and it is not offered. */
  readonly triggers: readonly string[]
  readonly input: v.GenericSchema<unknown, Input>
  /** Removes the arguments that a model filled in needlessly. */
  tidied?(given: unknown): unknown
  /** What a caller needs, besides `use_tool` for this tool's name. */
  readonly permission?: Permission
  /** Lists the targets that a call needs permission for. With no input, it lists all possible targets. */
  targets?(input?: NoInfer<Input>): readonly string[]
  /** The tool's input leaves the device, so a model that has seen private content may not call it. */
  readonly sendsAway?: boolean
  /** Hints for an MCP client, where those derived from `write` and `sendsAway` are not enough. */
  readonly hints?: Partial<Hints>
  /** Present if the tool changes anything. */
  readonly write?: Write<Input>
  run(input: Input, context: ToolContext): Promise<Result> | Result
}

/** Infers a tool's types from its schema. */
export function defineTool<Input, Result>(tool: Tool<Input, Result>): Tool<Input, Result> {
  return tool
}
