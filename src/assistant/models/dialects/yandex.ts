import * as v from 'valibot'
import { type ProviderConfig, readYandexModel } from '../config.ts'
import type { Message } from '../model.ts'
import {
  bearer,
  declaration,
  DEFAULT_MAX_TOKENS,
  type Dialect,
  endpoint,
  type RawReply,
  readBody,
  replayedArguments,
  TEMPERATURE,
  tokenCount,
} from './dialect.ts'
import { exchange } from './exchange.ts'
import { chatCompletions } from './openai.ts'
import { texts } from '../texts.ts'

const NATIVE_HOST = 'https://llm.api.cloud.yandex.net'
const COMPATIBLE_HOST = 'https://ai.api.cloud.yandex.net'
const API_PATH = /(\/foundationModels)?\/v1(\/completion|\/chat\/completions)?$/
/** Yandex keeps the text of requests unless told not to. */
const NO_LOGGING = { 'x-data-logging-enabled': 'false' }

const FIXES: Dialect['fixes'] = {
  passing: texts.yandexDown,
  denied: texts.yandexKey,
  misconfigured: texts.yandexModel,
  rejected: texts.yandexFolder,
  unanswerable: texts.yandexContext,
}

const Call = v.object({ functionCall: v.object({ name: v.string(), arguments: v.optional(v.unknown()) }) })

const Alternative = v.object({
  status: v.optional(v.string(), ''),
  message: v.optional(
    v.object({
      text: v.nullish(v.string(), ''),
      toolCallList: v.nullish(v.object({ toolCalls: v.optional(v.array(Call), []) }), {}),
    }),
    {},
  ),
})

const Reply = v.object({
  result: v.object({
    alternatives: v.tuple([Alternative]),
    usage: v.nullish(v.object({ totalTokens: tokenCount }), {}),
  }),
})

const ENDINGS: Readonly<Record<string, RawReply['ending']>> = {
  ALTERNATIVE_STATUS_PARTIAL: 'truncated',
  ALTERNATIVE_STATUS_TRUNCATED_FINAL: 'truncated',
  ALTERNATIVE_STATUS_CONTENT_FILTER: 'filtered',
}

interface Target {
  readonly url: string | undefined
  readonly key: string
  readonly folder: string
  readonly modelUri: string
  readonly maxTokens: number
}

export function yandex(config: ProviderConfig): Dialect {
  const { url, apiKey: key = '', maxTokens = DEFAULT_MAX_TOKENS } = config
  const model = readYandexModel(config.model)
  const folder = config.folderId ?? model.folder ?? ''
  const modelUri = (model.folder && config.model) || `gpt://${folder}/${model.name}`
  const api = config.api ?? (url?.includes('/foundationModels') ? 'native' : 'openai')
  const target = { url, key, folder, modelUri, maxTokens }
  return { fixes: FIXES, send: api === 'native' ? native(target) : compatible(target) }
}

function compatible({ url = COMPATIBLE_HOST, key, folder, modelUri, maxTokens }: Target): Dialect['send'] {
  return chatCompletions({
    url: endpoint(url, API_PATH, '/v1/chat/completions'),
    headers: { ...bearer(key), 'openai-project': folder, ...NO_LOGGING },
    settings: { model: modelUri, temperature: TEMPERATURE, max_tokens: maxTokens },
    namesAsIds: modelUri.includes('/yandexgpt'),
  })
}

function native({ url = NATIVE_HOST, key, folder, modelUri, maxTokens }: Target): Dialect['send'] {
  const address = endpoint(url, API_PATH, '/foundationModels/v1/completion')
  const isIamToken = key.startsWith('t1.')
  const authorization = `${isIamToken ? 'Bearer' : 'Api-Key'} ${key}`
  const headers = { authorization, 'x-folder-id': folder, ...NO_LOGGING }
  return async ({ messages, tools, traceId }, signal) => {
    const body = JSON.stringify({
      modelUri,
      completionOptions: { stream: false, temperature: TEMPERATURE, maxTokens: String(maxTokens) },
      messages: toMessages(messages),
      tools: tools.length > 0 ? tools.map(tool => ({ function: declaration(tool) })) : undefined,
    })
    return fromReply(await exchange(address, { headers, body, signal, traceId }))
  }
}

/** A message holds exactly one of text, calls or results, and all the results of a turn go in one. */
function toMessages(messages: readonly Message[]): object[] {
  const sent: object[] = []
  let toolResults: object[] = []
  for (const message of messages) {
    if (message.role === 'tool') {
      if (toolResults.length === 0) sent.push({ role: 'user', toolResultList: { toolResults } })
      toolResults.push({ functionResult: { name: message.name, content: message.text } })
      continue
    }
    toolResults = []
    if (message.role === 'assistant' && message.toolCalls.length > 0) {
      const toolCalls = message.toolCalls.map(call => ({
        functionCall: { name: call.name, arguments: replayedArguments(call) },
      }))
      sent.push({ role: 'assistant', toolCallList: { toolCalls } })
    } else if (message.text) {
      sent.push({ role: message.role, text: message.text })
    }
  }
  return sent
}

function fromReply(body: unknown): RawReply {
  const { alternatives, usage } = readBody(Reply, body).result
  const [{ message, status }] = alternatives
  return {
    text: message.text,
    calls: message.toolCallList.toolCalls.map(call => call.functionCall),
    ending: ENDINGS[status],
    tokens: usage.totalTokens,
  }
}
