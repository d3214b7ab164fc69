/** Channels and outputs as the messages that Home Assistant reads. */
import type { OutputState } from '../../control/action.ts'
import type { Reading } from '../../control/reading.ts'
import type { ChannelConfig } from '../../base/profile/profile.ts'
import { decimalsFor } from '../../base/protocol/excursion.ts'
import type { Outgoing } from './send-queue.ts'
import type { Topics } from './topics.ts'
import { inEnglish } from '../../base/messages.ts'

const onOrOff = (on: boolean): string => (on ? 'ON' : 'OFF')

/** A value goes ahead of its availability, so that an old one is never shown as good. */
export function channelMessages(
  topics: Topics,
  { id, binary, decimals, limits }: ChannelConfig,
  reading: Reading,
  attributes: object,
): Outgoing[] {
  const good = reading.status === 'ok'
  const value = good
    ? [
        binary
          ? onOrOff(reading.value === 1)
          : String(Number(reading.value.toFixed(decimalsFor(reading.value, decimals, limits)))),
      ]
    : []
  const problem = good ? undefined : inEnglish(reading.reason)
  return [
    ...value.map(payload => ({ topic: topics.of(id, 'state'), payload })),
    { topic: topics.of(id, 'availability'), payload: good ? 'online' : 'offline' },
    { topic: topics.of(id, 'attributes'), payload: JSON.stringify({ ...attributes, problem }) },
  ]
}

export function outputMessages(
  topics: Topics,
  id: string,
  { on, level }: OutputState,
  attributes: object,
): Outgoing[] {
  const percent = level === undefined ? [] : [String(Math.max(Number(on), Math.round(level * 100)))]
  return [
    { topic: topics.of(id, 'state'), payload: onOrOff(on) },
    ...percent.map(payload => ({ topic: topics.of(id, 'level'), payload })),
    { topic: topics.of(id, 'attributes'), payload: JSON.stringify(attributes) },
  ]
}
