/** A tool's arguments: as a profile declares them, and as a call must give them. */
import * as v from 'valibot'
import { flag, integer, list, number, optional, section, text } from '../../base/profile/fields.ts'
import type { Value } from './template.ts'

const MAX_TEXT_LENGTH = 2000

const description = optional(text())
const longText = text({ maxLength: MAX_TEXT_LENGTH })

export const argumentField = v.variant('type', [
  section({
    type: v.literal('text'),
    description,
    maxLength: optional(integer({ min: 1, max: MAX_TEXT_LENGTH }), 200),
    default: optional(longText),
  }),
  section({ type: v.literal('choice'), description, choices: list(text()), default: optional(text()) }),
  section({
    type: v.literal('integer'),
    description,
    min: integer(),
    max: integer(),
    default: optional(integer()),
  }),
  section({
    type: v.literal('number'),
    description,
    min: number(),
    max: number(),
    default: optional(number()),
  }),
  section({ type: v.literal('flag'), description, default: optional(flag()) }),
])

export type Argument = v.InferOutput<typeof argumentField>

export function plainText(maxLength: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.minLength(1, 'It is empty'),
    v.maxLength(maxLength, `It is over ${maxLength} characters`),
    v.check(value => !/[^\P{Cc}\t\n]|\p{Cs}/u.test(value), 'It has a control character. Send plain text'),
  )
}

export function schemaOf(argument: Argument): v.GenericSchema<Value | undefined, Value> {
  const typed = typeOf(argument)
  const described = argument.description ? v.pipe(typed, v.description(argument.description)) : typed
  return argument.default === undefined ? described : v.optional(described, argument.default)
}

function typeOf(argument: Argument): v.GenericSchema<Value> {
  switch (argument.type) {
    case 'text':
      return plainText(argument.maxLength)
    case 'choice':
      return v.picklist(argument.choices)
    case 'integer':
      return v.pipe(v.number(), v.integer(), v.minValue(argument.min), v.maxValue(argument.max))
    case 'number':
      return v.pipe(v.number(), v.minValue(argument.min), v.maxValue(argument.max))
    case 'flag':
      return v.boolean()
  }
}
