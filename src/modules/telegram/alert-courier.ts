import { eventText, isEnding, messageIn, nameText, timeText } from '../../control/alerts/couriers.ts'
import type { Courier } from '../../base/outbox/outbox.ts'
import type { Chat } from './chats.ts'
import { joined } from '../../base/texts.ts'
import { texts } from './texts.ts'
import { word } from '../../base/messages.ts'
import type { BotParts } from './parts.ts'

/** Each chat has its own queue, so one that is dead holds up no other. */
export function alertCourier(chat: Chat, { chats, writer, notices, answerer }: BotParts): Courier['send'] {
  return async (parcel, signal) => {
    const { language } = chats.get(chat.key) ?? chat
    const { alertId, event, severity, message } = messageIn(parcel, language)
    const sender = answerer.sender()
    const lines = [
      joined([texts[isEnding(event) ? event : severity], nameText(sender)], ': '),
      isEnding(event) ? message : eventText(event, message),
      timeText(parcel, event, sender),
    ]
    const unheard = notices.active().some(alert => alert.id === alertId && alert.acknowledgedAt === null)
    const buttons = unheard
      ? [{ text: word(texts.acknowledge, language), action: 'acknowledge', id: alertId } as const]
      : []
    await writer.send(chat, word(joined(lines, '\n'), language), { buttons, signal })
  }
}
