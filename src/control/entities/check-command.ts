import { HerculesError } from '../../base/errors.ts'
import type { Message } from '../../base/messages.ts'
import type { Entity, Fields, Property } from './entity.ts'
import { texts } from './texts.ts'

/** Checks a command against this entity's own bounds and choices, which its kind's schema cannot know. */
export function checkCommand({ id, kind, properties }: Entity, input: Fields): void {
  if (Object.keys(input).every(key => key === kind.noun))
    throw new HerculesError('BAD_REQUEST', texts.empty({ example: JSON.stringify(kind.commands?.example) }))
  for (const property of properties) {
    const objection = objectionTo(input[property.key], id, property)
    if (objection) throw new HerculesError('BAD_REQUEST', objection)
  }
}

function objectionTo(value: unknown, id: string, { key, settable, choices }: Property): Message | undefined {
  const { min = -Infinity, max = Infinity } = settable ?? {}
  if (typeof value === 'number' && value < min) return texts.tooLow({ id, key, min })
  if (typeof value === 'number' && value > max) return texts.tooHigh({ id, key, max })
  if (typeof value === 'string' && choices && !Object.hasOwn(choices, value))
    return texts.noSuchChoice({ id, key, choices: Object.keys(choices) })
  return undefined
}
