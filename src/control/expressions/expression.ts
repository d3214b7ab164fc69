/** A parsed condition, and what it comes to. On and true are 1, off and false are 0, unknown is undefined. */
import type { ChannelConfig } from '../../base/profile/profile.ts'
import { decimalsFor, type Limits } from '../../base/protocol/excursion.ts'

export const AGGREGATES = ['avg', 'min', 'max', 'rate'] as const
export type Aggregate = (typeof AGGREGATES)[number]

/** A part whose value comes from outside. `text` is its one spelling, such as `avg(soil, 10m)`. */
export type Term = { readonly text: string } & (
  | { readonly kind: 'output'; readonly output: string }
  | { readonly kind: 'channel'; readonly channel: ChannelConfig }
  | { readonly kind: Aggregate | 'anomaly'; readonly channel: ChannelConfig; readonly spanMs: number }
)

const OPERATIONS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '<': (a, b) => Number(difference(a, b) < 0),
  '<=': (a, b) => Number(difference(a, b) <= 0),
  '>': (a, b) => Number(difference(a, b) > 0),
  '>=': (a, b) => Number(difference(a, b) >= 0),
  '==': (a, b) => Number(difference(a, b) === 0),
  '!=': (a, b) => Number(difference(a, b) !== 0),
} satisfies Record<string, (a: number, b: number) => number>

export type Operator = keyof typeof OPERATIONS | 'and' | 'or'

export type Expression =
  | Term
  | { readonly kind: 'constant'; readonly value: number }
  | {
      readonly kind: 'operation'
      readonly operator: Operator
      readonly left: Expression
      readonly right: Expression
    }

export interface Condition {
  /** The condition as it was written. */
  readonly text: string
  readonly root: Expression
  /** Each term appears once, in the order of writing. */
  readonly terms: readonly Term[]
}

export type Value = number | undefined
export type Truth = boolean | undefined

export interface Values {
  valueOf(term: Term): Value
}

export function constant(value: number): Expression {
  return { kind: 'constant', value }
}

export function operation(operator: Operator, left: Expression, right: Expression): Expression {
  return { kind: 'operation', operator, left, right }
}

/** Returns the same values, but with the given outputs in the given states. */
export function asIfRunning(values: Values, outputs: ReadonlyMap<string, number>): Values {
  if (outputs.size === 0) return values
  return {
    valueOf: term => (term.kind === 'output' ? outputs.get(term.output) : undefined) ?? values.valueOf(term),
  }
}

export function truthOf({ root }: Condition, values: Values): Truth {
  const value = evaluate(root, values)
  return value === undefined ? undefined : value !== 0
}

function evaluate(expression: Expression, values: Values): Value {
  if (expression.kind === 'constant') return expression.value
  if (expression.kind !== 'operation') return values.valueOf(expression)
  const { operator } = expression
  const left = evaluate(expression.left, values)
  const right = evaluate(expression.right, values)
  // One side alone can decide `and` and `or`, even when the other is unknown.
  if (operator === 'and' && (left === 0 || right === 0)) return 0
  if (operator === 'or' && (left === 1 || right === 1)) return 1
  if (left === undefined || right === undefined) return undefined
  if (operator === 'and' || operator === 'or') return left
  const result = OPERATIONS[operator](left, right)
  return Number.isFinite(result) ? result : undefined
}

/** Ignores floating-point error, so that 20.3 - 20.1 is not more than 0.2. */
function difference(a: number, b: number): number {
  return Math.abs(a - b) <= 1e-12 * Math.max(1, Math.abs(a), Math.abs(b)) ? 0 : a - b
}

/** Whether the term is on or off, as opposed to a number. */
export function isState(term: Term): boolean {
  return term.kind === 'output' || term.kind === 'anomaly' || (term.kind === 'channel' && term.channel.binary)
}

export function unitOf(term: Term): string {
  if (term.kind === 'output' || term.kind === 'anomaly') return ''
  return term.kind === 'rate' ? `${term.channel.unit}/min` : term.channel.unit
}

/** Each number that the term is compared with, as a limit: `soil < 30` gives `{ min: 30 }`. */
export function thresholdsOf(node: Expression | undefined, term: Term): Limits[] {
  if (node?.kind !== 'operation') return []
  const { operator, left, right } = node
  const [subject, number] = left.kind === 'constant' ? [right, left] : [left, right]
  if (!/[<>]/.test(operator) || number.kind !== 'constant' || !('text' in subject))
    return [left, right].flatMap(side => thresholdsOf(side, term))
  if (subject.text !== term.text) return []
  return [operator.startsWith('<') === (subject === left) ? { min: number.value } : { max: number.value }]
}

/** `soil < 30 (soil = 27.5 %)`: the answer to "why?", in no particular language. */
export function explain({ text, terms, root }: Condition, values: Values): string {
  return `${text} (${terms.map(term => `${term.text} = ${show(term, values.valueOf(term), root, true)}`).join(', ')})`
}

/** Never rounds a value onto a threshold or limit that it has passed. `asEvidence` shows 27.5, not 28. */
export function show(term: Term, value: Value, condition?: Expression, asEvidence = false): string {
  if (value === undefined) return '?'
  if (term.kind === 'output' || isState(term)) return value ? 'on' : 'off'
  const { binary, decimals, limits } = term.channel
  const usual = decimals + (term.kind === 'rate' || binary ? 2 : term.kind === 'avg' ? 1 : 0)
  const least = asEvidence && Number.isInteger(Number(value.toFixed(usual))) ? 3 : usual
  const digits = decimalsFor(value, least, limits, ...thresholdsOf(condition, term))
  return `${Number(value.toFixed(digits))} ${unitOf(term)}`.trim()
}
