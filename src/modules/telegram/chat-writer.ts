import * as v from 'valibot'
import { validate } from '../../base/protocol/validate.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { type BotApi, TelegramError } from './bot-api.ts'
import type { Chat, Chats } from './chats.ts'
import { texts } from './texts.ts'
import { type Text, word } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'

/** The prefix of the alert key for a chat that has blocked or removed the bot. */
export const UNREACHABLE = 'telegram:chat:'
const MAX_TEXT_LENGTH = 4096
const MAX_TOAST_LENGTH = 200
const REPLY_WITHIN_MS = 2 * MINUTE
const RETRY_MS = 5 * SECOND
/** No `parse_mode` keeps text literal. No preview keeps Telegram from fetching a URL that a model wrote. */
const PLAIN = { link_preview_options: { is_disabled: true } }
/** Matches Telegram's refusals of a message's content. No other error is a reason to drop a message. */
const BAD_MESSAGE = /too[ _]long|empty|UTF-8|can't parse|button|markup|entit(y|ies)/i
const sentSchema = v.object({ message_id: v.number() })

type Action = 'approve' | 'reject' | 'acknowledge'

interface Button {
  readonly text: string
  readonly action: Action
  readonly id: string
}

export interface SendOptions {
  readonly buttons?: readonly Button[]
  readonly silent?: boolean
  readonly replyTo?: number | undefined
  readonly signal?: AbortSignal
}

/** The last part of what was sent, which has the buttons. */
export interface Posted {
  readonly messageId: number
  readonly text: string
}

export interface WriterParts extends Uses<'notices' | 'clock' | 'log'> {
  readonly api: BotApi
  readonly chats: Chats
}

/** Sends all that the bot says. `send` and `conclude` fail with REJECTED where trying again cannot help. */
export class ChatWriter {
  readonly #parts: WriterParts

  constructor(parts: WriterParts) {
    this.#parts = parts
  }

  async send(chat: Chat, text: string, { buttons = [], ...options }: SendOptions): Promise<Posted> {
    const [last = '', ...earlier] = split(text).toReversed()
    for (const part of earlier.toReversed()) await this.#sendPart(chat, part, options)
    return { messageId: await this.#sendPart(chat, last, { ...options, buttons }), text: last }
  }

  /** Tries to send an answer only a few times, since a late one would mislead. It never rejects. */
  async reply(chat: Chat, text: Text, replyTo?: number): Promise<void> {
    const { api, clock, log } = this.#parts
    const deadline = clock.monotonic() + REPLY_WITHIN_MS
    const attempt = async (part: string): Promise<unknown> =>
      this.#sendPart(chat, part, { replyTo }).catch(async (error: unknown) => {
        if (!(error instanceof TelegramError) || api.closed || isShutOut(error)) throw error
        const wait = error.retryAfterMs || RETRY_MS
        if (clock.monotonic() + wait > deadline) throw error
        await api.pause(wait)
        return attempt(part)
      })
    try {
      for (const part of split(word(text, chat.language))) await attempt(part)
    } catch (error) {
      if (!api.closed)
        log.warn('An answer did not reach Telegram', { chat: chat.id, error: messageOf(error) })
    }
  }

  /** Puts `outcome` under a message, in place of its buttons. */
  async conclude(chatId: number, { messageId, text }: Posted, outcome: string): Promise<void> {
    const ending = `\n\n${cut(outcome, MAX_TEXT_LENGTH / 2)}`
    const edited = cut(text, MAX_TEXT_LENGTH - ending.length) + ending
    await this.#parts.api
      .call('editMessageText', { chat_id: chatId, message_id: messageId, text: edited, ...PLAIN })
      .catch((error: unknown) => Promise.reject(finalIfRefused(error)))
  }

  /** Stops a pressed button's spinner. Telegram allows this only for a few seconds, so it may well fail. */
  async toast(pressId: string, text = ''): Promise<void> {
    const parameters = { callback_query_id: pressId, text: cut(text, MAX_TOAST_LENGTH) }
    await this.#parts.api.call('answerCallbackQuery', parameters).catch(() => {})
  }

  async #sendPart({ key }: Chat, text: string, options: SendOptions): Promise<number> {
    const { api, chats, notices } = this.#parts
    const { buttons = [], silent, replyTo, signal } = options
    const chat = chats.get(key)
    if (!chat) throw new HerculesError('REJECTED', texts.notPaired)
    const row = buttons.map(button => ({ text: button.text, callback_data: `${button.action} ${button.id}` }))
    const message = {
      chat_id: chat.id,
      text,
      ...PLAIN,
      disable_notification: silent,
      reply_markup: row.length > 0 ? { inline_keyboard: [row] } : undefined,
      reply_parameters: replyTo && { message_id: replyTo, allow_sending_without_reply: true },
    }
    try {
      const { result } = await api.call('sendMessage', message, signal)
      notices.resolve(UNREACHABLE + chat.key)
      return validate(sentSchema, result).message_id
    } catch (error) {
      if (!(error instanceof TelegramError)) throw error
      if (error.migratedTo !== undefined) chats.migrate(chat.id, error.migratedTo)
      else if (isShutOut(error)) this.#reportShutOut(chat, error)
      else throw finalIfRefused(error)
      throw error
    }
  }

  #reportShutOut(chat: Chat, error: TelegramError): void {
    if (!this.#parts.chats.get(chat.key)) return
    const message = texts.shutOut({ name: chat.name, error: error.text, id: chat.id })
    this.#parts.notices.raise({ key: UNREACHABLE + chat.key, severity: 'warning', message })
  }
}

/** Whether the bot was blocked, removed or muted, which a person can undo. Telegram's wording varies. */
function isShutOut({ status, message, migratedTo }: TelegramError): boolean {
  return status === 403 || (status === 400 && migratedTo === undefined && !BAD_MESSAGE.test(message))
}

function finalIfRefused(error: unknown): unknown {
  const refused = error instanceof TelegramError && error.status === 400
  return refused ? new HerculesError('REJECTED', error.text) : error
}

/** Shortens a text without splitting a surrogate pair. */
function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')
}

/** Splits at a line end or space in a part's second half, if any. Telegram refuses blank parts. */
function split(text: string): string[] {
  const parts: string[] = []
  for (let rest = text.replace(/\p{Cs}/gu, '\uFFFD'); rest;) {
    const most = cut(rest, MAX_TEXT_LENGTH)
    const breaks = most === rest ? [] : ['\n', ' '].map(mark => most.lastIndexOf(mark) + 1)
    const end = breaks.find(at => at > MAX_TEXT_LENGTH / 2) ?? most.length
    parts.push(rest.slice(0, end))
    rest = rest.slice(end)
  }
  return parts.filter(part => part.trim())
}
