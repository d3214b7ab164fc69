/** Models write "false" for false and "" for nothing. Refusing that can leave a pump on. */
import * as v from 'valibot'
import { withoutNulls } from '../../base/protocol/validate.ts'

type Fields = Readonly<Record<string, unknown>>

const TRUTHS = new Map([
  ...['true', 'on', 'yes', '1'].map(word => [word, true] as const),
  ...['false', 'off', 'no', '0'].map(word => [word, false] as const),
])
const NOTHINGS = ['', 'null', 'none']
const NO_TIME = /^0+ ?[smh]?$/

/** Replaces each value that the schema refuses with the one that it can only have meant. The rest stay, to be refused. */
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

/** A model fills in every field. With "off", no time and any level add nothing; with "on", nor does full power. */
export function withoutIdleFields(given: unknown, isDimmable: (output: unknown) => boolean): unknown {
  if (!isRecord(given)) return given
  const { for: time, level, ...rest } = given
  const isOff = rest['on'] === false
  const hasTime = time !== undefined && !(isOff && NO_TIME.test(wordOf(time) ?? '?'))
  const hasLevel = level !== undefined && !isOff && (level !== 1 || isDimmable(rest['output']))
  return { ...rest, ...(hasTime && { for: time }), ...(hasLevel && { level }) }
}

/** Undefined stands for leaving the field out. */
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
