import { randomBytes, randomUUID } from 'node:crypto'
import type { Courier } from '../../base/outbox/outbox.ts'
import { retryWait } from '../../base/backoff.ts'
import type { Cancel } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { codeOf, messageOf } from '../../base/errors.ts'
import { REACH_WITHIN_MS } from '../../base/outgoing.ts'
import { type AlertMessage, bodyOf } from './couriers.ts'
import { inEnglish } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from './texts.ts'

const ATTEMPTS = 5
const FIRST_RETRY_MS = 10 * SECOND

/** Tells an address that it was removed. The outbox is not used, as it would retry at the new address. */
export function sendFarewell(
  destination: string,
  send: Courier['send'],
  { timeline, clock, log }: Uses<'timeline' | 'clock' | 'log'>,
): Cancel {
  const told: AlertMessage = {
    alertId: randomBytes(5).toString('hex'),
    event: 'raised',
    key: 'alerts:removed',
    severity: 'warning',
    message: inEnglish(texts.farewell),
  }
  const parcel = {
    id: randomUUID(),
    destination,
    ...timeline.stamp(),
    urgent: true,
    body: bodyOf(told, texts.farewell),
  }
  const cancelled = new AbortController()
  let cancelTimer: Cancel

  async function attempt(number: number): Promise<void> {
    const timeout = new AbortController()
    cancelTimer = clock.after(REACH_WITHIN_MS, () => timeout.abort())
    try {
      await send(parcel, AbortSignal.any([timeout.signal, cancelled.signal])).finally(cancelTimer)
    } catch (error) {
      if (cancelled.signal.aborted) return
      if (number < ATTEMPTS && codeOf(error) !== 'REJECTED')
        cancelTimer = clock.after(retryWait(number - 1, FIRST_RETRY_MS), () => void attempt(number + 1))
      else
        log.warn('A removed destination could not be told so', { to: destination, error: messageOf(error) })
    }
  }

  void attempt(1)
  return () => {
    cancelTimer()
    cancelled.abort()
  }
}
