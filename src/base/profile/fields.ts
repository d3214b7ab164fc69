/**
 * The kinds of value that a profile holds. The loader hands every YAML scalar over as the text that was
 * typed, so `007` or `no` is never retyped by accident; each field reads that text as its own kind.
 */
import * as v from 'valibot'
import { formatDuration, parseDuration } from '../duration.ts'
import { HerculesError } from '../errors.ts'
import { nearest } from '../nearest.ts'
import { bareKey } from './tree.ts'
import type { Text } from '../messages.ts'
import { fieldTexts } from './field-texts.ts'

export type Field<T> = v.GenericSchema<unknown, T>

/** A field that reads one scalar. `read` throws a `HerculesError` that names the cause and the fix. */
export function scalar<T>(expected: Text, read: (text: string) => T): Field<T> {
  return v.pipe(
    v.unknown(),
    v.rawTransform(({ dataset: { value }, addIssue, NEVER }) => {
      try {
        if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
          return read(String(value).trim())
        }
        throw new HerculesError('BAD_VALUE', fieldTexts.notScalar({ expected }))
      } catch (error) {
        if (!(error instanceof HerculesError)) throw error
        addIssue(issueOf(error))
        return NEVER
      }
    }),
  )
}

/** A check for a pipe, in place of valibot's own, whose messages are only strings. */
export function must<T>(holds: (value: T) => boolean, code: string, text: Text): v.RawCheckAction<T> {
  return v.rawCheck(({ dataset, addIssue }) => {
    if (dataset.typed && !holds(dataset.value)) addIssue(issueOf(new HerculesError(code, text)))
  })
}

/** A valibot issue has no place for a code or a message's values, so the error travels as its `input`. */
const issueOf = (error: HerculesError) => ({ message: error.message, input: error })

/** Refuses a typed value, and says what to write in its place. */
export function reject(text: string, expected: Text, code = 'BAD_VALUE'): never {
  throw new HerculesError(code, fieldTexts.misfit({ text: text.slice(0, 60), expected }))
}

export function text({ maxLength = 200 } = {}): Field<string> {
  const expected = fieldTexts.text({ most: maxLength })
  const field = scalar(expected, value =>
    value && value.length <= maxLength ? value : reject(value, expected),
  )
  return v.pipe(field, v.metadata({ prose: true }))
}

export const MAX_CONDITION_LENGTH = 500

/** The text of a condition. What it names is checked once the devices are known. */
export function condition(): Field<string> {
  return text({ maxLength: MAX_CONDITION_LENGTH })
}

/** A key or token. It is masked wherever the profile is shown, and never quoted in an error. */
export function secret(): Field<string> {
  const token = scalar('a key', value => {
    if (/^[\x21-\x7e]{1,4096}$/.test(value)) return value
    throw new HerculesError('BAD_SECRET', fieldTexts.badSecret)
  })
  return v.pipe(token, v.metadata({ secret: true }))
}

export interface Bounds {
  readonly min?: number
  readonly max?: number
}

/** Decimal or 0x hexadecimal. A decimal comma is read unless it could be a thousands mark. */
export function readNumber(value: string): number {
  const plain = value.replace('−', '-').replace(/^([-+]?\d+),(?!\d{3}$)(\d+)$/, '$1.$2')
  return /^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|0x[\da-f]+)$/i.test(plain) ? Number(plain) : NaN
}

function bounded(whole: boolean, { min, max }: Bounds): Field<number> {
  const fits = whole ? Number.isSafeInteger : Number.isFinite
  const expected = fieldTexts.number({ whole, min, max })
  return scalar(expected, value => {
    const n = readNumber(value)
    return fits(n) && n >= (min ?? n) && n <= (max ?? n) ? n : reject(value, expected)
  })
}

export const number = (bounds: Bounds = {}): Field<number> => bounded(false, bounds)
export const integer = (bounds: Bounds = {}): Field<number> => bounded(true, bounds)

export function flag(): Field<boolean> {
  const expected = fieldTexts.flag
  return scalar(expected, value => {
    if (/^(true|yes|y|on|1|да|вкл)$/i.test(value)) return true
    return /^(false|no|n|off|0|нет|выкл)$/i.test(value) ? false : reject(value, expected)
  })
}

