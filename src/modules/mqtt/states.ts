/** Entities as the messages that Home Assistant reads. */
import { SECOND } from '../../base/duration.ts'
import { word } from '../../base/messages.ts'
import { decimalsFor } from '../../base/protocol/excursion.ts'
import { type Entity, type Property, shownProperties } from '../../control/entities/entity.ts'
import type { Outgoing } from './send-queue.ts'
import type { Topics } from './topics.ts'

/** Home Assistant shows this as unknown. */
const UNKNOWN = 'None'

/** A value is sent before its availability, so that an old value is never shown as good. */
export function stateMessages(
  topics: Topics,
  entity: Entity,
  attributes: object,
  language: string,
): Outgoing[] {
  const [state, reading] = [entity.state(), entity.reading?.()]
  const problem = reading && reading.status !== 'ok' ? word(reading.reason, language) : undefined
  const known =
    problem === undefined ? shownProperties(entity).filter(({ key }) => state[key] !== undefined) : []
  const availability = {
    topic: topics.of(entity, 'availability'),
    payload: problem === undefined ? 'online' : 'offline',
  }
  const all = { ...attributes, ...entity.homeAssistant?.attributes?.(), problem }
  return [
    ...known.map(it => ({ topic: topics.stateOf(entity, it), payload: payloadOf(it, state[it.key]) })),
    ...(reading ? [availability] : []),
    { topic: topics.of(entity, 'attributes'), payload: JSON.stringify(all) },
  ]
}

function payloadOf({ type, decimals, limits }: Property, value: unknown): string {
  if (value === null) return UNKNOWN
  if (typeof value === 'string') return value
  const number = Number(value)
  if (type === 'flag') return number === 1 ? 'ON' : 'OFF'
  // An output that is running at all is never rounded down to 0 %.
  if (type === 'share') return String(Math.max(Math.sign(number), Math.round(number * 100)))
  if (type === 'duration') return String(Math.round(number / SECOND))
  return String(
    decimals === undefined ? number : Number(number.toFixed(decimalsFor(number, decimals, limits))),
  )
}
