/** Repairs a model's arguments, such as "false" for false. Refusing them could leave a pump on. */
import * as v from 'valibot'
import { withoutNulls } from '../../base/protocol/validate.ts'

type Fields = Readonly<Record<string, unknown>>

const TRUTHS = new Map([
  ...['true', 'on', 'yes', '1'].map(word => [word, true] as const),
  ...['false', 'off', 'no', '0'].map(word => [word, false] as const),
])
const NOTHINGS = ['', 'null', 'none']
const NO_TIME = /^0+ ?[smh]?$/

/** Replaces each invalid value that has only one possible meaning. Validation refuses the others. */
export function asMeant(schema: v.GenericSchema, given: unknown): unknown {
  const input = withoutNulls(given)
  if (!isRecord(input)) return input
  const refused = (fields: Fields): unknown[] =>
    v.safeParse(schema, fields).issues?.map(issue => issue.path?.[0]?.key) ?? []
  const keys = refused(input)
  return Object.keys(input)
    .filter(key => keys.includes(key))
    .reduce((fields, key) => {
      const { [key]: value, ...others } = fields
      const readings = readingsOf(value).map(meant =>
        meant === undefined ? others : { ...fields, [key]: meant },
      )
      return readings.find(reading => !refused(reading).includes(key)) ?? fields
    }, input)
}

/** Drops needless fields that a model filled in: an empty time or a level for "off", full power for "on". */
export function withoutIdleFields(given: unknown, isDimmable: (output: unknown) => boolean): unknown {
  if (!isRecord(given)) return given
  const { for: time, level, ...rest } = given
  const isOff = rest['on'] === false
  const hasTime = time !== undefined && !(isOff && NO_TIME.test(wordOf(time) ?? '?'))
  const hasLevel = level !== undefined && !isOff && (level !== 1 || isDimmable(rest['output']))
  return { ...rest, ...(hasTime && { for: time }), ...(hasLevel && { level }) }
}

/** Lists what a value may have meant. In the list, undefined means that the field is left out. */
function readingsOf(value: unknown): unknown[] {
  const word = wordOf(value)
  if (word === undefined) return []
  if (NOTHINGS.includes(word)) return [undefined]
  return [
    ...(/^-?\d+(\.\d+)?$/.test(word) ? [Number(word)] : []),
    ...(TRUTHS.has(word) ? [TRUTHS.get(word)] : []),
    ...(typeof value === 'string' ? [word] : []),
  ]
}

function wordOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number'
    ? String(value).trim().toLowerCase()
    : undefined
}

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
