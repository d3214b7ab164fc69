/** A package's `if` is a rule's condition, whose names are `{soil.value}` for a reading and `{limit}` for a number. */
import { HerculesError } from '../../base/errors.ts'
import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Condition, Term } from '../../control/expressions/expression.ts'
import { parseCondition } from '../../control/expressions/parser.ts'
import type { Parameter } from './schema.ts'
import { nameIn } from './steps.ts'
import { channelReadIn } from './template.ts'
import { problems } from './problem-texts.ts'
import type { Text } from '../../base/messages.ts'

/** `lookUp` gives what the name between a pair of braces stands for, or throws. */
export function conditionOf(text: string, lookUp: (name: string) => Parameter | undefined): Condition {
  const term = (written: string): Term => {
    const id = written.slice(1, -1)
    if (nameIn(written.replace('.value', '')) === undefined) refuse(problems.badTerm)
    const found = lookUp(id)
    // A number means different things in volts and in °F, so a channel with no unit is only on or off.
    const unit = found?.type === 'channel' ? found.unit : ''
    return {
      kind: 'channel',
      text: written,
      channel: { id, unit: unit ?? '', binary: unit === undefined } as ChannelConfig,
    }
  }
  const source = (): never => refuse(problems.presentOnly)
  const condition = parseCondition(text, { has: () => false, term, source })
  if (!condition.terms.some(it => channelReadIn(it.text.slice(1, -1)))) refuse(problems.noReading)
  return condition
}

function refuse(message: Text): never {
  throw new HerculesError('BAD_SKILL', message)
}
