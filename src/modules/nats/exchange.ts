/** The sender's side of a request, in two steps: a hello fetches a ticket, and the request spends it. */
import * as v from 'valibot'
import type { Envelope, Reply } from '../../base/protocol/envelope.ts'
import { DEFAULT_TIMEOUT_MS } from '../../base/protocol/limits.ts'
import { parseJson } from '../../base/protocol/validate.ts'
import type { Clock } from '../../base/clock.ts'
import { notDelivered, replyIn, turnedAway } from '../../base/protocol/delivery.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Trust } from '../../access/identity/trust.ts'
import type { Bus } from './bus.ts'
import type { MessageOf, Signed } from './frames.ts'

export type Announced = Signed<MessageOf<'announcement'>>

export interface ExchangeParts {
  readonly bus: Bus
  readonly trust: Trust
  readonly clock: Clock
}

export interface Hello {
  readonly subject: string
  readonly rev: string | undefined
  readonly signal: AbortSignal
  /** Chooses whose answer to accept. It is given only cards whose holder has just answered. */
  readonly from: (card: Card) => boolean
}

export interface Delivery {
  readonly to: Announced
  readonly envelope: Envelope
  /** A monotonic time from before the hello was sent. */
  readonly startedAt: number
  readonly signal: AbortSignal
}

const refusalSchema = v.object({ error: v.object({ code: v.string(), message: v.string() }) })

/** Sends a hello. It holds none of the user's data, so it may go to anyone. */
export function greet(bus: Bus, { subject, rev, signal, from }: Hello): Promise<Announced> {
  return bus.ask({
    subject,
    message: { type: 'hello', rev },
    signal,
    accept: ({ card, message }) =>
      message.type === 'announcement' && from(card) ? { card, message } : undefined,
  })
}

/** Fails as a link's `send` does. */
export async function deliver(
  { to, envelope, startedAt, signal }: Delivery,
  { bus, trust, clock }: ExchangeParts,
): Promise<Reply> {
  const leg = { peer: to.card, ticket: to.message.ticket }
  // The ticket was issued after `startedAt`, so it expires by the deadline, whatever the clocks say.
  const validMs = Math.floor((envelope.timeoutMs ?? DEFAULT_TIMEOUT_MS) - (clock.monotonic() - startedAt))
  if (validMs < 1) throw notDelivered('It was too late to send it.')
  if (!trust.trusts(to.card)) throw notDelivered('It is not trusted here.')
  const sealed = bus.cipher.seal(JSON.stringify(envelope), { ...leg, type: 'request' })
  const text = await bus.ask({
    subject: bus.subjects.of(to.card),
    message: { type: 'request', ticket: leg.ticket, validMs, sealed },
    signal,
    accept: ({ card, message }) =>
      message.type === 'response' && card.fingerprint === to.card.fingerprint
        ? bus.cipher.open(message.sealed, { ...leg, type: 'response' })
        : undefined,
  })
  const refusal = refusalIn(text)
  if (refusal) throw turnedAway(refusal.code, refusal.message)
  return replyIn(() => parseJson(text))
}

function refusalIn(text: string): { code: string; message: string } | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), refusalSchema), text)
  return parsed.success ? parsed.output.error : undefined
}
