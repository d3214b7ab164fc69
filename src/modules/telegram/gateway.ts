import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { alertCourier } from './alert-courier.ts'
import { ApprovalCards, type Card } from './approval-cards.ts'
import { BotApi, botIdOf } from './bot-api.ts'
import { type Chat, Chats, destinationOf } from './chats.ts'
import type { TelegramConfig } from './config.ts'
import { BotRecords } from './records.ts'
import { ChatWriter, UNREACHABLE } from './chat-writer.ts'
import { CODE_LASTS_MS, Pairing } from './pairing.ts'
import { UpdatePoller } from './poller.ts'
import { type Progress, UpdateFilter } from './update-filter.ts'
import { Requests } from './requests.ts'
import type { Invitation, TelegramView } from './views.ts'
import { word } from '../../base/messages.ts'
import { texts } from './texts.ts'
import type { BotParts } from './parts.ts'

const MAX_CHATS = 20

/** Runs one bot, from when it is made until it is closed. */
export class TelegramGateway {
  readonly #parts: BotParts
  readonly #kept: readonly BotRecords<unknown>[]
  readonly #pairing: Pairing
  readonly #cards: ApprovalCards
  readonly #poller: UpdatePoller

  constructor(given: Omit<BotParts, 'api' | 'chats' | 'writer'>, config: TelegramConfig) {
    const { store, clock } = given
    const bot = botIdOf(config)
    const chats = new Chats(store, bot, 'chat')
    const cards = new BotRecords<Card>(store, bot, 'card')
    const handled = new BotRecords<Progress>(store, bot, 'update')
    const base = { ...given, api: new BotApi(config, clock), chats }
    const parts = { ...base, writer: new ChatWriter(base) }
    const requests = new Requests(parts)
    const pair = async (chat: Chat, username: string): Promise<void> => {
      await chats.save(chat)
      this.#followChats()
      await requests.welcome(chat, username)
    }
    this.#parts = parts
    this.#kept = [chats, cards, handled]
    this.#pairing = new Pairing(clock)
    this.#cards = new ApprovalCards({ ...parts, cards })
    const filter = new UpdateFilter({ ...parts, pairing: this.#pairing, handled, requests, pair })
    this.#poller = new UpdatePoller({ ...parts, receive: arrival => filter.receive(arrival) })
    this.#followChats()
    void this.#poller.run()
  }

  /** Returns at once. Unsent alerts stay in the outbox for the next gateway. */
  close(): void {
    const { api, chats, outbox } = this.#parts
    for (const chat of chats.list()) outbox.route(destinationOf(chat), undefined)
    this.#cards.stop()
    for (const records of this.#kept) records.close()
    api.close()
  }

  view(language: string): TelegramView {
    const { bot, problem } = this.#poller
    const queues = this.#parts.outbox.status(language)
    const chats = this.#parts.chats.list().map(chat => {
      const { waiting = 0, error } = queues.find(queue => queue.destination === destinationOf(chat)) ?? {}
      return { id: chat.id, name: chat.name, group: chat.group, user: chat.user, waiting, error }
    })
    return { bot: bot?.username, problem: problem && word(problem, language), chats }
  }

  invite(): Invitation {
    const { bot, problem } = this.#poller
    if (!bot || problem)
      throw new HerculesError('NOT_DELIVERED', texts.cannotPair({ problem: problem ?? '' }))
    if (this.#parts.chats.list().length >= MAX_CHATS)
      throw new HerculesError('TOO_MANY', texts.tooManyChats({ most: MAX_CHATS }))
    const code = this.#pairing.begin()
    const address = `https://t.me/${bot.username}`
    return {
      bot: bot.username,
      code,
      link: `${address}?start=${code}`,
      groupLink: `${address}?startgroup=${code}`,
      expiresInSeconds: CODE_LASTS_MS / SECOND,
    }
  }

  async unpair(id: string): Promise<void> {
    const { chats } = this.#parts
    const chat = chats.withId(Number(id))
    if (!chat) throw new HerculesError('NOT_FOUND', texts.noSuchChat)
    const saved = chats.delete(chat.key)
    this.#followChats()
    if (!(await saved)) throw new HerculesError('STORAGE', texts.unpairNotSaved)
  }

  #followChats(): void {
    const { api, chats, notices } = this.#parts
    if (api.closed) return
    notices.deliverTo(
      new Map(chats.list().map(chat => [destinationOf(chat), alertCourier(chat, this.#parts)])),
    )
    const possible = chats.list().map(({ key }) => UNREACHABLE + key)
    for (const { key } of notices.active())
      if (key.startsWith(UNREACHABLE) && !possible.includes(key)) notices.resolve(key)
    this.#cards.refresh()
  }
}
