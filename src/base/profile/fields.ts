/**
 * The kinds of value that a profile holds. The loader hands every YAML scalar over as the text that was
 * typed, so `007` or `no` is never retyped by accident; each field reads that text as its own kind.
 */
import * as v from 'valibot'
import { formatDuration, parseDuration } from '../duration.ts'
import { HerculesError } from '../errors.ts'
import { nearest } from '../nearest.ts'
import { bareKey } from './tree.ts'

export type Field<T> = v.GenericSchema<unknown, T>

/** A field that reads one scalar. `read` throws a `HerculesError` that names the cause and the fix. */
export function scalar<T>(expected: string, read: (text: string) => T): Field<T> {
  return v.pipe(
    v.unknown(),
    v.rawTransform(({ dataset: { value }, addIssue, NEVER }) => {
      try {
        if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
          return read(String(value).trim())
        }
        throw new HerculesError('BAD_VALUE', `Expected ${expected}, not a list or a map.`)
      } catch (error) {
        if (!(error instanceof HerculesError)) throw error
        addIssue({ message: `${error.message} [${error.code}]` })
        return NEVER
      }
    }),
  )
}

function reject(text: string, expected: string, code = 'BAD_VALUE'): never {
  throw new HerculesError(code, `"${text.slice(0, 60)}" does not fit here. Write ${expected}.`)
}

