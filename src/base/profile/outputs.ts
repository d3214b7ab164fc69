/** An output's own keys, and whether its limits make sense together. */
import * as v from 'valibot'
import { DAY, formatDuration, MINUTE, SECOND } from '../duration.ts'
import { nearest } from '../nearest.ts'
import { NAMES } from './channels.ts'
import type { Device } from './device.ts'
import type { OutputShape } from './driver-shape.ts'
import {
  choice,
  condition,
  duration,
  durationOr,
  type Field,
  flag,
  id,
  list,
  must,
  optional,
  section,
  text,
} from './fields.ts'
import { inferKind } from './infer.ts'
import { didYouMean } from './keys.ts'
import type { Problems } from './problems.ts'
import { type Expectation, OUTPUT_KINDS, type OutputConfig, type OutputKind } from './profile.ts'
import { readFields } from './read-fields.ts'
import { present } from './show.ts'
import type { Fault } from './tree.ts'
import { amount } from './units.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

const DEFAULT_MANUAL_FOR = 30 * MINUTE
const UNTIMED_RUN_MS = 30 * MINUTE
const HARMFUL_IF_FORGOTTEN: readonly OutputKind[] = ['pump', 'valve', 'heater']
const MAX_SAFEGUARDS = 10

const otherwise = optional(choice(['lock', 'alert']))
const expectation = section({
  that: optional(condition()),
  rises: optional(text()),
  falls: optional(text()),
  by: optional(amount()),
  within: duration({ min: SECOND, max: 7 * DAY }),
  otherwise,
})
const safeguards = <Item>(item: Field<Item>) =>
  optional(
    v.pipe(
      list(item),
      must(all => all.length <= MAX_SAFEGUARDS, 'BAD_LIMIT', texts.manySafeguards({ most: MAX_SAFEGUARDS })),
    ),
  )

export const OUTPUT = {
  names: NAMES,
  kind: optional(choice(OUTPUT_KINDS)),
  safe: optional(flag()),
  maxOn: optional(durationOr('forever')),
  maxOnPerDay: optional(duration({ max: DAY })),
  minOff: optional(duration({ min: 0 })),
  maxOff: optional(duration()),
  minOn: optional(duration({ min: 0 })),
  interlock: optional(list(id())),
  requires: safeguards(condition()),
  expect: safeguards(expectation),
  otherwise,
  byModel: optional(choice(['allow', 'confirm', 'deny'])),
  manualFor: optional(duration({ min: 0 })),
}

export const OUTPUT_KEYS = Object.keys(OUTPUT)

/** How long a command with no time lasts, for an output that must not be left on by accident. */
export function untimedRunOf({ kind, safe, maxOn, runsForever }: OutputConfig): number | undefined {
  const unbounded = !safe && maxOn === undefined && !runsForever
  return unbounded && HARMFUL_IF_FORGOTTEN.includes(kind) ? UNTIMED_RUN_MS : undefined
}

export function readOutput(device: Device<OutputShape>, problems: Problems): OutputConfig {
  const { id, driver, options, nodes, path } = device
  const { values, failed } = readFields(OUTPUT, nodes, path, problems)
  const { names = [], maxOn, expect = [], otherwise: forAll, ...rest } = values
  const output: OutputConfig = {
    id,
    driver: driver.name,
    options,
    dimmable: driver.dimmable ?? false,
    names,
    kind: inferKind([id, ...names]),
    safe: false,
    interlock: [],
    byModel: 'confirm',
    manualFor: DEFAULT_MANUAL_FOR,
    requires: [],
    ...rest,
    ...(typeof maxOn === 'number' && { maxOn }),
    runsForever: maxOn === 'forever',
    expect: expect.map(each => ({
      ...each,
      otherwise: each.otherwise ?? forAll ?? (each.that === undefined ? 'alert' : 'lock'),
    })),
  }
  for (const key of ['requires', 'expect']) {
    const node = problems.nodeAt([...path, key])
    // A limit left blank is an error, because whoever began the line believes that the output is guarded.
    if (node?.kind === 'null' && node.blank)
      problems.add([...path, key], { code: 'MISSING_VALUE', message: texts.blank })
  }
  if (forAll && expect.length === 0 && !failed.has('expect')) {
    problems.add([...path, 'otherwise'], { code: 'BAD_LIMIT', message: texts.loneOtherwise })
  }
  const danger = device.failed.size === 0 && driver.danger?.(options, output.safe)
  if (danger) problems.add([...path, danger.option], { code: 'UNSAFE_OUTPUT', message: danger.message })
  if (!failed.has('safe')) {
    for (const [key, rival, message] of contradictions(output)) {
      const at = problems.placeOfConflict([...path, key], [...path, rival])
      problems.add([...path, key], { code: 'BAD_LIMIT', message }, at)
    }
  }
  return output
}

