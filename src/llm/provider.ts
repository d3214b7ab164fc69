import type { Clock } from '../runtime/clock.ts'
import { formatDuration, MINUTE } from '../runtime/duration.ts'
import { messageOf } from '../runtime/errors.ts'
import { type ProviderConfig, readYandexModel } from './config.ts'
import type { Dialect, Prompt } from './dialects/dialect.ts'
import { Fault } from './fault.ts'
import type { Completion } from './model.ts'
import { maySeePrivate, withoutPrivate } from './privacy.ts'
import { quote } from './redact.ts'
import { readReply } from './reply.ts'

const DEFAULT_TIMEOUT_MS = MINUTE

const DIALECTS: Readonly<Record<ProviderConfig['provider'], (config: ProviderConfig) => Promise<Dialect>>> = {
  yandexgpt: async config => (await import('./dialects/yandex.ts')).yandex(config),
  ollama: async config => (await import('./dialects/ollama.ts')).ollama(config),
  openai: async config => (await import('./dialects/openai.ts')).openai(config),
}

/** One configured provider: single attempts, each bounded in time, that fail only with a `Fault` fit to show. */
export class Provider {
  readonly timeout: number
  readonly #config: ProviderConfig
  readonly #clock: Clock
  readonly #inFlight = new Set<AbortController>()
  #loading: Promise<Dialect> | undefined
  #dialect: Dialect | undefined

  constructor(config: ProviderConfig, clock: Clock) {
    this.timeout = config.timeout ?? DEFAULT_TIMEOUT_MS
    this.#config = config
    this.#clock = clock
  }

  get name(): string {
    const { provider, model } = this.#config
    const name = provider === 'yandexgpt' ? readYandexModel(model).name : model
    return `${provider}/${name ?? this.#dialect?.chosenModel?.() ?? 'auto'}`
  }

  async complete({ messages, tools, traceId }: Prompt, timeoutMs = this.timeout): Promise<Completion> {
    const prompt = {
      messages: maySeePrivate(this.#config) ? messages : withoutPrivate(messages),
      tools,
      traceId,
    }
    const connection = new AbortController()
    const cancel = this.#clock.after(timeoutMs, () => connection.abort())
    this.#inFlight.add(connection)
    try {
      this.#dialect ??= await (this.#loading ??= DIALECTS[this.#config.provider](this.#config))
      const reply = await this.#dialect.send(prompt, connection.signal)
      const { message, ...rest } = readReply(reply, prompt)
      const sawPrivate = prompt.messages.some(each => each.private)
      return { ...rest, message: sawPrivate ? { ...message, private: true } : message, model: this.name }
    } catch (error) {
      throw this.#explain(connection.signal.aborted ? tooSlow(timeoutMs) : error)
    } finally {
      cancel()
      this.#inFlight.delete(connection)
    }
  }

  /** Closes the connections of every attempt in flight. */
  abort(): void {
    for (const connection of this.#inFlight) connection.abort()
  }

  /** Joins cause, the server's words and the fix into the message, and forgets the unmasked words. */
  #explain(error: unknown): Fault {
    const fault =
      error instanceof Fault ? error : new Fault('rejected', 'It failed', { said: messageOf(error) })
    const { said = '', fix, ...details } = fault.details
    const words = quote(said, this.#config)
    const advice = fix ?? this.#dialect?.fixes[fault.kind]
    const message = `${fault.message}${words && `: "${words}"`}.${advice ? ` ${advice}` : ''}`
    return new Fault(fault.kind, message, details)
  }
}

function tooSlow(ms: number): Fault {
  const fix = 'Check the server, allow more time, or choose a faster model.'
  return new Fault('timeout', `No reply came within ${formatDuration(ms)}`, { fix })
}
