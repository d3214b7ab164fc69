import type { Expectation } from '../../base/profile/profile.ts'
import { inUnitOf } from '../../base/profile/units.ts'
import { HerculesError } from '../../base/errors.ts'
import { explain, type Term, truthOf, type Values } from '../expressions/expression.ts'
import type { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import type { Text } from '../../base/messages.ts'
import { problemTexts } from '../rules/problem-texts.ts'

/** What an `expect` looks for while its output runs. */
export interface Effect {
  readonly terms: readonly Term[]
  /** Whether the effect stays true once seen, as a flow does. A rise has to happen again and again. */
  readonly lasts: boolean
  /** How far the channel has come towards `by`, over all the runs since the effect was last seen. */
  progress: number
  /** Looks at the present values of a run. `began` is for its first look. */
  seen(values: Values, began: boolean): boolean
  explain(values: Values): string
}

/** Throws if the expectation does not fit the profile. */
export function effectOf({ that, rises, falls, by }: Expectation, names: Names): Effect {
  if ([that, rises, falls].filter(key => key !== undefined).length !== 1) refuse(problemTexts.oneEffect)
  if (that !== undefined) {
    if (by) refuse(problemTexts.strayBy)
    const condition = parseCondition(that, names)
    return {
      terms: condition.terms,
      lasts: true,
      progress: 0,
      seen: values => truthOf(condition, values) === true,
      explain: values => explain(condition, values),
    }
  }
  const { channel } = names.source(rises ?? falls ?? '')
  if (channel.binary) refuse(problemTexts.binaryEffect({ id: channel.id }))
  const step = by ? inUnitOf(channel, by, 'difference') : 0
  if (step <= 0) refuse(problemTexts.noChange({ id: channel.id }))
  return movement(
    { kind: 'channel', channel, text: channel.id },
    rises === undefined ? -step : step,
    channel.unit,
  )
}

function movement(term: Term, change: number, unit: string): Effect {
  const text = `${term.text} ${change > 0 ? '+' : ''}${Number(change.toPrecision(6))} ${unit}`.trim()
  let last: number | undefined
  return {
    terms: [term],
    lasts: false,
    progress: 0,
    seen(values, began) {
      const value = values.valueOf(term)
      // A change between runs is not the output's doing, and a setback only moves the starting point.
      const moved =
        began || value === undefined || last === undefined ? 0 : (value - last) * Math.sign(change)
      last = value
      this.progress = Math.max(0, Number((this.progress + moved).toFixed(9)))
      if (this.progress < Math.abs(change)) return false
      this.progress = 0
      return true
    },
    explain: values => explain({ text, root: term, terms: [term] }, values),
  }
}

function refuse(message: Text): never {
  throw new HerculesError('BAD_LIMIT', message)
}
