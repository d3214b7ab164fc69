export interface ToolSpec {
  readonly name: string
  readonly description: string
  /** A JSON Schema of type object. */
  readonly parameters: Readonly<Record<string, unknown>>
}

export interface ToolCall {
  /** The call's id. It is unique within the conversation, even if the provider repeats or omits ids. */
  readonly id: string
  readonly name: string
  /** The arguments as the model wrote them, not yet checked. Text that was not JSON stays a string. */
  readonly arguments: unknown
  /** Data that must go back to the provider that issued it, and to no other: Gemini's signature, say. */
  readonly extra?: { readonly issuer: string; readonly content: unknown }
}

interface Marked {
  /** Only a model that may see private content gets this message. Its reply is then private too. */
  readonly private?: boolean
}

export interface AssistantMessage extends Marked {
  readonly role: 'assistant'
  readonly text: string
  readonly toolCalls: readonly ToolCall[]
  /** Some providers refuse the next turn unless their reasoning is sent back. */
  readonly reasoning?: string
}

export type Message =
  | (Marked & { readonly role: 'system' | 'user'; readonly text: string })
  | AssistantMessage
  | (Marked & {
      readonly role: 'tool'
      readonly callId: string
      readonly name: string
      readonly text: string
    })

export interface CompletionRequest {
  readonly messages: readonly Message[]
  readonly tools: readonly ToolSpec[]
  /** The monotonic time by which the answer is needed, retries and fallbacks included. */
  readonly deadline: number
  /** The trace id of the request that needs this completion, if any. */
  readonly traceId?: string | undefined
  readonly cancelled?: AbortSignal | undefined
}

export interface Completion {
  readonly message: AssistantMessage
  /** The model that answered, spelled as in `Model.names`. */
  readonly model: string
  readonly tokens: number
}

export interface Model {
  /** The models as `provider/model`, in the order in which they are tried. */
  readonly names: readonly string[]
  /** Fails with a `HerculesError` whose code is TIMEOUT, CANCELLED, BUDGET_SPENT or MODEL_UNAVAILABLE. */
  complete(request: CompletionRequest): Promise<Completion>
}