/** One of `choices`, in any letter case, with or without its - or _. */
export function choice<const Choice extends string>(choices: readonly Choice[]): Field<Choice> {
  const expected = fieldTexts.oneOf({ choices: choices.join(', ') })
  const field = scalar(expected, value => {
    const found = choices.find(candidate => bareKey(candidate) === bareKey(value))
    if (found !== undefined) return found
    const near = nearest(value, choices)
    return reject(value, near ? fieldTexts.nearOr({ near, expected }) : expected, 'BAD_CHOICE')
  })
  return v.pipe(field, v.metadata({ choices }))
}

/** Reads a duration as milliseconds. */
export function duration({ min = 1, max = Infinity }: Bounds = {}): Field<number> {
  const field = scalar('a duration such as 30s', value => {
    const ms = parseDuration(value)
    if (ms < min) reject(value, fieldTexts.atLeast({ duration: formatDuration(min) }), 'BAD_DURATION')
    if (ms > max) reject(value, fieldTexts.atMost({ duration: formatDuration(max) }), 'BAD_DURATION')
    return ms
  })
  return v.pipe(field, v.metadata({ duration: true }))
}

/** A duration in milliseconds, or one word in its place, such as `forever`. */
export function durationOr<const Word extends string>(word: Word): Field<number | Word> {
  const expected = fieldTexts.durationOr({ word })
  const field = scalar<number | Word>(expected, value => {
    if (value.toLowerCase() === word) return word
    if (/^\p{L}+$/u.test(value)) reject(value, expected, 'BAD_DURATION')
    return parseDuration(value) || reject(value, fieldTexts.atLeast({ duration: '1ms' }), 'BAD_DURATION')
  })
  return v.pipe(field, v.metadata({ duration: true }))
}

/** A BCM pin number, written `17`, `GPIO17` or `BCM 17`. */
export function gpio(): Field<number> {
  const expected = fieldTexts.pin
  return scalar(expected, value => {
    const pin = Number(/^(?:gpio|bcm)?\s*(\d{1,2})$/i.exec(value)?.[1])
    return pin <= 27 ? pin : reject(value, expected, 'BAD_PIN')
  })
}

/** The id of a device or a rule, or a reference to one. Letter case does not matter. */
export function id(): v.GenericSchema<string> {
  const expected = fieldTexts.id
  const field = scalar(expected, value =>
    /^\p{L}[\p{L}\d_-]{0,39}$/u.test(value) ? value.toLowerCase() : reject(value, expected, 'BAD_ID'),
  )
  // The field is typed as taking text, because `v.record` asks that of a key.
  return field as v.GenericSchema<string>
}

export function url(protocols: readonly string[] = ['http', 'https']): Field<string> {
  return scalar('an address', value => {
    if (URL.canParse(value) && protocols.includes(new URL(value).protocol.slice(0, -1))) return value
    // The value is not quoted, because an address can hold a password.
    throw new HerculesError('BAD_URL', fieldTexts.badUrl({ starts: protocols.map(name => `${name}://`) }))
  })
}

/** A time of day, `06:30`, `6:30` or `6:30 pm`, as minutes after midnight. */
export function readTimeOfDay(value: string): number {
  const [, h, m, half] = /^(\d{1,2})(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?$/i.exec(value.trim()) ?? []
  const [hour, minute] = [Number(h), Number(m ?? 0)]
  const fits = half ? hour >= 1 && hour <= 12 : m !== undefined && hour <= 23
  if (!fits || minute > 59) reject(value, fieldTexts.timeOfDay, 'BAD_TIME')
  return (half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour) * 60 + minute
}

/** Minutes after midnight: `from` is inside and `to` is not. With `from` later than `to`, it spans midnight. */
export interface DailyWindow {
  readonly from: number
  readonly to: number
}

/** Part of every day, written `22:00-07:00`. */
export function dailyWindow(): Field<DailyWindow> {
  const expected = fieldTexts.window
  const field = scalar(expected, value => {
    const ends = value.split(/[-–—]|\.\.|\bto\b/i)
    const [from, to] = ends.length === 2 ? ends.map(end => readTimeOfDay(end.replace('24:00', '0:00'))) : []
    return from === undefined || to === undefined || from === to
      ? reject(value, expected, 'BAD_TIME')
      : { from, to }
  })
  const show = ({ from, to }: DailyWindow): string => `${formatTimeOfDay(from)}-${formatTimeOfDay(to)}`
  return v.pipe(field, v.metadata({ show }))
}

/** `06:30`, from minutes after midnight. */
export function formatTimeOfDay(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map(part => String(part).padStart(2, '0')).join(':')
}

/** A `list` also takes a single value, as a list of one. A `section` is a map with these keys and no others. */
export { array as list, optional, strictObject as section } from 'valibot'
