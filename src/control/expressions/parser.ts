/** Reads a condition and checks its names, types and units. Nothing in it is ever run as code. */
import { MAX_CONDITION_LENGTH, readNumber } from '../../base/profile/fields.ts'
import { DAY, formatDuration, parseDuration } from '../../base/duration.ts'
import { DEFAULT_LEARNING_MS, PERIODS_TO_LEARN } from './anomaly.ts'
import { combine, type Dimension, negated, ofNumber, ofTerm, type Operand } from './dimensions.ts'
import {
  AGGREGATES,
  type Condition,
  constant,
  type Expression,
  isState,
  operation,
  type Operator,
  type Term,
} from './expression.ts'
import type { Names } from './names.ts'
import { Scanner } from './scanner.ts'
import * as spelling from './spelling.ts'
import { texts } from './texts.ts'

const MAX_DEPTH = 20
const LONGEST_WINDOW = 7 * DAY
const LONGEST_LEARNING = 91 * DAY
const FUNCTIONS = [...AGGREGATES, 'anomaly'] as const

/** What the names in a condition stand for. */
type Vocabulary = Pick<Names, 'has' | 'term' | 'source'>

/** A part of the text with what is known about it. */
interface Part extends Operand {
  readonly state: boolean
  readonly start: number
}

export function parseCondition(text: string, names: Vocabulary): Condition {
  return new Parser(text.trim().replace(/\s+/g, ' '), names).condition()
}

class Parser {
  readonly #scanner: Scanner
  readonly #names: Vocabulary
  readonly #terms = new Map<string, Term>()
  #depth = 0

  constructor(text: string, names: Vocabulary) {
    this.#scanner = new Scanner(text)
    this.#names = names
    if (text.length > MAX_CONDITION_LENGTH) {
      this.#scanner.fail(texts.tooLong({ most: MAX_CONDITION_LENGTH }), MAX_CONDITION_LENGTH)
    }
  }

  condition(): Condition {
    const whole = this.#or()
    const key = this.#scanner.peek(spelling.KEY)
    if (key) this.#scanner.fail(texts.ruleKey({ key }))
    if (!this.#scanner.done) this.#scanner.fail(texts.expectedOperator)
    this.#needState(whole)
    if (this.#terms.size === 0) this.#scanner.fail(texts.constant, 0)
    return { text: whole.text, root: whole.node, terms: [...this.#terms.values()] }
  }

  #or(): Part {
    return this.#chain(spelling.OR, () => this.#chain(spelling.AND, () => this.#not()))
  }

  #not(): Part {
    const start = this.#scanner.position
    if (!this.#keyword(spelling.NOT)) return this.#comparison()
    const operand = this.#needState(this.#nested(() => this.#not()))
    return this.#part(start, operation('==', operand.node, constant(0)), true)
  }

  #comparison(): Part {
    const left = this.#sum()
    const operator = this.#operator(spelling.COMPARISONS)
    if (!operator) return left
    const right = this.#sum()
    if (this.#operator(spelling.COMPARISONS)) {
      this.#scanner.fail(texts.chained, left.start)
    }
    const equality = operator === '==' || operator === '!='
    if (!equality || !canBeState(left) || !canBeState(right)) this.#needNumbers(left, right)
    return this.#combine(operator, left, right, true)
  }

  #sum(): Part {
    return this.#chain(spelling.SUMS, () => this.#chain(spelling.PRODUCTS, () => this.#signed()))
  }

  #chain(spellings: spelling.Spellings, operand: () => Part): Part {
    let left = operand()
    for (let operator = this.#operator(spellings); operator; operator = this.#operator(spellings)) {
      const right = operand()
      const logical = operator === 'and' || operator === 'or'
      if (logical) for (const side of [left, right]) this.#needState(side)
      else this.#needNumbers(left, right)
      left = this.#combine(operator, left, right, logical)
    }
    return left
  }

  #signed(): Part {
    const start = this.#scanner.position
    if (!this.#scanner.take(spelling.MINUS)) return this.#atom()
    const operand = this.#nested(() => this.#signed())
    this.#needNumbers(operand)
    const { node, dimension } = operand
    const opposite = node.kind === 'constant' ? constant(-node.value) : operation('-', constant(0), node)
    return this.#part(start, opposite, false, negated(dimension))
  }

