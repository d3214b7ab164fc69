import { setMaxListeners } from 'node:events'
import * as v from 'valibot'
import { MASK } from '../../base/profile/secrets.ts'
import { type Clock, withTimeout } from '../../base/clock.ts'
import { HOUR, SECOND } from '../../base/duration.ts'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { type HttpResponse, httpRequest } from '../../base/http-client.ts'
import { REACH_WITHIN_MS } from '../../base/outgoing.ts'
import type { TelegramConfig } from './config.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'

/** A whole batch of the longest messages must fit, or a stranger could jam the queue with them. */
const MAX_REPLY_BYTES = 8 * 1024 * 1024
const LONGEST_RETRY_AFTER_MS = HOUR

const replySchema = v.object({
  ok: v.boolean(),
  result: v.optional(v.unknown()),
  description: v.optional(v.string(), ''),
  parameters: v.optional(
    v.object({ retry_after: v.optional(v.number(), 0), migrate_to_chat_id: v.optional(v.number()) }),
    {},
  ),
})

/** A failed call of the Bot API. Its message never holds the token. */
export class TelegramError extends HerculesError {
  /** Zero if the Bot API did not answer. */
  readonly status: number
  readonly retryAfterMs: number
  readonly migratedTo: number | undefined

  constructor(
    text: Text,
    { status = 0, retryAfterMs = 0, migratedTo }: Partial<Omit<TelegramError, keyof HerculesError>> = {},
  ) {
    super('NOT_DELIVERED', text)
    this.status = status
    this.retryAfterMs = retryAfterMs
    this.migratedTo = migratedTo
  }
}

export interface CallParameters {
  readonly [name: string]: unknown
  readonly chat_id?: number
  /** Seconds for which the server may hold the request. */
  readonly timeout?: number
}

export interface Answer {
  readonly result: unknown
  /** The server's own time, if it gave it. */
  readonly date: number | undefined
}

export function botIdOf({ token }: TelegramConfig): number {
  return Number.parseInt(token, 10)
}

/** The only part that knows the token. */
export class BotApi {
  readonly #base: string
  readonly #secret: string
  readonly #clock: Clock
  readonly #closing = new AbortController()
  /** By chat or method: the monotonic time before which Telegram asked not to be called. */
  readonly #notBefore = new Map<number | string, number>()

  constructor({ url, token }: TelegramConfig, clock: Clock) {
    this.#base = `${url.replace(/\/+$/, '')}/bot${token}/`
    this.#secret = token.slice(token.indexOf(':') + 1)
    this.#clock = clock
    // The limit on listeners is lifted, since every chat can have a call or a pause under way.
    setMaxListeners(0, this.#closing.signal)
  }

  get closed(): boolean {
    return this.#closing.signal.aborted
  }

  /** Ends every call and pause at once. */
  close(): void {
    this.#closing.abort()
  }

  pause(ms: number): Promise<void> {
    const { signal } = this.#closing
    if (signal.aborted || ms <= 0) return Promise.resolve()
    return new Promise(resolve => {
      const cancel = this.#clock.after(ms, end)
      signal.addEventListener('abort', end)
      function end(): void {
        cancel()
        signal.removeEventListener('abort', end)
        resolve()
      }
    })
  }

  async call(method: string, parameters: CallParameters, signal?: AbortSignal): Promise<Answer> {
    const scope = parameters.chat_id ?? method
    const left = (this.#notBefore.get(scope) ?? 0) - this.#clock.monotonic()
    if (left > 0) throw new TelegramError(texts.askedForPause, { status: 429, retryAfterMs: left })

    const { status, headers, body } = await this.#post(method, parameters, signal)
    // The token is masked, since a proxy can quote the address and a person can paste it into a chat.
    const reply = replyIn(body.replaceAll(this.#secret, MASK))
    if (!reply) throw new TelegramError(texts.notBotApi({ status }))
    if (reply.ok) return { result: reply.result, date: Date.parse(headers.date ?? '') || undefined }

    const retryAfterMs = Math.min(reply.parameters.retry_after * SECOND, LONGEST_RETRY_AFTER_MS)
    if (retryAfterMs > 0) this.#notBefore.set(scope, this.#clock.monotonic() + retryAfterMs)
    const details = { status, retryAfterMs, migratedTo: reply.parameters.migrate_to_chat_id }
    throw new TelegramError(texts.answered({ status, description: reply.description.slice(0, 200) }), details)
  }

  #post(method: string, parameters: CallParameters, given: AbortSignal | undefined): Promise<HttpResponse> {
    const others = given ? [this.#closing.signal, given] : [this.#closing.signal]
    const post = (signal: AbortSignal): Promise<HttpResponse> =>
      httpRequest(this.#base + method, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(parameters),
        signal,
        maxBytes: MAX_REPLY_BYTES,
      }).catch((error: unknown) => {
        const cause = (codeOf(error) ?? messageOf(error)).replaceAll(this.#secret, MASK)
        throw new TelegramError(
          texts.unreachable({ cause: signal.aborted && !this.closed ? texts.tooSlow : cause }),
        )
      })
    return withTimeout(this.#clock, (parameters.timeout ?? 0) * SECOND + REACH_WITHIN_MS, post, others)
  }
}

function replyIn(body: string): v.InferOutput<typeof replySchema> | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), replySchema), body)
  return parsed.success ? parsed.output : undefined
}
