import type { Approval, Decided } from '../../access/approvals.ts'
import { type Cancel, every } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { codeOf } from '../../base/errors.ts'
import type { Chat } from './chats.ts'
import type { BotRecords } from './records.ts'
import type { Posted } from './chat-writer.ts'
import { joined } from '../../base/texts.ts'
import { texts } from './texts.ts'
import { word } from '../../base/messages.ts'
import type { BotParts } from './parts.ts'

const LOOK_EVERY_MS = 30 * SECOND
export const DECIDED = { approve: texts.approved, reject: texts.rejected }

/** A message that shows an approval's buttons. */
export interface Card extends Posted {
  readonly approval: string
  readonly chatId: number
  readonly decided?: Decided
}

interface CardParts extends Pick<BotParts, 'chats' | 'approvals' | 'writer' | 'notices' | 'clock'> {
  readonly cards: BotRecords<Card>
}

/** Keeps each chat in step with the inbox. Nothing is queued, so approvals that have ended are never sent. */
export class ApprovalCards {
  readonly #parts: CardParts
  readonly #stops: readonly Cancel[]
  /** For each chat that is being updated, whether the inbox has changed again meanwhile. */
  readonly #busy = new Map<number, boolean>()

  constructor(parts: CardParts) {
    this.#parts = parts
    this.#stops = [
      every(parts.clock, LOOK_EVERY_MS, () => this.refresh()),
      parts.approvals.changes.subscribe(decided => {
        for (const [key, card] of parts.cards.entries())
          if (card.approval === decided?.id) void parts.cards.set(key, { ...card, decided })
        this.refresh()
      }),
    ]
  }

  stop(): void {
    for (const stop of this.#stops) stop()
  }

  refresh(): void {
    const { cards, chats } = this.#parts
    for (const [key, { chatId }] of cards.entries()) if (!chats.withId(chatId)) void cards.delete(key)
    for (const chat of chats.list()) {
      if (this.#busy.has(chat.id)) this.#busy.set(chat.id, true)
      else void this.#catchUp(chat)
    }
  }

  async #catchUp(chat: Chat): Promise<void> {
    try {
      do {
        this.#busy.set(chat.id, false)
        await this.#concludeEnded(chat)
        await this.#postNew(chat)
      } while (this.#busy.get(chat.id))
    } catch {
      // The next pass tries again. The poller reports outages, and the writer reports blocked chats.
    } finally {
      this.#busy.delete(chat.id)
    }
  }

  async #concludeEnded({ id, language }: Chat): Promise<void> {
    const { cards, approvals, writer } = this.#parts
    for (const [key] of cards.entries()) {
      const card = cards.get(key)
      if (card?.chatId !== id) continue
      const { approval, decided } = card
      const open = approvals.isUnderWay(approval) || approvals.list().some(each => each.id === approval)
      if (open && !decided) continue
      const outcome = [
        word(decided ? DECIDED[decided.decision] : texts.noLongerWaits, language),
        decided?.text,
      ]
      await writer.conclude(id, card, outcome.filter(Boolean).join('\n')).catch((error: unknown) => {
        // Telegram rejects the edit of a message that was deleted.
        if (codeOf(error) !== 'REJECTED') throw error
      })
      void cards.delete(key)
    }
  }

  async #postNew(chat: Chat): Promise<void> {
    const { cards, approvals, writer, notices } = this.#parts
    const keyOf = ({ id }: Approval): string => `${chat.id} ${id}`
    const unposted = (): Approval | undefined => approvals.list().find(each => !cards.get(keyOf(each)))
    for (let approval = unposted(); approval; approval = unposted()) {
      const { id } = approval
      const buttons = (['approve', 'reject'] as const).map(action => ({
        text: word(texts[action], chat.language),
        action,
        id,
      }))
      const text = word(joined([texts.needsApproval, approval.text], '\n'), chat.language)
      const posted = await writer.send(chat, text, { buttons, silent: notices.quiet })
      void cards.set(keyOf(approval), { ...posted, approval: id, chatId: chat.id })
    }
  }
}
