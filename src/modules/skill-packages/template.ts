/** What the names in a package's templates stand for. */
import { formatDuration } from '../../base/duration.ts'
import type { Value } from '../../assistant/triggers/trigger.ts'
import type { Parameter } from './schema.ts'

/** Braces around anything else, such as a sample of JSON, are a prompt's own text. */
export const NAME_IN_PROMPT = /^[\w.]+$/

/** `soil` for `soil.value`. */
export function channelReadIn(name: string): string | undefined {
  return /^(\w+)\.value$/.exec(name)?.[1]
}

/** "{soil}: {soil.value}" is one statement, though a check for claims would split it at the colon. */
export function asStatements(template: string): string {
  return template.replace(/\}\s*[:—–-]\s*\{/g, '} {')
}

/** As a step or a prompt takes a value: an id, a plain number or `1m 30s`. */
export function plainText(parameter: Parameter | undefined, value: Value | undefined): string {
  return parameter?.type === 'duration' ? formatDuration(Number(value)) : String(value)
}
