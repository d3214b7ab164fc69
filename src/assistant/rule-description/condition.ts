import { type Text, word } from '../../base/messages.ts'
import { joined, measureText, ownersText } from '../../base/texts.ts'
import { type Expression, isState, type Operator, unitOf } from '../../control/expressions/expression.ts'
import type { Names } from '../../control/expressions/names.ts'
import { parseCondition } from '../../control/expressions/parser.ts'
import { nameOf, valueText } from '../../control/rules/reasons.ts'

/** How tightly each operator binds, and its Russian spelling. */
const OPERATORS: Record<Operator, readonly [rank: number, spelling: string]> = {
  or: [0, 'или'],
  and: [1, 'и'],
  '<': [2, 'ниже'],
  '<=': [2, 'не выше'],
  '>': [2, 'выше'],
  '>=': [2, 'не ниже'],
  '==': [2, '='],
  '!=': [2, '≠'],
  '+': [3, '+'],
  '-': [3, '−'],
  '*': [4, '×'],
  '/': [4, '/'],
}

/** A condition reads as English already, so only a Russian reader gets it reworded, with the owner's names. */
export function conditionText(written: string, names: Names): Text {
  function worded(node: Expression, leastRank = 0, unit = ''): Text {
    if (node.kind === 'constant') return measureText(Number(node.value.toPrecision(10)), unit)
    if (node.kind !== 'operation') return state(node, 1) ?? nameOf(node, names)
    const { operator, left, right } = node
    const [rank, spelling] = OPERATORS[operator]
    if ((operator === '==' || operator === '!=') && right.kind === 'constant') {
      const value = operator === '==' ? right.value : 1 - right.value
      const said = state(left, value)
      if (said) return said
      if (left.kind === 'operation' && OPERATORS[left.operator][0] <= 2)
        return value ? worded(left, leastRank) : joined(['не (', worded(left), ')'], '')
    }
    // The parser has converted a number to the unit of the reading beside it.
    const unitBeside = (other: Expression): string => ('text' in other && rank < 4 ? unitOf(other) : '')
    const whole = joined([
      worded(left, rank === 2 ? 3 : rank, unitBeside(right)),
      spelling,
      worded(right, rank + 1, unitBeside(left)),
    ])
    return rank < leastRank ? joined(['(', whole, ')'], '') : whole
  }

  function state(node: Expression, value: number): Text | undefined {
    if (!('text' in node) || !isState(node)) return undefined
    const name = nameOf(node, names)
    if (node.kind === 'anomaly') return joined([name, value ? 'есть' : 'нет'], ': ')
    return joined([name, valueText(node, value, undefined, name)])
  }

  return ownersText({ en: written, ru: word(worded(parseCondition(written, names).root), 'ru') })
}
