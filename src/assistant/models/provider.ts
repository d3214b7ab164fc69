import { setMaxListeners } from 'node:events'
import { type Clock, withTimeout } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import { type ProviderConfig, readYandexModel } from './config.ts'
import type { Dialect, Prompt } from './dialects/dialect.ts'
import { Fault } from './fault.ts'
import type { Completion, Message } from './model.ts'
import { maySeePrivate, withoutPrivate } from './privacy.ts'
import { quote } from './redact.ts'
import { readReply } from './reply.ts'
import { texts } from './texts.ts'
import { exactDurationText, joined } from '../../base/texts.ts'

const DEFAULT_TIMEOUT_MS = MINUTE
const LONGEST_LOAD_MS = 10 * MINUTE

const DIALECTS: Readonly<Record<ProviderConfig['provider'], (config: ProviderConfig) => Promise<Dialect>>> = {
  yandexgpt: async config => (await import('./dialects/yandex.ts')).yandex(config),
  ollama: async config => (await import('./dialects/ollama.ts')).ollama(config),
  openai: async config => (await import('./dialects/openai.ts')).openai(config),
}

/** One configured provider. Each attempt has a time limit, and fails only with a `Fault` safe to show. */
export class Provider {
  readonly timeout: number
  readonly #config: ProviderConfig
  readonly #clock: Clock
  readonly #closing = new AbortController()
  #loadingModel = false
  #loading: Promise<Dialect> | undefined
  #dialect: Dialect | undefined

  constructor(config: ProviderConfig, clock: Clock) {
    this.timeout = config.timeout ?? DEFAULT_TIMEOUT_MS
    this.#config = config
    this.#clock = clock
    setMaxListeners(0, this.#closing.signal)
  }

  get name(): string {
    const { provider, model } = this.#config
    const name = provider === 'yandexgpt' ? readYandexModel(model).name : model
    return `${provider}/${name ?? this.#dialect?.chosenModel?.() ?? 'auto'}`
  }

  complete(prompt: Prompt, timeoutMs = this.timeout): Promise<Completion> {
    const others = prompt.cancelled ? [this.#closing.signal, prompt.cancelled] : [this.#closing.signal]
    const attempt = (signal: AbortSignal): Promise<Completion> =>
      this.#send(prompt, signal).catch((error: unknown) => {
        if (signal.aborted) this.#keepLoading()
        const late = texts.tooSlow({ time: exactDurationText(timeoutMs) })
        throw this.#explain(signal.aborted ? new Fault('timeout', late, { fix: texts.raiseTimeout }) : error)
      })
    return withTimeout(this.#clock, timeoutMs, attempt, others)
  }

  /** Closes the connections of every attempt in flight, for good. */
  abort(): void {
    this.#closing.abort()
  }

  async #send({ messages, tools, traceId }: Prompt, signal: AbortSignal): Promise<Completion> {
    const allowed = maySeePrivate(this.#config) ? messages : withoutPrivate(messages)
    const prompt = { messages: withOneSystemMessage(allowed), tools, traceId }
    this.#dialect ??= await (this.#loading ??= DIALECTS[this.#config.provider](this.#config))
    const { message, ...rest } = readReply(await this.#dialect.send(prompt, signal), prompt)
    const sawPrivate = allowed.some(each => each.private)
    return { ...rest, message: sawPrivate ? { ...message, private: true } : message, model: this.name }
  }

  /** Loads the model in the background. Ollama stops loading when a request times out and hangs up. */
  #keepLoading(): void {
    if (this.#closing.signal.aborted || this.#loadingModel) return
    this.#loadingModel = true
    const load = async (signal: AbortSignal): Promise<unknown> => this.#dialect?.load?.(signal)
    void withTimeout(this.#clock, LONGEST_LOAD_MS, load, [this.#closing.signal])
      // A failure is ignored here, because the next request will report it.
      .catch(() => {})
      .finally(() => (this.#loadingModel = false))
  }

  /** Builds the message from the cause, the server's words and the fix. The unredacted words are dropped. */
  #explain(error: unknown): Fault {
    const fault =
      error instanceof Fault ? error : new Fault('rejected', texts.failed, { said: messageOf(error) })
    const { said = '', fix, ...details } = fault.details
    const words = quote(said, this.#config)
    const advice = fix ?? this.#dialect?.fixes[fault.kind]
    const cause = joined([fault.text, words ? `: "${words}".` : '.'], '')
    return new Fault(fault.kind, advice ? joined([cause, advice]) : cause, details)
  }
}

/** Merges the system messages, because some models' templates, such as Qwen's, refuse a second one. */
function withOneSystemMessage(messages: readonly Message[]): readonly Message[] {
  const system = messages.filter(({ role }) => role === 'system')
  if (system.length < 2) return messages
  const text = system.map(message => message.text).join('\n\n')
  return [{ role: 'system', text }, ...messages.filter(({ role }) => role !== 'system')]
}
