import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Approvals } from '../../access/approvals.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import { alertCourier } from './alert-courier.ts'
import { ApprovalCards, type Card } from './approval-cards.ts'
import { BotApi, botIdOf } from './bot-api.ts'
import { type Chat, Chats, destinationOf } from './chats.ts'
import type { TelegramConfig } from './config.ts'
import type { Desk } from './desk.ts'
import { Ledger } from './ledger.ts'
import { Outgoing, UNREACHABLE } from './outgoing.ts'
import { CODE_LASTS_MS, Pairing } from './pairing.ts'
import { Poller } from './poller.ts'
import { type Progress, Reception } from './reception.ts'
import { Requests } from './requests.ts'
import type { Invitation, TelegramView } from './views.ts'

const MAX_CHATS = 20

export interface TelegramParts extends Uses<'store' | 'outbox' | 'clock' | 'log'> {
  readonly notices: Alerts
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly desk: Desk
}

/** One bot, from when it is made until it is closed. */
export class TelegramGateway {
  readonly #parts: TelegramParts & { api: BotApi; chats: Chats; outgoing: Outgoing }
  readonly #ledgers: readonly Ledger<unknown>[]
  readonly #pairing: Pairing
  readonly #cards: ApprovalCards
  readonly #poller: Poller

  constructor(given: TelegramParts, config: TelegramConfig) {
    const { store, clock } = given
    const bot = botIdOf(config)
    const paired = new Ledger<Chat>(store, bot, 'chat')
    const cards = new Ledger<Card>(store, bot, 'card')
    const handled = new Ledger<Progress>(store, bot, 'update')
    const base = { ...given, api: new BotApi(config, clock), chats: new Chats(paired) }
    const parts = { ...base, outgoing: new Outgoing(base) }
    const requests = new Requests(parts)
    const pair = async (chat: Chat, username: string): Promise<void> => {
      await parts.chats.save(chat)
      this.#followChats()
      await requests.welcome(chat, username)
    }
    this.#parts = parts
    this.#ledgers = [paired, cards, handled]
    this.#pairing = new Pairing(clock)
    this.#cards = new ApprovalCards({ ...parts, cards })
    const reception = new Reception({ ...parts, pairing: this.#pairing, handled, requests, pair })
    this.#poller = new Poller({ ...parts, receive: arrival => reception.receive(arrival) })
    this.#followChats()
    void this.#poller.run()
  }

  /** Waits for nothing. Alerts stay in the outbox for the next gateway. */
  close(): void {
    const { api, chats, outbox } = this.#parts
    for (const chat of chats.list()) outbox.route(destinationOf(chat), undefined)
    this.#cards.stop()
    for (const ledger of this.#ledgers) ledger.close()
    api.close()
  }

  view(): TelegramView {
    const { bot, problem } = this.#poller
    const queues = this.#parts.outbox.status()
    const chats = this.#parts.chats.list().map(chat => {
      const { waiting = 0, error } = queues.find(queue => queue.destination === destinationOf(chat)) ?? {}
      return { id: chat.id, name: chat.name, group: chat.group, user: chat.user, waiting, error }
    })
    return { bot: bot?.username, problem, chats }
  }

  invite(): Invitation {
    const { bot, problem } = this.#poller
    if (!bot || problem) throw new HerculesError('NOT_DELIVERED', `No chat can be paired now. ${problem}`)
    if (this.#parts.chats.list().length >= MAX_CHATS)
      throw new HerculesError('TOO_MANY', `${MAX_CHATS} chats are paired. Unpair one, or use a group.`)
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
    if (!chat)
      throw new HerculesError(
        'NOT_FOUND',
        'No paired chat has this id. List them with: hercules-edge telegram',
      )
    const saved = chats.remove(chat)
    this.#followChats()
    if (await saved) return
    throw new HerculesError(
      'STORAGE',
      'The chat is unpaired, but that could not be saved, so a restart may undo it. Free some space.',
    )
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
