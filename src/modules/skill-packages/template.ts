/** The little that a package can compute: a name replaced by its value, and one comparison. */
import { formatDuration, parseDuration } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Period } from '../../assistant/grammar/intent.ts'
import { NAMED_PERIODS } from '../../assistant/tools/periods.ts'
import type { Parameter } from './schema.ts'
import { SLOT, type Values } from '../../assistant/triggers/trigger.ts'

const COMPARISONS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
} satisfies Record<string, (a: number, b: number) => boolean>

const CONDITION = /^\{(\w+)\.value\} *([<>]=?|[=!]=) *(?:\{(\w+)\}|(-?\d+(?:\.\d+)?)|(on|off))$/

export interface Condition {
  /** The package's name for the channel. */
  readonly channel: string
  readonly parameter: string | undefined
  readonly isBinary: boolean
  holds(reading: number, values: Values): boolean
}

export function conditionOf(text: string): Condition {
  const [, channel, sign, parameter, number, state] = CONDITION.exec(text) ?? []
  if (channel === undefined) {
    const forms = '"{soil.value} < 30", "{soil.value} >= {limit}" or "{door.value} == on"'
    throw new HerculesError('BAD_SKILL', `Write one comparison, such as ${forms}.`)
  }
  const compare = COMPARISONS[sign as keyof typeof COMPARISONS]
  return {
    channel,
    parameter,
    isBinary: state !== undefined,
    holds: (reading, values) =>
      compare(reading, Number(parameter === undefined ? (number ?? state === 'on') : values.get(parameter))),
  }
}

/** `soil` for the slot `soil.value`. */
export function channelReadIn(slot: string): string | undefined {
  return /^(\w+)\.value$/.exec(slot)?.[1]
}

export function fill(template: string, textOf: (slot: string) => string): string {
  return template.replace(SLOT, (_, slot: string) => textOf(slot))
}

/** "{soil}: {soil.value}" is one statement, though a check for claims would split it at the colon. */
export function asStatements(template: string): string {
  return template.replace(/\}\s*[:—–-]\s*\{/g, '} {')
}

/** As a tool takes them: ids, plain numbers and `1m 30s`. */
export function fillForTool(template: string, names: ReadonlyMap<string, Parameter>, values: Values): string {
  return fill(template, name => {
    const value = values.get(name)
    return names.get(name)?.type === 'duration' ? formatDuration(Number(value)) : String(value)
  })
}

export function levelOf(text: string): number {
  const level = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text)
  if (level >= 0 && level <= 1) return level
  throw new HerculesError('BAD_SKILL', `"${text}" is not a level. Keep it from 0 to 1, or from 0% to 100%.`)
}

export function periodOf(text: string): Period {
  const name = NAMED_PERIODS.find(known => known === text)
  return name ? { name } : { lastMs: parseDuration(text) }
}
