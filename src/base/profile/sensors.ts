/** A sensor's own keys, and where its channels' keys go. */
import * as v from 'valibot'
import { DAY, formatDuration, SECOND } from '../duration.ts'
import { CHANNEL, NAMES, readChannel, showChannel } from './channels.ts'
import { askDriver, type Device } from './device.ts'
import type { ReadingShape, SensorShape } from './driver-shape.ts'
import { duration, type Field, flag, optional } from './fields.ts'
import { knownKeys } from './keys.ts'
import type { Problems } from './problems.ts'
import type { ChannelConfig, SensorConfig } from './profile.ts'
import { readFields } from './read-fields.ts'
import type { Node } from './tree.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

const DEFAULT_EVERY = 30 * SECOND
const LEAST_EVERY = 100
const LEAST_DEFAULT_MAX_AGE = 10 * SECOND

export const SENSOR_KEYS = ['every', 'maxAge', 'channels', ...Object.keys(CHANNEL)]

type Readings = Readonly<Record<string, ReadingShape>>

export function timing(minEvery = LEAST_EVERY): Record<'every' | 'maxAge', Field<number | undefined>> {
  return { every: optional(duration({ min: minEvery, max: 7 * DAY })), maxAge: optional(duration()) }
}

export function readSensor(
  device: Device<SensorShape>,
  problems: Problems,
): { sensor: SensorConfig; shown: object } {
  const { id, driver, options, nodes, path } = device
  const readings = askDriver(device, () => driver.readings(options)) ?? {}
  const { values, failed } = readFields(timing(driver.minEvery), nodes, path, problems)
  const { every = driver.every ?? Math.max(DEFAULT_EVERY, driver.minEvery ?? 0) } = values
  const { maxAge = Math.max(3 * every, LEAST_DEFAULT_MAX_AGE) } = values
  if (maxAge <= every && failed.size === 0) {
    const message = texts.staleTooSoon({ every: formatDuration(every) })
    const at = problems.placeOfConflict([...path, 'maxAge'], [...path, 'every'])
    problems.add([...path, 'maxAge'], { code: 'BAD_DURATION', message }, at)
  }
  const [only, another] = Object.entries(readings)
  const { names, channels, shown } =
    only && !another ? soleChannel(device, only, problems) : severalChannels(device, readings, problems)
  return {
    sensor: { id, driver: driver.name, options, names, every, maxAge, channels },
    shown: { names, every: formatDuration(every), maxAge: formatDuration(maxAge), ...shown },
  }
}

interface Channels {
  readonly names: readonly string[]
  readonly channels: readonly ChannelConfig[]
  readonly shown: object
}

function soleChannel(
  device: Device<SensorShape>,
  [reading, shape]: readonly [string, ReadingShape],
  problems: Problems,
): Channels {
  const { id, nodes, path } = device
  misplaced(device, 'channels', texts.oneChannel, problems)
  const channel = readChannel({ id, device: id, reading, shape, nodes, path }, problems)
  return { names: channel.names, channels: [channel], shown: showChannel(channel) }
}

function severalChannels(device: Device<SensorShape>, readings: Readings, problems: Problems): Channels {
  const { names = [] } = readFields({ names: NAMES }, device.nodes, device.path, problems).values
  const keys = Object.keys(readings)
  // The driver named no readings, so the channels cannot be checked.
  if (keys.length === 0) return { names, channels: [], shown: {} }
  for (const key of Object.keys(CHANNEL).filter(key => key !== 'names')) {
    misplaced(device, key, texts.severalChannels({ channels: keys, name: key }), problems)
  }
  const written = knownKeys(device.nodes.get('channels'), keys, [...device.path, 'channels'], problems)
  const channels = Object.entries(readings).flatMap(([reading, shape]) => {
    if (isOff(written.get(reading))) return []
    const path = [...device.path, 'channels', reading]
    const nodes = knownKeys(written.get(reading), Object.keys(CHANNEL), path, problems)
    const id = `${device.id}.${reading}`
    return readChannel({ id, device: device.id, reading, shape, nodes, path }, problems)
  })
  const shown = Object.fromEntries<unknown>([
    ...keys.map(key => [key, false] as const),
    ...channels.map(channel => [channel.reading, showChannel(channel)] as const),
  ])
  return { names, channels, shown: { channels: shown } }
}

/** `humidity: off` leaves a channel out. */
function isOff(node: Node | undefined): boolean {
  return node?.kind === 'text' && v.safeParse(flag(), node.text).output === false
}

function misplaced({ nodes, path }: Device, key: string, message: Text, problems: Problems): void {
  const node = nodes.get(key)
  if (node && !node.leftover) problems.add([...path, key], { code: 'MISPLACED_KEY', message })
}