export function text({ maxLength = 200 } = {}): Field<string> {
  const expected = `a text of 1 to ${maxLength} characters`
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
    throw new HerculesError(
      'BAD_SECRET',
      'The key is empty, or has a space or a non-Latin letter. Copy it again.',
    )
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

function bounded(kind: string, fits: (n: number) => boolean, { min, max }: Bounds): Field<number> {
  const expected = `${kind}${min === undefined ? '' : ` from ${min}`}${max === undefined ? '' : ` up to ${max}`}`
  return scalar(expected, value => {
    const n = readNumber(value)
    return fits(n) && n >= (min ?? n) && n <= (max ?? n) ? n : reject(value, expected)
  })
}

export function number(bounds: Bounds = {}): Field<number> {
  return bounded('a number', Number.isFinite, bounds)
}

export function integer(bounds: Bounds = {}): Field<number> {
  return bounded('a whole number', Number.isSafeInteger, bounds)
}

export function flag(): Field<boolean> {
  const expected = 'yes or no (or on/off, true/false)'
  return scalar(expected, value => {
    if (/^(true|yes|y|on|1|да|вкл)$/i.test(value)) return true
    return /^(false|no|n|off|0|нет|выкл)$/i.test(value) ? false : reject(value, expected)
  })
}

/** One of `choices`, in any letter case, with or without its - or _. */
export function choice<const Choice extends string>(choices: readonly Choice[]): Field<Choice> {
  const expected = `one of: ${choices.join(', ')}`
  const field = scalar(expected, value => {
    const found = choices.find(candidate => bareKey(candidate) === bareKey(value))
    if (found !== undefined) return found
    const near = nearest(value, choices)
    return reject(value, near ? `${near}, if that is what you meant, or ${expected}` : expected, 'BAD_CHOICE')
  })
  return v.pipe(field, v.metadata({ choices }))
}

/** In milliseconds. */
export function duration({ min = 1, max = Infinity }: Bounds = {}): Field<number> {
  const field = scalar('a duration such as 30s', value => {
    const ms = parseDuration(value)
    if (ms < min) reject(value, `at least ${formatDuration(min)}`, 'BAD_DURATION')
    if (ms > max) reject(value, `at most ${formatDuration(max)}`, 'BAD_DURATION')
    return ms
  })
  return v.pipe(field, v.metadata({ duration: true }))
}

/** A duration in milliseconds, or one word in its place, such as `forever`. */
export function durationOr<const Word extends string>(word: Word): Field<number | Word> {
  const expected = `a duration such as 30s, or ${word}`
  const field = scalar<number | Word>(expected, value => {
    if (value.toLowerCase() === word) return word
    if (/^\p{L}+$/u.test(value)) reject(value, expected, 'BAD_DURATION')
    return parseDuration(value) || reject(value, 'at least 1ms', 'BAD_DURATION')
  })
  return v.pipe(field, v.metadata({ duration: true }))
}

/** A BCM pin number, written `17`, `GPIO17` or `BCM 17`. */
export function gpio(): Field<number> {
  const expected = 'a BCM pin number from 0 to 27 (not the position on the header)'
  return scalar(expected, value => {
    const pin = Number(/^(?:gpio|bcm)?\s*(\d{1,2})$/i.exec(value)?.[1])
    return pin <= 27 ? pin : reject(value, expected, 'BAD_PIN')
  })
}

/** The id of a device or a rule, or a reference to one. Letter case does not matter. */
export function id(): v.GenericSchema<string> {
  const expected = 'an id of up to 40 letters, digits, - and _ that starts with a letter'
  const field = scalar(expected, value =>
    /^\p{L}[\p{L}\d_-]{0,39}$/u.test(value) ? value.toLowerCase() : reject(value, expected, 'BAD_ID'),
  )
  // Typed as taking text, which is what `v.record` asks of a key.
  return field as v.GenericSchema<string>
}

export function url(protocols: readonly string[] = ['http', 'https']): Field<string> {
  return scalar('an address', value => {
    if (URL.canParse(value) && protocols.includes(new URL(value).protocol.slice(0, -1))) return value
    // Not quoted: an address can hold a password.
    const starts = protocols.map(protocol => `${protocol}://`).join(' or ')
    throw new HerculesError('BAD_URL', `This is not an address. Write one that starts with ${starts}.`)
  })
}

/** A time of day, `06:30`, `6:30` or `6:30 pm`, as minutes after midnight. */
export function readTimeOfDay(value: string): number {
  const [, h, m, half] = /^(\d{1,2})(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?$/i.exec(value.trim()) ?? []
  const [hour, minute] = [Number(h), Number(m ?? 0)]
  const fits = half ? hour >= 1 && hour <= 12 : m !== undefined && hour <= 23
  if (!fits || minute > 59) reject(value, 'a time of day from 00:00 to 23:59', 'BAD_TIME')
  return (half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour) * 60 + minute
}

/** Minutes after midnight: `from` is inside and `to` is not. With `from` later than `to`, it spans midnight. */
export interface DailyWindow {
  readonly from: number
  readonly to: number
}

/** Part of every day, written `22:00-07:00`. */
export function dailyWindow(): Field<DailyWindow> {
  const expected = 'two different times of day, such as 22:00-07:00'
  const field = scalar(expected, value => {
    const ends = value.split(/[-–—]|\.\.|\bto\b/i)
    const [from, to] = ends.length === 2 ? ends.map(end => readTimeOfDay(end.replace('24:00', '0:00'))) : []
    return from === undefined || to === undefined || from === to
      ? reject(value, expected, 'BAD_TIME')
      : { from, to }
  })
  return shownAs(field, ({ from, to }) => `${formatTimeOfDay(from)}-${formatTimeOfDay(to)}`)
}

/** `06:30`, from minutes after midnight. */
export function formatTimeOfDay(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map(part => String(part).padStart(2, '0')).join(':')
}

/** Says how `check --json` writes a value that is read as something other than text, a number or a flag. */
function shownAs<T>(field: Field<T>, show: (value: T) => unknown): Field<T> {
  return v.pipe(field, v.metadata({ show }))
}

/** A list. The loader reads a single value in its place as a list of one. */
export function list<Item extends v.GenericSchema>(item: Item): v.ArraySchema<Item, undefined> {
  return v.array(item)
}

/** A map with these keys and no others. */
export function section<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, undefined> {
  return v.strictObject(entries)
}

export { optional } from 'valibot'
