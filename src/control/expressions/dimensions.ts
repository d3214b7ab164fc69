/** Brings the two sides of a sum or a comparison to one unit. */
import { conversion, convert, sameUnit, wrongUnit } from '../../base/profile/units.ts'
import { HerculesError } from '../../base/errors.ts'
import { constant, type Expression, operation, type Operator, type Term, unitOf } from './expression.ts'
import { texts } from './texts.ts'

export interface Dimension {
  /** This is undefined for a bare number, and for a product, whose unit only its writer knows. */
  readonly unit?: string | undefined
  /** The units of the channels in the expression. */
  readonly sources: readonly string[]
  /** Readings added less readings subtracted: how often the zero of a scale such as °F counts in it. */
  readonly readings: number
  /** The expression has a converted number that could be meant as a reading or as a difference. */
  readonly ambiguous?: boolean | undefined
}

export interface Operand {
  readonly node: Expression
  readonly text: string
  readonly dimension: Dimension
}

export function ofNumber(unit?: string): Dimension {
  return { unit, sources: [], readings: 0 }
}

export function ofTerm(term: Term): Dimension {
  return { unit: unitOf(term), sources: [unitOf(term)], readings: term.kind === 'rate' ? 0 : 1 }
}

export function negated(dimension: Dimension): Dimension {
  return { ...dimension, readings: -dimension.readings }
}

/** The operation on two operands, with one of them converted if need be. Throws WRONG_UNIT where it cannot be. */
export function combine(operator: Operator, left: Operand, right: Operand): Omit<Operand, 'text'> {
  const sources = [...left.dimension.sources, ...right.dimension.sources]
  if (operator === '*' || operator === '/') {
    needNoConversion(left, right)
    needNoConversion(right, left)
    return { node: operation(operator, left.node, right.node), dimension: { sources, readings: 0 } }
  }
  const adding = operator === '+' || operator === '-'
  const [a, b] =
    isNumber(left) && !isNumber(right)
      ? [aligned(left, right, adding), right]
      : [left, aligned(right, left, adding)]
  const dimension = {
    unit: a.dimension.unit ?? b.dimension.unit,
    sources,
    readings: a.dimension.readings + (operator === '+' ? 1 : -1) * b.dimension.readings,
    ambiguous: a.dimension.ambiguous || b.dimension.ambiguous,
  }
  return { node: operation(operator, a.node, b.node), dimension }
}

function aligned(operand: Operand, other: Operand, adding: boolean): Operand {
  const { node, dimension } = operand
  const [from, to] = [dimension.unit, other.dimension.unit]
  if (!adding && other.dimension.ambiguous && isNumber(operand) && from === undefined) {
    throw new HerculesError('WRONG_UNIT', texts.needsUnit({ other: other.text, text: operand.text }))
  }
  if (to === undefined && !isNumber(other)) needNoConversion(operand, other)
  if (from === undefined || to === undefined) return operand
  const found = conversion(from, to)
  if (!found && isNumber(operand)) throw wrongUnit(other.text, to, from)
  // A formula such as the dew point's mixes channels of unlike units on purpose.
  if (!found || (found.factor === 1 && found.zero === 0)) return operand
  // A number is a difference in a sum, and in a comparison it is whatever the other side is.
  const readings = isNumber(operand) && !adding ? other.dimension.readings : dimension.readings
  const zero = found.zero * readings
  const ambiguous = dimension.ambiguous || (adding && isNumber(operand) && found.zero !== 0)
  return {
    ...operand,
    node:
      node.kind === 'constant'
        ? constant(convert(node.value, { ...found, zero }))
        : operation('+', operation('*', node, constant(found.factor)), constant(zero)),
    dimension: { ...dimension, unit: to, ambiguous },
  }
}

/** Beside a product, a number's unit can be trusted only if it is that of every channel there. */
function needNoConversion(operand: Operand, other: Operand): void {
  const { unit } = operand.dimension
  if (unit === undefined || !isNumber(operand)) return
  if (!isNumber(other) && other.dimension.sources.every(source => sameUnit(unit, source))) return
  throw new HerculesError('WRONG_UNIT', texts.unitInProduct({ text: operand.text, unit }))
}

function isNumber({ dimension }: Operand): boolean {
  return dimension.sources.length === 0
}
