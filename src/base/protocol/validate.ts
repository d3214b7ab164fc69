import * as v from 'valibot'
import { parseDuration } from '../duration.ts'
import { HerculesError, messageOf } from '../errors.ts'
import { MAX_NESTING } from './limits.ts'
import { causes } from '../cause-texts.ts'
import type { Text } from '../messages.ts'
import { cutTo, joined } from '../texts.ts'

const MAX_PROBLEMS = 5
const MAX_PROBLEM_LENGTH = 200

/** Checks input from outside. The error names each wrong field and what it should be. */
export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input)
  if (result.success) return result.output
  const problems = result.issues
    .slice(0, MAX_PROBLEMS)
    .map(issue => cutTo(MAX_PROBLEM_LENGTH, describe(issue)))
  throw new HerculesError('BAD_REQUEST', joined(problems))
}

/** Refuses input with fields that validation dropped, since the sender believes that they count. */
export function refuseDropped(input: unknown, checked: unknown): void {
  const problems = droppedFrom(input, checked)
    .slice(0, MAX_PROBLEMS)
    .map(field => causes.unknownField({ field: field.slice(0, MAX_PROBLEM_LENGTH) }))
  if (problems.length > 0) throw new HerculesError('BAD_REQUEST', joined(problems))
}

function droppedFrom(input: unknown, checked: unknown): string[] {
  if (input === checked || !hasFields(input) || !hasFields(checked)) return []
  return Object.entries(input).flatMap(([key, value]) =>
    Object.hasOwn(checked, key) ? droppedFrom(value, checked[key]).map(path => `${key}.${path}`) : [key],
  )
}

function hasFields(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}

function describe(issue: v.GenericIssue): Text {
  const field = v.getDotPath(issue)
  if (field === null && issue.type.endsWith('object')) return 'Send a JSON object.'
  if (issue.expected === 'never') return causes.unknownField({ field: String(field) })
  if (issue.received === 'undefined') return causes.missingField({ field: String(field) })
  return field === null ? textOfIssue(issue) : joined([field, textOfIssue(issue)], ': ')
}

/** A check of ours passes its error as the issue's `input`. */
export function textOfIssue({ input, message, received, expected }: v.GenericIssue): Text {
  if (input instanceof HerculesError) return input.text
  const said = message.replace(/\.?$/, '.')
  return message.startsWith('Invalid ') ? causes.misfit({ said, received, expected: expected ?? '' }) : said
}

/** Reads JSON from outside, refusing deep nesting before any work is spent on it. */
export function parseJson(text: string): unknown {
  let depth = 0
  let inString = false
  for (let index = 0; index < text.length; index++) {
    const character = text[index]
    if (inString && character === '\\') index++
    else if (character === '"') inString = !inString
    else if (inString) continue
    else if (character === '}' || character === ']') depth--
    else if ((character === '{' || character === '[') && ++depth > MAX_NESTING) {
      throw new HerculesError('BAD_REQUEST', causes.tooDeep({ most: MAX_NESTING }))
    }
  }
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''))
  } catch (error) {
    throw new HerculesError('BAD_REQUEST', `This is not valid JSON: ${messageOf(error).slice(0, 100)}`)
  }
}

/** Text that `read` must accept. It stays text, so that it can be stored and checked again. */
export function textReadBy(read: (text: string) => unknown, description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string(`Expected text: ${description}`),
    v.description(description),
    v.rawCheck(({ dataset, addIssue }) => {
      try {
        if (dataset.typed) read(dataset.value)
      } catch (error) {
        addIssue({ message: messageOf(error), input: error })
      }
    }),
  )
}

export const durationText = textReadBy(text => {
  if (parseDuration(text) === 0) throw new HerculesError('BAD_DURATION', causes.zeroDuration)
}, 'A duration with its unit, such as "20s", "5m" or "1h 30m"')

/** An ISO 8601 time with its zone, or a date, which means midnight UTC. */
export function parseTime(text: string): number {
  // In a query string an unescaped + arrives as a space.
  const iso = text.trim().replace(/ (\d\d:?\d\d)$/, '+$1')
  const [, date] =
    /^(\d{4}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d))?$/i.exec(iso) ?? []
  const time = Date.parse(iso)
  // Date.parse reads 30 February as 2 March, so the date is checked by writing it back.
  if (date && !Number.isNaN(time) && new Date(date).toISOString().startsWith(date)) return time
  throw new HerculesError(
    'BAD_TIME',
    `"${text.slice(0, 40)}" is not a time. Write it as 2027-01-04T09:00:00Z.`,
  )
}

export const timeText = textReadBy(parseTime, 'An ISO 8601 time, such as "2027-01-04T09:00:00Z"')

export function isoTime(ms: number): string {
  return new Date(ms).toISOString()
}

/** Models, and many clients, write null for an argument that they mean to leave out. */
export function withoutNulls(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null))
}
