/** Text with `{name}` where an argument goes. `{{name}}` stands for those very characters, with single braces. */

export type Value = string | number | boolean
export type Values = Readonly<Record<string, Value>>

const PLACEHOLDER = /\{(\{[a-z][\w-]*\})\}|\{([a-z][\w-]*)\}/gi
const JSON_STRING = /("(?:[^"\\]|\\.)*")/

export function namesIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name?.toLowerCase() ?? [])
}

/** One pass, so a value that looks like a placeholder stays as it is. */
export function fill(template: string, values: Values, encode: (value: Value) => string = String): string {
  return template.replace(
    PLACEHOLDER,
    (_, literal: string | undefined, name: string) => literal ?? encode(values[name.toLowerCase()] ?? ''),
  )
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
