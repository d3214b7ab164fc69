import type { Alerts } from '../../control/alerts/alerts.ts'
import { isEnding, messageIn } from '../../control/alerts/couriers.ts'
import type { Courier } from '../../base/outbox/outbox.ts'
import { formatLocal } from '../../base/local-format.ts'
import type { Chat, Chats } from './chats.ts'
import type { Desk } from './desk.ts'
import type { Outgoing } from './outgoing.ts'
import { PHRASES } from './phrases.ts'

export interface CourierParts {
  readonly chats: Chats
  readonly outgoing: Outgoing
  readonly notices: Alerts
  readonly desk: Desk
}

/** Each chat has its own queue, so one that is dead holds up no other. */
export function alertCourier(chat: Chat, { chats, outgoing, notices, desk }: CourierParts): Courier['send'] {
  return async (parcel, signal) => {
    const { alertId, event, severity, message } = messageIn(parcel)
    const { name, timezone, simulated } = desk.sender()
    const phrases = PHRASES[(chats.get(chat.key) ?? chat).language]
    const time = formatLocal(parcel.at, timezone) + (parcel.era === null ? '' : phrases.clockNotSet)
    const lines = [
      `${phrases.headings[isEnding(event) ? event : severity]}: ${name}${simulated ? phrases.simulated : ''}`,
      event === 'repeated' ? phrases.still(message) : message,
      event === 'repeated' ? phrases.since(time) : time,
    ]
    const unheard = notices.active().some(alert => alert.id === alertId && alert.acknowledgedAt === null)
    const buttons = unheard
      ? [{ text: phrases.acknowledge, action: 'acknowledge', id: alertId } as const]
      : []
    await outgoing.send(chat, lines.join('\n'), { buttons, signal })
  }
}
