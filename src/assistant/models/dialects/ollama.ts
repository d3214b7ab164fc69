import { type ChatRequest, Ollama, type Message as OllamaMessage } from 'ollama/browser'
import * as v from 'valibot'
import { MINUTE, SECOND } from '../../../base/duration.ts'
import type { ProviderConfig } from '../config.ts'
import { Fault } from '../fault.ts'
import type { Message } from '../model.ts'
import { LOCAL_OLLAMA } from '../ollama-host.ts'
import {
  bearer,
  DEFAULT_MAX_TOKENS,
  type Dialect,
  endpoint,
  type Prompt,
  type RawReply,
  readBody,
  replayedArguments,
  TEMPERATURE,
  tokenCount,
} from './dialect.ts'
import { type Exchange, exchange } from './exchange.ts'
import { texts } from '../texts.ts'
import { isRecord } from '../../tools/model-arguments.ts'

/** Ollama's default of 4,096 tokens is too little for tools and a conversation. */
const DEFAULT_CONTEXT = 8192
/** With Ollama's default of five minutes, most questions would wait for the model to load again. */
const DEFAULT_KEEP_ALIVE_MS = 30 * MINUTE
/** Ollama drops these keywords from a tool's properties. */
const LIMITS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'pattern',
  'format',
  'const',
  'default',
]

const Call = v.object({
  id: v.optional(v.string()),
  function: v.object({ name: v.string(), arguments: v.optional(v.unknown()) }),
})

const Reply = v.object({
  message: v.object({
    content: v.nullish(v.string(), ''),
    thinking: v.nullish(v.string()),
    tool_calls: v.nullish(v.array(Call), []),
  }),
  done: v.optional(v.boolean()),
  done_reason: v.optional(v.string()),
  prompt_eval_count: tokenCount,
  eval_count: tokenCount,
})

const Installed = v.object({
  models: v.nullish(v.array(v.object({ name: v.string(), remote_host: v.optional(v.string()) })), []),
})
const Shown = v.object({ capabilities: v.nullish(v.array(v.string()), []) })

export function ollama(config: ProviderConfig): Dialect {
  const host = endpoint(config.url ?? LOCAL_OLLAMA, /\/(api(\/chat)?|v1)$/, '').href
  const headers = bearer(config.apiKey)
  let chosen: string | undefined
  return {
    chosenModel: () => chosen,
    fixes: {
      passing: texts.ollamaDown,
      denied: texts.ollamaKey,
      misconfigured: texts.ollamaPull({ model: config.model ?? 'qwen3' }),
      rejected: texts.ollamaOld,
      unanswerable: texts.ollamaContext,
    },
    async load(signal) {
      const model = config.model ?? chosen
      if (model === undefined) return
      // An empty chat loads the model. With other options than usual, the next request would reload it.
      const request = toRequest({ messages: [], tools: [] }, model, config)
      await ollamaClient(host, { headers, signal }).chat(request)
    },
    async send(prompt, signal) {
      const client = ollamaClient(host, { headers, signal, traceId: prompt.traceId })
      const model = config.model ?? (chosen ??= await chooseModel(client))
      try {
        return fromReply(await client.chat(toRequest(prompt, model, config)))
      } catch (error) {
        // The chosen model may have been removed, so the next request chooses again.
        if (error instanceof Fault && error.kind === 'misconfigured') chosen = undefined
        throw error
      }
    },
  }
}

/**
 * With the global `fetch` the client would follow redirects, read a reply of any size, and lose Retry-After.
 * Its `abort()` also leaves a request that is not streamed running, so the signal goes to this `fetch`.
 */
function ollamaClient(host: string, common: Omit<Exchange, 'body'>): Ollama {
  const fetch: typeof globalThis.fetch = async (url, request) => {
    const body = typeof request?.body === 'string' ? request.body : undefined
    return Response.json(await exchange(new URL(url instanceof Request ? url.url : url), { ...common, body }))
  }
  return new Ollama({ host, fetch })
}

/** Picks the newest model that supports tools. A model in Ollama's cloud is used only when named. */
async function chooseModel(client: Ollama): Promise<string> {
  const { models } = readBody(Installed, await client.list())
  for (const { name } of models.filter(model => !model.remote_host)) {
    const { capabilities } = readBody(Shown, await client.show({ model: name }))
    if (capabilities.includes('tools')) return name
  }
  throw new Fault('misconfigured', texts.noToolModel, { tokens: 0 })
}

function toRequest(
  { messages, tools }: Prompt,
  model: string,
  config: ProviderConfig,
): ChatRequest & { stream: false; truncate: false } {
  const {
    context = DEFAULT_CONTEXT,
    maxTokens = DEFAULT_MAX_TOKENS,
    keepAlive = DEFAULT_KEEP_ALIVE_MS,
  } = config
  return {
    model,
    messages: messages.map(toMessage),
    tools: tools.map(({ name, description, parameters }) => ({
      type: 'function',
      function: { name, description, parameters: describeLimits(parameters) },
    })),
    stream: false,
    keep_alive: Math.ceil(keepAlive / SECOND),
    // With truncation on, Ollama silently drops the oldest messages when the context overflows.
    truncate: false,
    // Thinking takes minutes on small machines. GPT-OSS cannot turn it off, only down.
    think: model.includes('gpt-oss') ? 'low' : false,
    options: { num_ctx: context, num_predict: maxTokens, temperature: TEMPERATURE },
  }
}

function toMessage(message: Message): OllamaMessage {
  const { role, text: content } = message
  if (role === 'tool') return { role, content, tool_name: message.name }
  if (role !== 'assistant') return { role, content }
  const calls = message.toolCalls.map(call => ({
    function: { name: call.name, arguments: replayedArguments(call) },
  }))
  return { role, content, thinking: message.reasoning, tool_calls: calls }
}

/** Repeats each limit in the description, where the model will still see it. */
function describeLimits(schema: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const { description, properties, items, anyOf } = schema
  const nested = (value: unknown): unknown => (isRecord(value) ? describeLimits(value) : value)
  const limits = LIMITS.filter(key => key in schema).map(key => `${key}: ${JSON.stringify(schema[key])}`)
  const words = typeof description === 'string' ? description : ''
  return {
    ...schema,
    description: limits.length > 0 ? `${words} (${limits.join(', ')})`.trim() : description,
    properties: isRecord(properties)
      ? Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, nested(value)]))
      : undefined,
    items: nested(items),
    anyOf: Array.isArray(anyOf) ? anyOf.map(nested) : undefined,
  }
}

function fromReply(body: unknown): RawReply {
  const reply = readBody(Reply, body)
  if (reply.done === false) throw new Fault('passing', texts.stoppedPartway, { fix: texts.ollamaLog })
  return {
    text: reply.message.content,
    calls: reply.message.tool_calls.map(call => ({ id: call.id, ...call.function })),
    reasoning: reply.message.thinking,
    ending: reply.done_reason === 'length' ? 'truncated' : undefined,
    tokens: reply.prompt_eval_count + reply.eval_count,
  }
}
