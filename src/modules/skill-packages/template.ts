/** What the names in a package's templates stand for. */
import { formatDuration } from '../../base/duration.ts'
import type { Value } from '../../assistant/triggers/trigger.ts'
import type { Parameter } from './schema.ts'

/** Only such names are filled in. Other text in braces, such as sample JSON, stays in the prompt. */
export const NAME_IN_PROMPT = /^[\w.]+$/

/** Returns the channel that a name reads, such as `soil` for `soil.value`. */
export function channelReadIn(name: string): string | undefined {
  return /^(\w+)\.value$/.exec(name)?.[1]
}

/** Drops the colon in "{soil}: {soil.value}", where the claim filter would split the statement in two. */
export function asStatements(template: string): string {
  return template.replace(/\}\s*[:—–-]\s*\{/g, '} {')
}

/** Writes a value for a step or a prompt: as an id, a plain number or `1m 30s`. */
export function plainText(parameter: Parameter | undefined, value: Value | undefined): string {
  return parameter?.type === 'duration' ? formatDuration(Number(value)) : String(value)
}
