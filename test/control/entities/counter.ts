import * as v from 'valibot'
import { HerculesError } from '../../../src/base/errors.ts'
import { ownersText } from '../../../src/base/texts.ts'
import { Topic } from '../../../src/base/topic.ts'
import type { EntityKind } from '../../../src/control/entities/entity.ts'
import { agentPart } from '../../../src/host/module.ts'

const both = (en, ru) => ownersText({ en, ru })

/** A module with a kind of entity that the product has never heard of. `add()` counts one step. */
export function counterModule({ byModel } = {}) {
  const state = { count: 0, step: 1, direction: 'up' }
  const causes = []
  let changes: Topic<string>
  const open = async host => {
    changes = new Topic(host.records.log)
    const kind: EntityKind = {
      name: 'counter',
      noun: 'counter',
      changes,
      commands: {
        input: v.strictObject({
          do: v.optional(v.picklist(['reset'])),
          step: v.optional(v.number()),
          direction: v.optional(v.string()),
        }),
        example: { do: 'reset' },
        buttons: [{ id: 'reset', label: both('reset', 'сбросить'), input: { do: 'reset' } }],
        tool: {
          description: 'Resets a counter, or changes how it counts.',
          triggers: (en, ru) => [`reset the ${en}`, `сбрось ${ru}`],
        },
      },
      entities: () => [
        {
          kind,
          id: 'eggs',
          label: both('eggs', 'яйца'),
          names: ['eggs', 'яйца'],
          properties: [
            { key: 'count', type: 'number', meaning: 'How many have been counted.' },
            {
              key: 'step',
              type: 'number',
              meaning: 'What each adds.',
              label: both('step', 'шаг'),
              settable: { min: 1, max: 12 },
            },
            {
              key: 'direction',
              type: 'choice',
              meaning: '1 for the way that it counts.',
              label: both('direction', 'направление'),
              choices: { up: both('upwards', 'вверх'), down: both('downwards', 'вниз') },
              settable: {},
            },
          ],
          state: () => ({ ...state }),
          byModel,
          command({ do: verb, ...settings }, cause) {
            if (verb && state.count === 0) throw new HerculesError('CONFLICT', 'It is at zero already.')
            Object.assign(state, settings, verb && { count: 0 })
            causes.push(cause)
            changes.publish('eggs')
          },
        },
      ],
    }
    return { entityKinds: [kind] }
  }
  const add = () => {
    state.count += state.direction === 'up' ? state.step : -state.step
    changes.publish('eggs')
  }
  return {
    module: { agent: [agentPart({ name: 'counter', reachesOutside: false, open })] },
    add,
    state,
    causes,
  }
}
