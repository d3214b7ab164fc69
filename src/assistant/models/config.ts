import * as v from 'valibot'
import type { Environment } from '../../base/profile/environment.ts'
import {
  choice,
  duration,
  flag,
  integer,
  list,
  optional,
  secret,
  section,
  text,
  url,
} from '../../base/profile/fields.ts'
import type { Section } from '../../base/profile/section.ts'
import { DAY, MINUTE } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { isOllamaCloud, readOllamaHost } from './ollama-host.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './config-texts.ts'

const DEFAULT_TOKENS_PER_DAY = 200_000
const FOLDER_ID = /^[\w-]{1,50}$/
const MODEL_URI = /^(?:gpt|ds):\/\/([\w-]+)(?:\/(\S+))?$/

/** One entry of `llm:`, as written. Each dialect fills in its own defaults. */
export type ProviderConfig = Readonly<v.InferOutput<typeof provider>>

type Problem = readonly [key: keyof ProviderConfig, code: string, message: Text]

const provider = section({
  provider: choice(['yandexgpt', 'ollama', 'openai']),
  url: optional(url()),
  model: optional(text()),
  apiKey: optional(secret()),
  /** The longest wait for one reply, in ms. */
  timeout: optional(duration({ max: 10 * MINUTE })),
  maxTokens: optional(integer({ min: 1, max: 100_000 })),
  /** Whether the model may see private facts and lessons. By default only one on the local network may. */
  sharePrivate: optional(flag()),
  folderId: optional(text()),
  api: optional(choice(['native', 'openai'])),
  /** Ollama's context window, in tokens. */
  context: optional(integer({ min: 256, max: 1_000_000 })),
  /** How long Ollama keeps the model loaded after a request, in ms. */
  keepAlive: optional(duration({ max: 365 * DAY })),
})

export const llmSection: Section<ProviderConfig[] | undefined> = {
  schema: optional(list(provider)),
  check: (configs = []) =>
    configs.flatMap((config, index) =>
      [...problemsOf(config)].map(([key, code, message]) => ({ path: ['llm', index, key], code, message })),
    ),
}

export const budgetSection: Section<{ tokensPerDay: number }> = {
  schema: optional(section({ tokensPerDay: optional(integer({ min: 1 }), DEFAULT_TOKENS_PER_DAY) }), {}),
}

/** Returns the providers that the profile names or, with no `llm` section, that the environment does. */
export function providersFrom(
  config: readonly ProviderConfig[] | undefined,
  env: Environment,
): ProviderConfig[] {
  const providers = config ?? [...yandexFrom(env), ...ollamaFrom(env)]
  return providers.map(entry =>
    entry.provider === 'ollama' && !entry.apiKey && isOllamaCloud(entry.url)
      ? { ...entry, apiKey: keyFrom(env, 'OLLAMA_API_KEY') }
      : entry,
  )
}

/** Splits `gpt://FOLDER/MODEL`; a bare name has no folder. */
export function readYandexModel(model = 'yandexgpt'): { folder?: string; name: string } {
  const [, folder, name = model] = MODEL_URI.exec(model) ?? []
  return { folder, name }
}

function* problemsOf(config: ProviderConfig): Generator<Problem> {
  const owners = [
    ['folderId', 'yandexgpt'],
    ['api', 'yandexgpt'],
    ['context', 'ollama'],
    ['keepAlive', 'ollama'],
  ] as const
  for (const [key, owner] of owners) {
    if (config[key] !== undefined && config.provider !== owner) {
      yield [key, 'UNKNOWN_KEY', texts.otherProvider({ owner, name: key })]
    }
  }
  if (config.provider === 'yandexgpt') yield* yandexProblems(config)
  if (config.provider !== 'openai') return
  if (!config.url) yield missing('url', 'url: http://desktop.local:1234/v1')
  if (!config.model) yield missing('model', texts.listedName)
}

function* yandexProblems({ apiKey, folderId, model }: ProviderConfig): Generator<Problem> {
  const { folder } = readYandexModel(model)
  if (!apiKey) yield missing('apiKey', 'apiKey: "${YANDEX_API_KEY}"')
  if (folderId && !FOLDER_ID.test(folderId)) {
    yield ['folderId', 'BAD_VALUE', texts.badFolder]
  } else if (model?.includes('://') && !folder) {
    yield ['model', 'BAD_VALUE', texts.badModel]
  } else if (!folderId && !folder) {
    yield missing('folderId', 'folderId: "${YANDEX_FOLDER_ID}"')
  } else if (folderId && folder && folder !== folderId && model?.startsWith('gpt:')) {
    yield ['model', 'BAD_VALUE', texts.otherFolder]
  }
}

function missing(key: keyof ProviderConfig, fix: Text): Problem {
  return [key, 'MISSING_KEY', texts.missing({ name: key, fix })]
}

function yandexFrom(env: Environment): ProviderConfig[] {
  const apiKey = keyFrom(env, 'YANDEX_API_KEY')
  const folderId = variable(env, 'YANDEX_FOLDER_ID')
  if (!apiKey && !folderId) return []
  if (!apiKey || !folderId) {
    const [set, unset] = apiKey
      ? ['YANDEX_API_KEY', 'YANDEX_FOLDER_ID']
      : ['YANDEX_FOLDER_ID', 'YANDEX_API_KEY']
    throw new HerculesError('BAD_ENVIRONMENT', texts.halfSet({ set, unset }))
  }
  if (!FOLDER_ID.test(folderId)) throw new HerculesError('BAD_ENVIRONMENT', texts.badFolderVariable)
  return [{ provider: 'yandexgpt', apiKey, folderId }]
}

function ollamaFrom(env: Environment): ProviderConfig[] {
  const host = variable(env, 'OLLAMA_HOST')
  if (!host) return []
  const address = readOllamaHost(host)
  if (address) return [{ provider: 'ollama', url: address }]
  throw new HerculesError('BAD_ENVIRONMENT', texts.badOllamaHost)
}

function keyFrom(env: Environment, name: string): string | undefined {
  const key = variable(env, name)
  if (!key || v.is(secret(), key)) return key
  throw new HerculesError('BAD_ENVIRONMENT', texts.badKey({ name }))
}

/** Some env files pass quotes on as part of the value, and an empty variable means an unset one. */
function variable(env: Environment, name: string): string | undefined {
  return env[name]?.replace(/^[\s"']+|[\s"']+$/g, '') || undefined
}
