/** One channel of a sensor, as an entity. */
import { word } from '../../base/messages.ts'
import { channelLabel, opens } from '../../base/profile/labels.ts'
import type { BaseProfile, ChannelConfig } from '../../base/profile/profile.ts'
import type { ChannelView } from '../../base/protocol/devices.ts'
import { namedInManifest } from '../../base/protocol/manifest.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { ownersText } from '../../base/texts.ts'
import type { Override, Simulation } from '../../hardware/simulation/simulation.ts'
import type { Names } from './about.ts'
import type { Entity, EntityKind, Property } from './entity.ts'
import type { Installation } from './installation.ts'

type SensorParts = Pick<Installation, 'sensors' | 'clock'>

type Copied = 'id' | 'device' | 'quantity' | 'unit' | 'decimals' | 'binary' | 'limits' | 'range'

export interface ChannelAbout extends Pick<ChannelConfig, Copied> {
  readonly names: Names
  /** A binary channel that reads "open" and "closed" rather than "on" and "off". */
  readonly opens: boolean
  readonly everyMs: number
  readonly override?: Override | undefined
}

const HEALTH: readonly Property[] = [
  {
    key: 'status',
    type: 'choice',
    meaning: '1 for the status that a channel has.',
    choices: { ok: 'ok', stale: 'stale', failed: 'failed' },
    metricOnly: true,
  },
  { key: 'ageMs', type: 'duration', meaning: 'Time since the latest good reading.', metricOnly: true },
]

export function sensorKind(parts: SensorParts, simulation: Simulation | undefined): EntityKind {
  const { sensors } = parts
  const entityOf = (profile: BaseProfile, channel: ChannelConfig, everyMs: number): Entity => {
    const { id, device, names, quantity, unit, decimals, binary, limits, range } = channel
    const labels = { en: channelLabel(profile, id, 'en'), ru: channelLabel(profile, id, 'ru') }
    const measure = { quantity, unit, decimals, limits }
    const meaning = 'The current reading. A stale or failed channel has none.'
    return {
      kind,
      id,
      label: ownersText(labels),
      names,
      properties: [{ key: 'value', type: binary ? 'flag' : 'number', meaning, ...measure }, ...HEALTH],
      state: language => channelView(parts, channel, language),
      reading: () => sensors.reading(id),
      about: (): ChannelAbout => ({
        id,
        device,
        names: labels,
        ...measure,
        binary,
        opens: binary && opens([id, ...names]),
        everyMs,
        range,
        override: simulation?.overrideOf(id),
      }),
    }
  }
  const kind: EntityKind = {
    name: 'sensor',
    noun: 'channel',
    list: 'channels',
    changes: { subscribe: listener => sensors.events.subscribe(({ channel }) => listener(channel)) },
    entities: profile =>
      profile.sensors.flatMap(({ channels, every }) => channels.map(it => entityOf(profile, it, every))),
    vocabulary: profile => ({
      sensors: profile.sensors.map(sensor => ({
        ...namedInManifest(sensor),
        channels: sensor.channels.map(it => ({
          ...namedInManifest(it),
          quantity: it.quantity,
          binary: it.binary,
        })),
      })),
    }),
  }
  return kind
}

export function channelView(
  { sensors, clock }: SensorParts,
  { id, unit }: ChannelConfig,
  language = 'en',
): ChannelView {
  const reading = sensors.reading(id)
  const last = reading.status === 'ok' ? reading : reading.last
  const ageMs = last && Math.round(clock.monotonic() - last.monotonic)
  return {
    status: reading.status,
    value: reading.status === 'ok' ? reading.value : null,
    unit,
    // The time is worked out from the age, so that it is right even if the clock has been set since.
    at: ageMs === undefined ? null : isoTime(clock.now() - ageMs),
    ageMs,
    ...(reading.status !== 'ok' && { reason: word(reading.reason, language), lastValue: last?.value }),
    failures: sensors.failures(id),
  }
}
