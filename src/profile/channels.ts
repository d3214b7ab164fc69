/** The keys that describe one measured value. */
import * as v from 'valibot'
import { HerculesError } from '../runtime/errors.ts'
import type { ReadingShape } from './driver-shape.ts'
import { choice, id, integer, list, number, optional, scalar, section, text } from './fields.ts'
import { inferQuantity } from './infer.ts'
import type { Nodes } from './keys.ts'
import type { Path, Problems } from './problems.ts'
import { type ChannelConfig, QUANTITIES } from './profile.ts'
import { readFields } from './read-fields.ts'
import { present } from './show.ts'

const name = v.pipe(
  text({ maxLength: 60 }),
  v.transform(value => value.replace(/\s+/g, ' ')),
  v.check(value => !value.includes(','), 'This looks like several names. Write [one, another]. [BAD_NAME]'),
)

export const NAMES = optional(list(name), [])

const unit = scalar('a unit', value => {
  if (value.length <= 16) return value
  throw new HerculesError('BAD_VALUE', 'This is too long for a unit. Write up to 16 characters, such as °C.')
})

const pair = v.strictTuple([number(), number()])

const calibrate = v.pipe(
  list(pair),
  v.check(
    points => points.length >= 2 && new Set(points.map(([raw]) => raw)).size === points.length,
    'A line needs two or more points with different raw values. Write [[raw, true], [raw, true]]. [BAD_CALIBRATION]',
  ),
  v.transform(points => points.toSorted(([a], [b]) => a - b)),
)

const limits = v.pipe(
  section({ min: optional(number()), max: optional(number()) }),
  v.check(({ min = -Infinity, max = Infinity }) => min < max, 'min is not below max. Swap them. [BAD_RANGE]'),
)

export const CHANNEL = {
  names: NAMES,
  unit: optional(unit),
  quantity: optional(choice(QUANTITIES)),
  decimals: optional(integer({ min: 0, max: 6 })),
  calibrate: optional(calibrate),
  offset: optional(number()),
  range: optional(
    v.pipe(
      pair,
      v.check(([low, high]) => low < high, 'No value fits this range. Write [lowest, highest]. [BAD_RANGE]'),
    ),
  ),
  median: optional(integer({ min: 1, max: 99 })),
  limits: optional(limits),
  simulate: optional(
    section({
      typical: optional(number()),
      swing: optional(number()),
      effects: optional(v.record(id(), number())),
    }),
  ),
}

export interface ChannelSource extends Pick<ChannelConfig, 'id' | 'device' | 'reading'> {
  readonly shape: ReadingShape
  readonly nodes: Nodes
  readonly path: Path
}

export function readChannel(source: ChannelSource, problems: Problems): ChannelConfig {
  const { id, device, reading, shape, nodes, path } = source
  const { values } = readFields(CHANNEL, nodes, path, problems)
  const { names = [], unit = shape.unit, offset = 0, median = 1, simulate = {} } = values
  const binary = shape.binary ?? false
  const ownUnit = unit !== shape.unit
  for (const key of binary ? ['calibrate', 'offset'] : []) {
    if (!nodes.has(key) || nodes.get(key)?.leftover || (key === 'offset' && offset === 0)) continue
    const message = 'This channel is only ever on or off, so it cannot be scaled. Remove this key.'
    problems.add([...path, key], { code: 'MISPLACED_KEY', message })
  }
  if (shape.unit === '°C' && /^(°?f|℉|fahrenheit)$/i.test(unit) && !nodes.has('calibrate')) {
    const message = 'A unit is only a label, and this part reads °C. Add "calibrate: [[0, 32], [100, 212]]".'
    problems.add([...path, 'unit'], { code: 'BAD_CALIBRATION', message })
  }
  return present({
    id,
    device,
    reading,
    names,
    quantity:
      values.quantity ?? (ownUnit ? inferQuantity(unit, [id, ...names], shape.quantity) : shape.quantity),
    unit,
    binary,
    decimals: values.decimals ?? (binary ? 0 : ownUnit ? 1 : (shape.decimals ?? 1)),
    calibrate: binary ? undefined : values.calibrate,
    offset: binary ? 0 : offset,
    range: values.range,
    median,
    limits: values.limits,
    simulate,
  })
}

/** A channel in the profile's own keys. */
export function showChannel(channel: ChannelConfig): object {
  const keys = Object.keys(CHANNEL) as (keyof typeof CHANNEL)[]
  return present(Object.fromEntries(keys.map(key => [key, channel[key]])))
}