  #atom(): Part {
    const scanner: Scanner = this.#scanner
    const start = scanner.position
    if (scanner.take(/\(/y)) {
      const { node, state, dimension } = this.#nested(() => this.#or())
      this.#close()
      return this.#part(start, node, state, dimension)
    }
    if (this.#keyword(spelling.ON)) return this.#part(start, constant(1), true)
    if (this.#keyword(spelling.OFF)) return this.#part(start, constant(0), true)
    const digits = scanner.take(spelling.NUMBER)
    if (digits) {
      const value = readNumber(digits)
      if (!Number.isFinite(value)) scanner.fail(texts.thousands, start)
      const unit = scanner.peek(spelling.UNIT) ? scanner.take(spelling.UNIT) : undefined
      return this.#part(start, constant(value), false, ofNumber(unit))
    }
    const name = scanner.take(spelling.NAME) ?? scanner.fail(texts.expectedValue)
    const term = scanner.take(/\(/y)
      ? this.#call(name, start)
      : scanner.at(start, () => this.#names.term(name))
    this.#terms.set(term.text, term)
    return this.#part(start, term, isState(term), ofTerm(term))
  }

  #call(name: string, start: number): Term {
    const scanner: Scanner = this.#scanner
    const kind = FUNCTIONS.find(known => known === name.toLowerCase())
    // All functions are listed, since the nearest name often means something else: abs and avg.
    if (!kind) scanner.fail(texts.noFunction({ name, known: FUNCTIONS.join(', ') }), start)
    const nameAt = scanner.position
    const id = scanner.take(spelling.NAME) ?? scanner.fail(texts.expectedChannel({ kind }))
    const { channel, sensor } = scanner.at(nameAt, () => this.#names.source(id))
    const learns = kind === 'anomaly'
    if (learns && channel.binary) scanner.fail(texts.nothingToLearn({ id }), nameAt)
    const spanMs = scanner.take(/[,;]/y)
      ? this.#duration()
      : learns
        ? DEFAULT_LEARNING_MS
        : scanner.fail(texts.noSpan({ kind, id }))
    this.#close()
    const [least, most] = learns
      ? [sensor.every * PERIODS_TO_LEARN, LONGEST_LEARNING]
      : [sensor.every, LONGEST_WINDOW]
    if (spanMs < least || spanMs > most) {
      const range = { from: formatDuration(least), to: formatDuration(most) }
      scanner.fail(texts.badSpan({ id, every: formatDuration(sensor.every), ...range }), start)
    }
    const span = learns && spanMs === DEFAULT_LEARNING_MS ? '' : `, ${formatDuration(spanMs)}`
    return { kind, channel, spanMs, text: `${kind}(${channel.id}${span})` }
  }

  #duration(): number {
    const start = this.#scanner.position
    return this.#scanner.at(start, () => parseDuration(this.#scanner.take(/[^()<>=]*/y) ?? ''))
  }

  #close(): void {
    if (!this.#scanner.take(/\)/y)) this.#scanner.fail(texts.unclosed)
  }

  /** A device that happens to be called `no` or `on` is still that device. */
  #keyword(word: RegExp): boolean {
    return !this.#names.has(this.#scanner.peek(word) ?? '') && this.#scanner.take(word) !== undefined
  }

  #operator(spellings: spelling.Spellings): Operator | undefined {
    return spellings.find(([, written]) => this.#scanner.take(written))?.[0]
  }

  #nested(read: () => Part): Part {
    if (++this.#depth > MAX_DEPTH) this.#scanner.fail(texts.tooDeep({ most: MAX_DEPTH }))
    const part = read()
    this.#depth -= 1
    return part
  }

  #part(start: number, node: Expression, state: boolean, dimension: Dimension = ofNumber()): Part {
    return { node, state, dimension, start, text: this.#scanner.since(start) }
  }

  #needState(part: Part): Part {
    if (part.state) return part
    const problem = texts.notCondition({ text: part.text, isConstant: part.node.kind === 'constant' })
    return this.#scanner.fail(problem, part.start, 'WRONG_TYPE')
  }

  #needNumbers(...parts: Part[]): void {
    const state = parts.find(part => part.state)
    if (!state) return
    const problem = texts.notNumber({ text: state.text, isConstant: state.node.kind === 'constant' })
    this.#scanner.fail(problem, state.start, 'WRONG_TYPE')
  }

  #combine(operator: Operator, left: Part, right: Part, state: boolean): Part {
    const blamed = left.node.kind === 'constant' ? left : right
    const { node, dimension } = this.#scanner.at(blamed.start, () => combine(operator, left, right))
    return this.#part(left.start, node, state, state ? undefined : dimension)
  }
}

/** `door == 1` is as good as `door == on`. */
function canBeState({ state, node }: Part): boolean {
  return state || (node.kind === 'constant' && (node.value === 0 || node.value === 1))
}
