import * as v from 'valibot'
import type { ProviderConfig } from '../config.ts'
import { Fault } from '../fault.ts'
import type { Message } from '../model.ts'
import {
  bearer,
  declaration,
  DEFAULT_MAX_TOKENS,
  type Dialect,
  endpoint,
  type Prompt,
  type RawReply,
  readBody,
  replayedArguments,
  tokenCount,
} from './dialect.ts'
import { exchange } from './exchange.ts'
import { texts } from '../texts.ts'

const named = { name: v.string(), arguments: v.optional(v.unknown()) }
const id = v.fallback(v.nullish(v.string()), undefined)

/** Some builds of llama.cpp leave out the `function` wrapper. */
const Call = v.union([
  v.pipe(
    v.object({ id, function: v.object(named), extra_content: v.nullish(v.unknown()) }),
    v.transform(({ function: called, ...call }) => ({ ...call, ...called })),
  ),
  v.object({ id, ...named, extra_content: v.nullish(v.unknown()) }),
])

const TextParts = v.pipe(
  v.array(v.object({ text: v.optional(v.string(), '') })),
  v.transform(parts => parts.map(part => part.text).join('')),
)

const Choice = v.object({
  finish_reason: v.nullish(v.string(), ''),
  message: v.nullish(
    v.object({
      content: v.nullish(v.union([v.string(), TextParts]), ''),
      reasoning_content: v.nullish(v.string()),
      tool_calls: v.nullish(v.array(Call), []),
    }),
    {},
  ),
})

const Reply = v.object({
  choices: v.tuple([Choice]),
  usage: v.nullish(
    v.object({ total_tokens: tokenCount, prompt_tokens: tokenCount, completion_tokens: tokenCount }),
    {},
  ),
})

const ENDINGS: Readonly<Record<string, RawReply['ending']>> = {
  length: 'truncated',
  content_filter: 'filtered',
}

export interface ChatServer {
  readonly url: URL
  readonly headers: Readonly<Record<string, string>>
  /** The model, and whatever else goes into every request. */
  readonly settings: Readonly<Record<string, unknown>>
  /** YandexGPT knows a call only by its function's name. */
  readonly namesAsIds?: boolean
}

export function openai({ url = '', model, apiKey, maxTokens = DEFAULT_MAX_TOKENS }: ProviderConfig): Dialect {
  const { pathname, hostname } = new URL(url)
  // OpenAI's reasoning models refuse `max_tokens`, while many other servers know only that name.
  const limit = hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens'
  return {
    send: chatCompletions({
      url: endpoint(url, /\/chat\/completions$/, `${pathname === '/' ? '/v1' : ''}/chat/completions`),
      headers: bearer(apiKey),
      settings: { model, [limit]: maxTokens },
    }),
    fixes: {
      passing: texts.serverDown,
      denied: texts.serverKey,
      misconfigured: texts.serverUrl,
      rejected: texts.serverModel,
      unanswerable: texts.serverContext,
    },
  }
}

export function chatCompletions(server: ChatServer): Dialect['send'] {
  // Some servers demand `reasoning_content` back and others refuse it. This records which this one does.
  let wantsReasoning: boolean | undefined
  return async (prompt, signal) => {
    const post = async (withReasoning: boolean): Promise<RawReply> => {
      const body = JSON.stringify(toRequest(prompt, server, withReasoning))
      const { url, headers } = server
      return fromReply(await exchange(url, { headers, body, signal, traceId: prompt.traceId }), server)
    }
    const guess = wantsReasoning ?? false
    try {
      const reply = await post(guess)
      if (reply.reasoning) wantsReasoning ??= true
      return reply
    } catch (error) {
      if (!objectsToReasoning(error)) throw error
      wantsReasoning = !guess
      return post(wantsReasoning)
    }
  }
}

function objectsToReasoning(error: unknown): boolean {
  return (
    error instanceof Fault && error.kind === 'rejected' && /reasoning_content/.test(error.details.said ?? '')
  )
}

function toRequest({ messages, tools }: Prompt, server: ChatServer, withReasoning: boolean): object {
  return {
    ...server.settings,
    stream: false,
    messages: messages.map(message => toMessage(message, server, withReasoning)),
    // Servers refuse an empty list of tools.
    tools:
      tools.length > 0 ? tools.map(tool => ({ type: 'function', function: declaration(tool) })) : undefined,
  }
}

function toMessage(message: Message, server: ChatServer, withReasoning: boolean): object {
  const { namesAsIds, url } = server
  const { role, text: content } = message
  if (role === 'tool') return { role, content, tool_call_id: namesAsIds ? message.name : message.callId }
  if (role !== 'assistant') return { role, content }
  const calls = message.toolCalls.map(call => ({
    id: namesAsIds ? call.name : call.id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(replayedArguments(call)) },
    extra_content: call.extra?.issuer === url.href ? call.extra.content : undefined,
  }))
  return {
    role,
    content,
    tool_calls: calls.length > 0 ? calls : undefined,
    // A turn that another provider wrote has no reasoning, but the field must still be there.
    reasoning_content: withReasoning ? (message.reasoning ?? ' ') : undefined,
  }
}

function fromReply(body: unknown, { url }: ChatServer): RawReply {
  const { choices, usage } = readBody(Reply, body)
  const [{ message, finish_reason: reason }] = choices
  const tokens = usage.total_tokens || usage.prompt_tokens + usage.completion_tokens
  if (reason === 'error') throw new Fault('passing', texts.failedPartway, { fix: texts.tryLater })
  return {
    text: message.content,
    calls: message.tool_calls.map(({ extra_content: content, ...call }) =>
      content ? { ...call, extra: { issuer: url.href, content } } : call,
    ),
    reasoning: message.reasoning_content,
    ending: ENDINGS[reason],
    tokens,
  }
}
