import { keepNewest } from '../../base/bounded.ts'
import { within } from '../../base/clock.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import type { Chat } from './chats.ts'
import type { BotRecords } from './records.ts'
import type { Pairing } from './pairing.ts'
import { type Arrival, BATCH } from './poller.ts'
import type { Requests } from './requests.ts'
import { type Message, type Press, saidTo } from './updates.ts'
import { languageIn } from '../../server/request.ts'
import { texts } from './texts.ts'
import { word } from '../../base/messages.ts'
import type { BotParts } from './parts.ts'

const LATE_AFTER_MS = 2 * MINUTE
/** A message waits at most this long for the one before, so a slow model cannot delay "stop the pump". */
const TURN_MS = 2 * SECOND
/** This is enough, since Telegram repeats only unconfirmed updates, which are at most one batch. */
const REMEMBERED = 4 * BATCH

export type Progress = 'begun' | 'done'

interface FilterParts extends Pick<BotParts, 'api' | 'chats' | 'writer' | 'audit' | 'clock' | 'log'> {
  readonly pairing: Pairing
  readonly handled: BotRecords<Progress>
  readonly requests: Requests
  readonly pair: (chat: Chat, bot: string) => Promise<void>
}

/** Decides whose update it is, and whether it is new and in time. A stranger is never answered. */
export class UpdateFilter {
  readonly #parts: FilterParts
  readonly #underWay = new Set<string>()
  /** The latest updates of people who were not paired. Telegram may yet deliver these again. */
  readonly #refused = new Set<string>()
  /** What the latest messages said, to tell an edit from a reaction. */
  readonly #texts = new Map<string, string | undefined>()

  constructor(parts: FilterParts) {
    this.#parts = parts
  }

  /** Resolves to whether the update was a new one from a paired person. */
  async receive(arrival: Arrival): Promise<boolean> {
    const { message, edited_message: edited, callback_query: press } = arrival.update
    if (press) return this.#press(press, arrival)
    if (message?.migrate_to_chat_id) this.#parts.chats.migrate(message.chat.id, message.migrate_to_chat_id)
    else if (message?.migrate_from_chat_id)
      this.#parts.chats.migrate(message.migrate_from_chat_id, message.chat.id)
    else if (message) return this.#message(message, arrival)
    else if (edited?.text) return this.#message(edited, arrival)
    return false
  }

  async #message(message: Message, { bot, update, ageMs }: Arrival): Promise<boolean> {
    const { chats, pairing, handled, requests, pair } = this.#parts
    const { from, chat: place, date } = message
    const said = saidTo(bot, message)
    if (!said || !from || from.is_bot || message.sender_chat) return false
    const copied = message.forward_origin || message.via_bot ? 'forwarded' : undefined
    const unfit = update.edited_message ? 'edited' : copied
    // The update's id is not used as the key, because Telegram can reuse it.
    const original = `${place.id}:${message.message_id}:${date}`
    const key = unfit ? `${original}:${unfit}` : original
    const known = chats.withId(place.id)

    if (!unfit && [undefined, 'start'].includes(said.command) && pairing.redeem(said.text, from.id)) {
      const chat = { ...newChat(message, from), ...(known && { key: known.key }) }
      // What was sent before the code must not gain the owner's rights by being delivered again.
      for (const earlier of this.#refused) void handled.set(earlier, 'done')
      this.#refused.clear()
      this.#texts.set(original, message.text)
      return this.#once(key, chat, () => pair(chat, bot.username))
    }
    if (!known || !chats.isOwner(from.id)) {
      this.#refuse(key, from.id, 'message')
      return false
    }
    const late = (): boolean => ageMs(date) > LATE_AFTER_MS
    if (update.edited_message && !this.#isRewritten(original, message, late())) return false
    keepNewest(this.#texts.set(original, message.text), REMEMBERED)
    const origin = { key, chat: known, user: from.id, messageId: message.message_id, bot: bot.username }
    return this.#once(key, known, () => requests.message({ ...origin, late: late() }, said, unfit))
  }

  async #press(press: Press, { bot, ageMs }: Arrival): Promise<boolean> {
    const { chats, requests, writer } = this.#parts
    const { id, from, message, data } = press
    const chat = message && chats.withId(message.chat.id)
    if (!chat || !chats.isOwner(from.id)) {
      this.#refuse(id, from.id, 'press')
      if (chat) void writer.toast(id, word(texts.onlyOwner, chat.language))
      return false
    }
    const origin = { key: id, chat, user: from.id, messageId: message.message_id, bot: bot.username }
    return this.#once(id, chat, () =>
      requests.press({ ...origin, late: ageMs() > LATE_AFTER_MS }, data, message.text),
    )
  }

  #refuse(key: string, user: number, kind: 'message' | 'press'): void {
    keepNewest(this.#refused.add(key), BATCH)
    this.#parts.audit.addRefusal(`telegram:${user}`, `telegram /${kind}`, 'NOT_PAIRED')
  }

  /** Whether the text changed, as reactions come as edits too. A forgotten message may already have run. */
  #isRewritten(key: string, { text }: Message, old: boolean): boolean {
    return this.#texts.has(key) ? this.#texts.get(key) !== text : !old && !this.#parts.handled.get(key)
  }

  /** The update is recorded before it is acted on, so that a restart cannot make it act twice. */
  async #once(key: string, chat: Chat, act: () => Promise<void>): Promise<boolean> {
    const { api, handled, writer, clock, log } = this.#parts
    const progress = handled.get(key)
    if (progress === 'done' || this.#underWay.has(key)) return false
    for (const [old] of handled.entries().slice(0, -REMEMBERED)) void handled.delete(old)
    this.#underWay.add(key)
    await handled.set(key, 'begun')
    if (api.closed) return false
    const work = (progress === 'begun' ? writer.reply(chat, texts.cutOff) : act())
      .catch((error: unknown) => log.error('A Telegram update failed', { error: messageOf(error) }))
      .then(() => {
        this.#underWay.delete(key)
        if (!api.closed) void handled.set(key, 'done')
      })
    await within(clock, TURN_MS, work, 'The next update goes ahead.').catch(() => {})
    return true
  }
}

function newChat({ chat }: Message, from: NonNullable<Message['from']>): Chat {
  return {
    key: String(chat.id),
    id: chat.id,
    name: (chat.title ?? chat.first_name ?? '').replace(/\p{Cc}/gu, ' ').slice(0, 128),
    group: chat.type !== 'private',
    user: from.id,
    language: languageIn({ 'accept-language': from.language_code }),
  }
}
