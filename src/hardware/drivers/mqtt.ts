import { flag, optional, text } from '../../base/profile/fields.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { defineDriver, type Value } from '../driver.ts'
import type { BrokerMessage } from '../subscriptions.ts'
import { readMessage, readOnline } from './support/mqtt-payloads.ts'
import { mqttTopic } from './support/mqtt-topic.ts'
import { RateCap } from './support/rate-cap.ts'
import { texts } from './texts.ts'
import { badReading, unavailable } from './support/values.ts'

const LONGEST_DELAY_MS = 30 * SECOND
/** A device that wakes may send its value just before it is declared online. */
const WAKING_MS = 5 * SECOND

export const mqtt = defineDriver({
  name: 'mqtt',
  type: 'sensor',
  options: {
    topic: mqttTopic(),
    path: optional(text()),
    id: optional(text({ maxLength: 60 })),
    binary: optional(flag(), false),
    invert: optional(flag(), false),
    availability: optional(mqttTopic()),
  },
  every: 5 * MINUTE,
  listens: true,
  readings: ({ binary, invert }) => ({
    value: { quantity: binary || invert ? 'state' : 'other', unit: '', binary: binary || invert },
  }),
  async open(options, { subscriptions, notes, clock, report: reportNow }) {
    if (!subscriptions) throw unavailable(texts.notListening)
    const probeNote = `mqtt probe ${options.topic} ${options.path}`
    const cap = new RateCap(clock)
    const report: typeof reportNow = values => cap.run(() => reportNow(values))
    let online = true
    let hasSpoken = false
    let early: { value: Value; at: number } | undefined

    const takeValue = ({ payload, retained, delay }: BrokerMessage): void => {
      // An empty message only clears what the broker has retained.
      if (retained || delay > LONGEST_DELAY_MS || payload.length === 0) return
      const id = options.id ?? notes?.get(probeNote)
      const heard = readMessage(payload, { ...options, id })
      // Many devices send only what has changed, so a missing value is a fault only before the first one.
      if (heard.kind === 'nothing') return hasSpoken ? undefined : report({ value: heard.reason })
      const { value, probe } = heard
      hasSpoken = true
      if (id === undefined && probe !== undefined) notes?.set(probeNote, probe)
      if (online) report({ value })
      else early = { value, at: clock.monotonic() }
    }
    const takeAvailability = ({ payload }: BrokerMessage): void => {
      const said = readOnline(payload)
      if (said === undefined || said === online) return
      online = said
      if (!online) report({ value: badReading(texts.offline) })
      else if (early && clock.monotonic() - early.at <= WAKING_MS) report({ value: early.value })
      early = undefined
    }
    const { topic, availability } = options
    const cancels =
      availability === undefined ? [] : [subscriptions.subscribe(availability, takeAvailability)]
    cancels.push(subscriptions.subscribe(topic, takeValue), () => cap.cancel())
    return { read: async () => ({}), close: () => cancels.forEach(cancel => cancel()) }
  },
})
