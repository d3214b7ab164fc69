/** Puts a call's arguments into a declared tool's templates. */
import * as templates from '../../base/template.ts'

export type Value = string | number | boolean
export type Values = Readonly<Record<string, Value>>

/** Only such names are filled in, since a command or a body may hold braces of its own, as in `{a.b}`. */
const ARGUMENT = /^[a-z][\w-]*$/i
const JSON_STRING = /("(?:[^"\\]|\\.)*")/

export function namesIn(template: string): string[] {
  return templates.namesIn(template, ARGUMENT).map(name => name.toLowerCase())
}

export function fill(template: string, values: Values, encode: (value: Value) => string = String): string {
  return templates.fill(template, name => encode(values[name.toLowerCase()] ?? ''), ARGUMENT)
}

/** Inside a JSON string an argument is part of that string; outside, it is a value of its own type. */
export function fillJson(template: string, values: Values): string {
  const asText = (value: Value): string => JSON.stringify(String(value)).slice(1, -1)
  return template
    .split(JSON_STRING)
    .map((part, index) => fill(part, values, index % 2 === 1 ? asText : value => JSON.stringify(value)))
    .join('')
}

/** Gives every argument of the template one value, to see what the template makes of it. */
export function standIns(template: string, value: string): Values {
  return Object.fromEntries(namesIn(template).map(name => [name, value]))
}