function* contradictions(output: OutputConfig): Generator<[key: string, rival: string, message: Text]> {
  const { safe, minOn = 0, maxOn = Infinity, minOff = 0, maxOff = Infinity } = output
  if (!safe) {
    if (maxOff < Infinity) yield ['maxOff', 'safe', texts.onlySafeOn]
    if (minOn <= maxOn) return
    const [least, most] = [formatDuration(minOn), formatDuration(maxOn)]
    yield ['minOn', 'maxOn', texts.runConflict({ least, most })]
    return
  }
  for (const key of ['maxOn', 'maxOnPerDay', 'interlock', 'requires', 'expect'] as const) {
    if ([output[key] ?? []].flat().length > 0) yield [key, 'safe', texts.forcesOff({ name: key })]
  }
  if (minOff <= maxOff) return
  const [rest, longest] = [formatDuration(minOff), formatDuration(maxOff)]
  yield ['minOff', 'maxOff', texts.restConflict({ rest, longest })]
}

/** Checks each interlock and makes it bind both ways. `others` are the devices that are not outputs. */
export function bindInterlocks(
  outputs: readonly OutputConfig[],
  others: { readonly sensors: readonly string[]; readonly doubtful: readonly string[] },
  problems: Problems,
): OutputConfig[] {
  return outputs.map(output => {
    for (const [index, target] of output.interlock.entries()) {
      const fault =
        !others.doubtful.includes(target) && interlockFault(output, target, outputs, others.sensors)
      if (fault) problems.add(['devices', output.id, 'interlock', index], fault)
    }
    const bound = outputs.filter(
      ({ id, interlock }) => interlock.includes(output.id) || output.interlock.includes(id),
    )
    return { ...output, interlock: bound.map(({ id }) => id).sort() }
  })
}

function interlockFault(
  output: OutputConfig,
  target: string,
  outputs: readonly OutputConfig[],
  sensors: readonly string[],
): Fault | undefined {
  const fault = (message: Text): Fault => ({ code: 'BAD_INTERLOCK', message })
  const other = outputs.find(({ id }) => id === target)
  if (other === output) return fault(texts.locksItself)
  if (other?.safe) return fault(texts.locksSafeOn({ target }))
  if (other) return undefined
  if (sensors.includes(target)) return fault(texts.locksSensor({ target }))
  const ids = outputs.map(({ id }) => id).filter(id => id !== output.id)
  return fault(texts.noOutput({ name: target, fix: didYouMean(nearest(target, ids), ids) }))
}

/** An output in the profile's own keys. Its only numbers are durations. */
export function showOutput(output: OutputConfig): object {
  const { runsForever, requires, expect } = output
  const written: Record<string, unknown> = {
    ...output,
    ...(runsForever && { maxOn: 'forever' }),
    requires: requires.length > 0 ? requires : undefined,
    expect: expect.length > 0 ? expect.map(showExpectation) : undefined,
  }
  const shown = (value: unknown): unknown => (typeof value === 'number' ? formatDuration(value) : value)
  return present(Object.fromEntries(OUTPUT_KEYS.map(key => [key, shown(written[key])])))
}

function showExpectation({ by, within, ...rest }: Expectation): object {
  return present({
    ...rest,
    by: by?.unit ? `${by.value} ${by.unit}` : by?.value,
    within: formatDuration(within),
  })
}
