/** Why a rule acts: as code for programs, and in words for people. */
import type { Text } from '../../base/messages.ts'
import { channelLabel, opens, outputLabel } from '../../base/profile/labels.ts'
import { durationText, joined, measureText, ownersText } from '../../base/texts.ts'
import type { Reason } from '../action.ts'
import {
  type Condition,
  explain,
  type Expression,
  isState,
  show,
  type Term,
  unitOf,
  type Value,
  type Values,
} from '../expressions/expression.ts'
import type { Names } from '../expressions/names.ts'
import { texts } from './texts.ts'

/** The words quote the readings that the rule acted on, as the rule may change before they are read. */
export function reasonOf(condition: Condition, values: Values, names: Names): Reason {
  const readings = condition.terms.map(term => {
    const name = nameOf(term, names)
    return joined([name, valueText(term, values.valueOf(term), condition.root, name)], ': ')
  })
  return { reason: explain(condition, values), why: joined(readings, ' · ') }
}

/** Joins two reasons into one. */
export function both(first: Reason, second: Reason): Reason {
  return { reason: `${first.reason}, ${second.reason}`, why: joined([first.why, second.why], ' · ') }
}

export function blindTo({ reason }: Reason): Reason {
  return { reason: `no reading for ${reason}`, why: texts.noReading }
}

/** A value as `show` rounds it. Beside its `name` it is evidence, and a state agrees with the name. */
export function valueText(term: Term, value: Value, condition?: Expression, name?: Text): Text {
  if (value === undefined) return texts.noReading
  const asEvidence = name !== undefined
  if (!isState(term)) return measureText(parseFloat(show(term, value, condition, asEvidence)), unitOf(term))
  const isDoor = asEvidence && term.kind === 'channel' && opens([term.channel.id, ...term.channel.names])
  return texts.state({ on: value !== 0, opens: isDoor, name })
}

export function nameOf(term: Term, names: Names): Text {
  const label = (language: 'en' | 'ru'): string =>
    term.kind === 'output'
      ? outputLabel(names.devices, names.output(term.output), language)
      : channelLabel(names.devices, term.channel.id, language)
  const name = ownersText({ en: label('en'), ru: label('ru') })
  return 'spanMs' in term ? texts.summary({ name, kind: term.kind, span: durationText(term.spanMs) }) : name
}
