/** An output's own keys, and whether its limits make sense together. */
import { DAY, formatDuration, MINUTE } from '../runtime/duration.ts'
import { nearest } from '../runtime/nearest.ts'
import { NAMES } from './channels.ts'
import type { Device } from './device.ts'
import type { OutputShape } from './driver-shape.ts'
import { choice, duration, flag, id, list, optional } from './fields.ts'
import { inferKind } from './infer.ts'
import { didYouMean } from './keys.ts'
import type { Problems } from './problems.ts'
import { OUTPUT_KINDS, type OutputConfig } from './profile.ts'
import { readFields } from './read-fields.ts'
import { present } from './show.ts'
import type { Fault } from './tree.ts'

const DEFAULT_MANUAL_FOR = 30 * MINUTE

export const OUTPUT = {
  names: NAMES,
  kind: optional(choice(OUTPUT_KINDS)),
  safe: optional(flag()),
  maxOn: optional(duration()),
  maxOnPerDay: optional(duration({ max: DAY })),
  minOff: optional(duration({ min: 0 })),
  maxOff: optional(duration()),
  minOn: optional(duration({ min: 0 })),
  interlock: optional(list(id())),
  byModel: optional(choice(['allow', 'confirm', 'deny'])),
  manualFor: optional(duration({ min: 0 })),
}

export const OUTPUT_KEYS = Object.keys(OUTPUT)

export function readOutput(device: Device<OutputShape>, problems: Problems): OutputConfig {
  const { id, driver, options, nodes, path } = device
  const { values, failed } = readFields(OUTPUT, nodes, path, problems)
  const { names = [] } = values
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
    ...values,
  }
  if (!failed.has('safe')) {
    for (const [key, message] of contradictions(output)) {
      const at = problems.placeOfConflict([...path, key], [...path, key === 'minOff' ? 'maxOff' : 'safe'])
      problems.add([...path, key], { code: 'BAD_LIMIT', message }, at)
    }
  }
  return output
}

function contradictions(output: OutputConfig): (readonly [key: string, message: string])[] {
  const { safe, minOff = 0, maxOff = Infinity } = output
  const given = (keys: (keyof OutputConfig)[]): string[] => keys.filter(key => output[key] !== undefined)
  if (!safe) {
    const message = 'This limit is only for an output with "safe: on". Add that, or use maxOn and minOff.'
    return given(['maxOff', 'minOn']).map(key => [key, message])
  }
  const forcing = [...given(['maxOn', 'maxOnPerDay']), ...(output.interlock.length > 0 ? ['interlock'] : [])]
  const found = forcing.map(key => {
    const message = `With "safe: on", nothing may force this output off. Remove ${key}, and limit it with maxOff.`
    return [key, message] as const
  })
  if (minOff <= maxOff) return found
  const [rest, longest] = [formatDuration(minOff), formatDuration(maxOff)]
  return [...found, ['minOff', `It cannot rest for ${rest} yet be off for at most ${longest}. Raise maxOff.`]]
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
  const fault = (message: string): Fault => ({ code: 'BAD_INTERLOCK', message })
  const other = outputs.find(({ id }) => id === target)
  if (other === output) return fault('An output cannot lock itself out. Name another output.')
  if (other?.safe)
    return fault(`"${target}" has "safe: on", so nothing may hold it off. Remove it from here.`)
  if (other) return undefined
  if (sensors.includes(target)) return fault(`"${target}" is a sensor. Name an output, or write a rule.`)
  const ids = outputs.map(({ id }) => id).filter(id => id !== output.id)
  return fault(`There is no output "${target}". ${didYouMean(nearest(target, ids), ids)}`)
}

/** An output in the profile's own keys. Its only numbers are durations. */
export function showOutput(output: OutputConfig): object {
  const keys = OUTPUT_KEYS as (keyof typeof OUTPUT)[]
  const shown = (value: unknown): unknown => (typeof value === 'number' ? formatDuration(value) : value)
  return present(Object.fromEntries(keys.map(key => [key, shown(output[key])])))
}
