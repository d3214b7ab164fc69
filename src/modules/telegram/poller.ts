import { Backoff } from '../../base/backoff.ts'
import { validate } from '../../base/protocol/validate.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { messageOf, textOf } from '../../base/errors.ts'
import { type BotApi, TelegramError } from './bot-api.ts'
import { type Bot, botSchema, type Update, UPDATE_KINDS, updatesSchema } from './updates.ts'
import { texts } from './texts.ts'
import { type Message, type Text } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'

export const BATCH = 50
const HOLD_SECONDS = 25
const LONGEST_RETRY_MS = MINUTE
/** Two pollers of one bot win in turn, so a conflict is over only after this long without one. */
const CONFLICT_OVER_MS = 5 * MINUTE
const BAD_TOKEN = 'telegram:token'
const CONFLICT = 'telegram:conflict'

export interface Arrival {
  readonly update: Update
  readonly bot: Bot
  /** The update's greatest possible age now, given its date if it has one. It is Infinity if unknown. */
  readonly ageMs: (date?: number) => number
}

export interface PollerParts extends Uses<'clock' | 'log' | 'notices'> {
  readonly api: BotApi
  /** Resolves to whether the update was a new one from a paired person. */
  readonly receive: (arrival: Arrival) => Promise<boolean>
}

/** Fetches updates until the API is closed, through any trouble. */
export class UpdatePoller {
  bot: Bot | undefined
  problem: Text | undefined = texts.noAnswerYet
  readonly #parts: PollerParts
  /** The offset is sent only until confirmed: ids restart after an idle week, and it could discard them. */
  #offset: number | undefined
  /** When Telegram last had nothing more to give. */
  #drainedAt = -Infinity
  #behind = true
  readonly #backoff = new Backoff(2 * SECOND, LONGEST_RETRY_MS)
  #outageLogged = false
  #conflictAt: number

  constructor(parts: PollerParts) {
    this.#parts = parts
    this.#conflictAt = parts.clock.monotonic()
  }

  async run(): Promise<void> {
    const { api } = this.#parts
    while (!api.closed) await api.pause(await this.#poll().catch((error: unknown) => this.#failed(error)))
  }

  /** Resolves to the pause before the next poll. */
  async #poll(): Promise<number> {
    const { api, clock, receive } = this.#parts
    const bot = (this.bot ??= validate(botSchema, (await api.call('getMe', {})).result))
    // The backlog is fetched first without waiting, so that later updates are known to be fresh.
    const timeout = this.#behind ? 0 : HOLD_SECONDS
    const askedAt = clock.monotonic()
    const parameters = { offset: this.#offset, limit: BATCH, timeout, allowed_updates: UPDATE_KINDS }
    const { result, date } = await api.call('getUpdates', parameters)
    const updates = validate(updatesSchema, result)
    const answeredAt = clock.monotonic()
    const ageMs = this.#ageBy(date ?? (clock.synchronised() ? clock.now() : undefined))
    const last = updates.at(-1)
    this.#offset = last && last.update_id + 1
    this.#behind = updates.length >= BATCH
    if (!this.#behind) this.#drainedAt = answeredAt
    this.#succeeded(bot, timeout > 0)

    let wanted = false
    for (const update of updates) if (!api.closed && (await receive({ update, bot, ageMs }))) wanted = true
    // Polls are a second apart, so strangers or a server that answers at once cannot cause a busy loop.
    return wanted || (timeout === 0 && !last) ? 0 : askedAt + SECOND - answeredAt
  }

  /** A button's press has no date, but it came after the queue was last empty. */
  #ageBy(trueTime: number | undefined): Arrival['ageMs'] {
    const { clock } = this.#parts
    const [answeredAt, drainedAt] = [clock.monotonic(), this.#drainedAt]
    return date =>
      date === undefined || trueTime === undefined
        ? clock.monotonic() - drainedAt
        : trueTime - date * SECOND + clock.monotonic() - answeredAt
  }

  #succeeded({ username }: Bot, held: boolean): void {
    const { clock, log, notices } = this.#parts
    this.problem = undefined
    notices.resolve(BAD_TOKEN)
    if (clock.monotonic() - this.#conflictAt >= CONFLICT_OVER_MS) notices.resolve(CONFLICT)
    if (!held) return
    if (this.#outageLogged) log.info('Telegram answers again', { bot: username })
    this.#outageLogged = false
    this.#backoff.reset()
  }

  /** Returns the pause before the next try. */
  #failed(error: unknown): number {
    const { api, clock, log, notices } = this.#parts
    if (api.closed) return 0
    const { status = 0, retryAfterMs = 0 } = error instanceof TelegramError ? error : {}
    const [key, text] = troubleOf(status, messageOf(error)) ?? []
    if (key === CONFLICT) this.#conflictAt = clock.monotonic()
    if (key && text) notices.raise({ key, severity: 'warning', message: text })
    else if (!this.#outageLogged)
      log.warn('Telegram does not answer, and is tried again', { error: messageOf(error) })
    this.#outageLogged ||= !key
    this.problem = text ?? textOf(error)
    this.#offset = undefined
    this.#behind = true
    return retryAfterMs + this.#backoff.next()
  }
}

/** Returns an alert's key and message for trouble that only the owner can mend. */
function troubleOf(status: number, error: string): [key: string, message: Message] | undefined {
  if (status === 401 || status === 404) return [BAD_TOKEN, texts.badToken]
  return status === 409
    ? [CONFLICT, /webhook/i.test(error) ? texts.hasWebhook : texts.otherReader]
    : undefined
}
