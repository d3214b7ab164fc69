/** The `devices` section. */
import { setImmediate as nextTurn } from 'node:timers/promises'
import * as v from 'valibot'
import { nearest } from '../nearest.ts'
import { CHANNEL } from './channels.ts'
import type { Device } from './device.ts'
import type { DriverShape, OutputShape, SensorShape } from './driver-shape.ts'
import type { DriverFinder } from './drivers.ts'
import { id as idField } from './fields.ts'
import { reportIssues } from './issues.ts'
import { knownKeys, ownKeys } from './keys.ts'
import { bindInterlocks, OUTPUT, OUTPUT_KEYS, readOutput, showOutput } from './outputs.ts'
import { fatal, type Path, type Problems } from './problems.ts'
import type { OutputConfig, SensorConfig } from './profile.ts'
import { readFields } from './read-fields.ts'
import { accepts } from './schema-parts.ts'
import { readSensor, SENSOR_KEYS, timing } from './sensors.ts'
import { bareKey, type Entry, type Fault, type MapNode, type Node, valueIn } from './tree.ts'
import { lacksSpace } from './yaml-errors.ts'
import { texts } from './texts.ts'

const MAX_DEVICES = 200

export interface Devices {
  readonly all: readonly Device[]
  readonly sensors: readonly SensorConfig[]
  readonly outputs: readonly OutputConfig[]
  /** Devices that exist but whose channels, or whose very type, could not be worked out. */
  readonly doubtful: readonly string[]
  readonly shown: object
}

export async function readDevices(
  section: Node | undefined,
  drivers: DriverFinder<DriverShape>,
  problems: Problems,
): Promise<Devices> {
  const nodes = ownKeys(section, ['devices'], problems)
  if (nodes.size > MAX_DEVICES) {
    const message = texts.manyDevices({ most: MAX_DEVICES })
    throw fatal(problems.placeOf(['devices']), { code: 'TOO_COMPLEX', message }, 'devices')
  }
  const all: Device[] = []
  for (const [id, node] of nodes) {
    await nextTurn()
    const device = await readDevice(id, node, drivers, problems)
    if (device) all.push(device)
  }
  const read = all.filter(isSensor).map(device => readSensor(device, problems))
  const sensors = read.map(({ sensor }) => sensor)
  const unbound = all.filter(isOutput).map(device => readOutput(device, problems))
  const sensorIds = sensors.filter(({ channels }) => channels.length > 0).map(({ id }) => id)
  const doubtful = [...nodes.keys()].filter(
    id => !sensorIds.includes(id) && !unbound.some(output => output.id === id),
  )
  const outputs = bindInterlocks(unbound, { sensors: sensorIds, doubtful }, problems)

  const ownKeysShown = new Map([
    ...read.map(({ sensor, shown }) => [sensor.id, shown] as const),
    ...outputs.map(output => [output.id, showOutput(output)] as const),
  ])
  const shown = all.map(
    ({ id, driver, shown }) => [id, { driver: driver.name, ...ownKeysShown.get(id), ...shown }] as const,
  )
  return { all, sensors, outputs, doubtful, shown: Object.fromEntries(shown) }
}

function isSensor(device: Device): device is Device<SensorShape> {
  return device.driver.type === 'sensor'
}

function isOutput(device: Device): device is Device<OutputShape> {
  return device.driver.type === 'output'
}

async function readDevice(
  id: string,
  node: Node,
  drivers: DriverFinder<DriverShape>,
  problems: Problems,
): Promise<Device | undefined> {
  const path = ['devices', id]
  reportIssues(v.safeParse(idField(), id).issues ?? [], path, problems)
  const entries = node.kind === 'map' ? node.layers.flat() : []
  const named = valueIn(entries, 'driver') ?? entries.find(({ key }) => nearest(key, ['driver']))?.value
  const garbled = node.kind !== 'map' || (!named && entries.some(({ key }) => lacksSpace(key)))
  const driver = garbled ? undefined : await drivers.find(named, [...path, 'driver'])
  if (node.kind !== 'map' || !driver) {
    checkCommonKeys(node, entries, path, problems)
    return undefined
  }
  const optionKeys = Object.keys(driver.options)
  const known = ['driver', ...optionKeys, ...(driver.type === 'sensor' ? SENSOR_KEYS : OUTPUT_KEYS)]
  const nodes = knownKeys(markLeftovers(node), known, path, problems, key => otherType(key, driver))
  // If a child profile changes the driver, an inherited option that no longer fits gives way to the default.
  for (const [key, schema] of Object.entries(driver.options)) {
    const value = nodes.get(key)
    if (value?.leftover && value.kind === 'text' && !accepts(schema, value.text)) nodes.delete(key)
  }
  const { values: options, shown, failed } = readFields(driver.options, nodes, path, problems)
  for (const key of optionKeys) nodes.delete(key)
  return { id, path, driver, options, shown, failed, nodes }
}

/** Checks the keys that every driver has. With the driver unknown, any other key might be an option. */
function checkCommonKeys(node: Node, entries: readonly Entry[], path: Path, problems: Problems): void {
  const common = { ...CHANNEL, ...timing(), ...OUTPUT }
  const written = entries.map(({ key }) => key).filter(key => !lacksSpace(key))
  readFields(common, knownKeys(node, [...Object.keys(common), ...written], path, problems), path, problems)
}

function otherType(key: string, { name, type }: DriverShape): Fault | undefined {
  const foreign = type === 'sensor' ? OUTPUT_KEYS : SENSOR_KEYS
  if (!foreign.some(candidate => bareKey(candidate) === bareKey(key))) return undefined
  return { code: 'MISPLACED_KEY', message: texts.otherType({ name, sensor: type === 'sensor' }) }
}

/** Marks all that was written before the device's driver last changed. */
function markLeftovers(node: MapNode): MapNode {
  const names = node.layers.map(layer => {
    const driver = valueIn(layer, 'driver')
    return driver?.kind === 'text' ? bareKey(driver.text) : undefined
  })
  const current = names.findLast(Boolean)
  const lastOther = names.findLastIndex(name => name !== undefined && name !== current)
  if (lastOther < 0) return node
  const change = names.indexOf(current, lastOther)
  return {
    ...node,
    layers: node.layers.map((layer, index) => (index < change ? layer.map(asLeftover) : layer)),
  }
}

function asLeftover({ value, ...entry }: Entry): Entry {
  const inside = value.kind === 'map' ? { layers: value.layers.map(layer => layer.map(asLeftover)) } : {}
  return { ...entry, value: { ...value, ...inside, leftover: true } }
}
