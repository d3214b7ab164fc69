import type { Bus, Listener } from './bus.ts'
import type { Message, MessageOf } from './frames.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Envelope } from '../../base/protocol/envelope.ts'
import type { Clock } from '../../base/clock.ts'
import { envelopeIn, receive, type ReceptionParts } from '../../server/receive.ts'
import { Tickets } from './tickets.ts'

type Parts = ReceptionParts & { readonly clock: Clock }

/** Answers on this process's subject and in its group's queue. */
export function serveNats(bus: Bus, group: string | undefined, parts: Parts): void {
  const tickets = new Tickets(parts.clock)
  const take: Listener = ({ card, message }, answer) => {
    if (message.type === 'hello') answer(announce(card, message))
    if (message.type === 'request') void respond(card, message, answer)
  }
  bus.listen(bus.subjects.of(parts.access.credentials), take)
  if (group !== undefined) bus.listen(bus.subjects.group(group), take, group)

  /** A hello may be a replay, so its card is not shown to the authenticator, where it could pin an id. */
  function announce(card: Card, message: MessageOf<'hello'>): Message {
    const { agent } = parts
    const { rev, load } = agent.ping
    // Whoever asks here has no HTTP address for this agent.
    const manifest = message.rev === rev ? undefined : agent.manifest(`http://${agent.id}.invalid`)
    return { type: 'announcement', rev, load, manifest, ticket: tickets.issue(card) }
  }

  /** A stale request gets no answer, since a refusal of a replay could pass for a refusal of the original. */
  async function respond(
    card: Card,
    message: MessageOf<'request'>,
    answer: (message: Message) => void,
  ): Promise<void> {
    const { cipher } = bus
    const leg = { peer: card, ticket: message.ticket }
    const left = Math.floor(message.validMs - (tickets.spend(message.ticket, card) ?? Infinity))
    if (!(left >= 1)) return
    const read = (): Envelope => {
      const envelope = envelopeIn(cipher.open(message.sealed, { ...leg, type: 'request' }) ?? '')
      return { ...envelope, timeoutMs: envelope.timeoutMs && Math.min(envelope.timeoutMs, left) }
    }
    const outcome = await receive({ transport: 'nats', card, read }, parts)
    const body = JSON.stringify('reply' in outcome ? outcome.reply : { error: outcome.error })
    answer({ type: 'response', sealed: cipher.seal(body, { ...leg, type: 'response' }) })
  }
}
