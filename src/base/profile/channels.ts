/** The keys that describe one measured value. */
import * as v from 'valibot'
import { formatDuration, MINUTE, parseDuration } from '../duration.ts'
import { HerculesError } from '../errors.ts'
import type { ReadingShape } from './driver-shape.ts'
import { choice, flag, id, integer, list, must, number, optional, scalar, section, text } from './fields.ts'
import { inferQuantity } from './infer.ts'
import type { Nodes } from './keys.ts'
import { faultIn, type Path, type Problems } from './problems.ts'
import { type ChannelConfig, QUANTITIES, type Quantity } from './profile.ts'
import { type Fields, readFields } from './read-fields.ts'
import { present } from './show.ts'
import { type Amount, amount, inUnitOf } from './units.ts'
import { texts } from './texts.ts'

const name = v.pipe(
  text({ maxLength: 60 }),
  v.transform(value => value.replace(/\s+/g, ' ')),
  must(value => !value.includes(','), 'BAD_NAME', texts.severalNames),
)

export const NAMES = optional(list(name), [])

const unit = scalar('a unit', value => {
  if (value.length <= 16) return value
  throw new HerculesError('BAD_VALUE', texts.longUnit)
})

const pair = v.strictTuple([number(), number()])

const calibrate = v.pipe(
  list(pair),
  must(
    points => points.length >= 2 && new Set(points.map(([raw]) => raw)).size === points.length,
    'BAD_CALIBRATION',
    texts.badCalibration,
  ),
  v.transform(points => points.toSorted(([a], [b]) => a - b)),
)

/** Noise alone moves these quantities, so a value that never changes is no longer being measured. */
const ALWAYS_MOVING: readonly Quantity[] = ['temperature', 'humidity', 'moisture', 'pressure', 'co2']

const stuckAfter = v.pipe(
  scalar('a duration such as 24h, or off', value =>
    v.safeParse(flag(), value).output === false ? 'off' : formatDuration(parseDuration(value)),
  ),
  must(value => value === 'off' || parseDuration(value) >= MINUTE, 'BAD_DURATION', texts.shortStuck),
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
      must(([low, high]) => low < high, 'BAD_RANGE', texts.emptyRange),
    ),
  ),
  median: optional(integer({ min: 1, max: 99 })),
  limits: optional(section({ min: optional(amount()), max: optional(amount()) })),
  stuckAfter: optional(stuckAfter),
  simulate: optional(
    section({
      typical: optional(amount()),
      swing: optional(amount()),
      effects: optional(v.record(id(), amount())),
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
  const { names = [], unit = shape.unit, offset = 0, median = 1 } = values
  const binary = shape.binary ?? false
  const ownUnit = unit !== shape.unit
  for (const key of binary ? ['calibrate', 'offset'] : []) {
    if (!nodes.has(key) || nodes.get(key)?.leftover || (key === 'offset' && offset === 0)) continue
    problems.add([...path, key], { code: 'MISPLACED_KEY', message: texts.binaryScaled })
  }
  if (shape.unit === '°C' && /^(°?f|℉|fahrenheit)$/i.test(unit) && !nodes.has('calibrate')) {
    problems.add([...path, 'unit'], { code: 'BAD_CALIBRATION', message: texts.onlyLabel })
  }
  const quantity =
    values.quantity ?? (ownUnit ? inferQuantity(unit, [id, ...names], shape.quantity) : shape.quantity)
  const { stuckAfter = !binary && ALWAYS_MOVING.includes(quantity) ? '24h' : 'off' } = values
  return present({
    id,
    device,
    reading,
    names,
    quantity,
    unit,
    binary,
    decimals: values.decimals ?? (binary ? 0 : ownUnit ? 1 : (shape.decimals ?? 1)),
    calibrate: binary ? undefined : values.calibrate,
    offset: binary ? 0 : offset,
    range: values.range,
    median,
    stuckAfter: stuckAfter === 'off' ? undefined : parseDuration(stuckAfter),
    ...convertAmounts(values, { id, unit, path }, problems),
  })
}

/** Converts the numbers that may carry a unit into the channel's own unit. */
function convertAmounts(
  { limits: written, simulate: { typical, swing, effects } = {} }: Fields<typeof CHANNEL>['values'],
  channel: { id: string; unit: string; path: Path },
  problems: Problems,
): Pick<ChannelConfig, 'limits' | 'simulate'> {
  const read = (
    given: Amount | undefined,
    kind: 'reading' | 'difference',
    ...keys: string[]
  ): number | undefined => {
    try {
      return given && inUnitOf(channel, given, kind)
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      problems.add([...channel.path, ...keys], faultIn(error))
      return undefined
    }
  }
  const [min, max] = (['min', 'max'] as const).map(side => read(written?.[side], 'reading', 'limits', side))
  if ((min ?? -Infinity) >= (max ?? Infinity)) {
    problems.add([...channel.path, 'limits'], { code: 'BAD_RANGE', message: texts.minAboveMax })
  }
  const pushes = Object.entries(effects ?? {}).map(
    ([output, by]) => [output, read(by, 'difference', 'simulate', 'effects', output) ?? 0] as const,
  )
  return {
    limits: written && present({ min, max }),
    simulate: present({
      typical: read(typical, 'reading', 'simulate', 'typical'),
      swing: read(swing, 'difference', 'simulate', 'swing'),
      effects: effects && Object.fromEntries(pushes),
    }),
  }
}

/** A channel in the profile's own keys. */
export function showChannel(channel: ChannelConfig): object {
  const keys = Object.keys(CHANNEL) as (keyof typeof CHANNEL)[]
  const stuckAfter = channel.stuckAfter === undefined ? 'off' : formatDuration(channel.stuckAfter)
  return present({ ...Object.fromEntries(keys.map(key => [key, channel[key]])), stuckAfter })
}
