/** Loads a driver from a user's file. No compiler has seen it, so its mistakes are caught here and named. */
import { existsSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import * as v from 'valibot'
import { defineDriver, type Driver, type SensorDriver } from './driver.ts'
import { option } from './option.ts'
import { BUS_LINES, OUTSIDE_ENDS, RAILS } from '../base/profile/part-wiring.ts'
import { QUANTITIES } from '../base/profile/profile.ts'
import { codeOf, HerculesError, messageOf, textOf } from '../base/errors.ts'
import { checkedOutput } from './own-output.ts'
import type { Text } from '../base/messages.ts'
import { joined } from '../base/texts.ts'
import { texts } from './texts.ts'

const interval = v.optional(v.pipe(v.number(), v.minValue(1)))
const common = {
  name: v.pipe(v.string(), v.nonEmpty()),
  options: v.record(v.string(), v.object({ kind: v.literal('schema') })),
  claims: v.optional(v.function()),
  wiring: v.optional(v.function()),
  open: v.function(),
}
const SHAPES = {
  driver: v.variant('type', [
    v.object({ type: v.literal('output'), ...common, boardOnly: v.optional(v.boolean()) }),
    v.object({
      type: v.literal('sensor'),
      ...common,
      readings: v.function(),
      simulate: v.optional(v.function()),
      every: interval,
      minEvery: interval,
    }),
  ]),
  readings: v.pipe(
    v.record(v.string(), v.object({ quantity: v.picklist(QUANTITIES), unit: v.string() })),
    v.minEntries(1),
  ),
  claims: v.array(v.object({ type: v.picklist(['gpio', 'i2c', 'serial', 'exclusive']) })),
  wiring: v.object({
    leads: v.array(
      v.object({
        name: v.string(),
        to: v.union([v.number(), v.picklist([...RAILS, ...BUS_LINES, ...OUTSIDE_ENDS])]),
        resistor: v.optional(v.object({ ohms: v.number(), to: v.picklist(RAILS) })),
      }),
    ),
    notes: v.optional(v.array(v.string())),
  }),
  simulate: v.record(v.string(), v.object({ typical: v.number() })),
}

/**
 * A file beside a profile may be unable to import this package, so its export can be a function that is handed it.
 * Node imports an address only once, so a `url` with a query is the way to another version of the file.
 */
export async function importDriver(
  file: string,
  url = pathToFileURL(file).href,
): Promise<Driver & { readonly file: string }> {
  const exported = await defaultExportOf(file, url)
  const made: unknown =
    typeof exported === 'function'
      ? await Reflect.apply(exported, undefined, [{ defineDriver, option }])
      : exported
  const wrong = misfits(SHAPES.driver, made)
  if (wrong) throw new HerculesError('BAD_DRIVER', texts.notDriver({ wrong }))
  const driver = made as Driver
  const claims = checked(driver, 'claims', driver.claims?.bind(driver))
  const wiring = checked(driver, 'wiring', driver.wiring?.bind(driver))
  const wrapped =
    driver.type === 'sensor'
      ? checkedSensor(driver)
      : checkedOutput(driver, problem => mistake(driver, problem))
  return { ...wrapped, claims, wiring, file }
}

async function defaultExportOf(file: string, url: string): Promise<unknown> {
  try {
    return ((await import(url)) as { default?: unknown }).default
  } catch (error) {
    if (!existsSync(file))
      throw new HerculesError('BAD_DRIVER', texts.noDriverFile({ file }), { cause: error })
    if (codeOf(error) !== 'ERR_MODULE_NOT_FOUND' || !messageOf(error).includes("'hercules-edge'")) throw error
    throw new HerculesError('BAD_DRIVER', texts.badImport, { cause: error })
  }
}

function checkedSensor(driver: SensorDriver): SensorDriver {
  return {
    ...driver,
    readings: checked(driver, 'readings', driver.readings.bind(driver)),
    simulate: checked(driver, 'simulate', driver.simulate?.bind(driver)),
    async open(options, context) {
      const sensor = await driver.open(options, context)
      if (!v.is(v.object({ read: v.function() }), sensor))
        throw mistake(driver, texts.badOpen({ shape: '{ read }' }))
      return {
        async read() {
          const values = await sensor.read()
          if (v.is(v.object({}), values)) return values
          const [name = ''] = Object.keys(driver.readings(options))
          throw mistake(driver, texts.badRead({ name }))
        },
        close: () => sensor.close?.(),
      }
    },
  }
}

/** Wraps one of the functions that the loader calls with a device's options. */
function checked<Ask extends ((...given: never[]) => unknown) | undefined>(
  driver: Driver,
  name: 'readings' | 'claims' | 'wiring' | 'simulate',
  ask: Ask,
): Ask {
  const invalid = (problem: Text): Error => mistake(driver, problem, 'INVALID_PROFILE')
  const wrapped = (...given: never[]): unknown => {
    let answer: unknown
    try {
      answer = ask?.(...given)
    } catch (error) {
      throw invalid(texts.callFailed({ name, cause: textOf(error) }))
    }
    const wrong = misfits(SHAPES[name], answer)
    if (wrong) throw invalid(texts.wrongAnswer({ name, wrong }))
    return answer
  }
  return ask && (wrapped as NonNullable<Ask>)
}

/** The keys that do not fit, if any. */
function misfits(shape: v.GenericSchema, value: unknown): Text | undefined {
  const { issues = [] } = v.safeParse(shape, value)
  const paths = issues.map(issue => v.getDotPath(issue)?.replace(/\.kind$/, '') ?? texts.wholeAnswer)
  return paths.length > 0 ? joined([...new Set(paths)], ', ') : undefined
}

function mistake({ name }: Driver, problem: Text, code = 'BAD_DRIVER'): HerculesError {
  return new HerculesError(code, texts.mistake({ name, problem }))
}
