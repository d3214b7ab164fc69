export interface ToolSpec {
  readonly name: string
  readonly description: string
  /** A JSON Schema of type object. */
  readonly parameters: Readonly<Record<string, unknown>>
}

export interface ToolCall {
  /** Unique within the conversation, even where the provider repeats or omits ids. */
  readonly id: string
  readonly name: string
  /** As the model wrote them, not yet checked. Text that was not JSON stays a string. */
  readonly arguments: unknown
  /** What a provider attached to its call, and wants back: Gemini's signature, for one. No other may get it. */
  readonly extra?: { readonly issuer: string; readonly content: unknown }
}

interface Marked {
  /** It may reach only a model that is allowed private content. What such a model then writes is private too. */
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
  /** The request that it is asked for, if any. */
  readonly traceId?: string | undefined
  readonly cancelled?: AbortSignal | undefined
}

export interface Completion {
  readonly message: AssistantMessage
  /** Who answered, as in `names`. */
  readonly model: string
  readonly tokens: number
}

export interface Model {
  /** `provider/model`, in the order they are tried. */
  readonly names: readonly string[]
  /** Fails with a `HerculesError` whose code is TIMEOUT, CANCELLED, BUDGET_SPENT or MODEL_UNAVAILABLE. */
  complete(request: CompletionRequest): Promise<Completion>
}
