/** A package's `if` is a rule's condition, whose names are `{soil.value}` for a reading and `{limit}` for a number. */
import { HerculesError } from '../../base/errors.ts'
import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Condition, Term } from '../../control/expressions/expression.ts'
import { parseCondition } from '../../control/expressions/parser.ts'
import type { Parameter } from './schema.ts'
import { nameIn } from './steps.ts'
import { channelReadIn } from './template.ts'

/** `lookUp` gives what the name between a pair of braces stands for, or throws. */
export function conditionOf(text: string, lookUp: (name: string) => Parameter | undefined): Condition {
  const term = (written: string): Term => {
    const id = written.slice(1, -1)
    if (nameIn(written.replace('.value', '')) === undefined)
      refuse('Write a reading as {soil.value}, and a parameter as {limit}.')
    const found = lookUp(id)
    // A number means different things in volts and in °F, so a channel with no unit is only on or off.
    const unit = found?.type === 'channel' ? found.unit : ''
    return {
      kind: 'channel',
      text: written,
      channel: { id, unit: unit ?? '', binary: unit === undefined } as ChannelConfig,
    }
  }
  const source = (): never => refuse('A skill compares present readings only.')
  const condition = parseCondition(text, { has: () => false, term, source })
  if (!condition.terms.some(it => channelReadIn(it.text.slice(1, -1))))
    refuse('Compare a reading: {soil.value} < 30.')
  return condition
}

function refuse(message: string): never {
  throw new HerculesError('BAD_SKILL', message)
}
