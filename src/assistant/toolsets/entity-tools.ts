import * as v from 'valibot'
import { HerculesError } from '../../base/errors.ts'
import { word } from '../../base/messages.ts'
import { checkCommand } from '../../control/entities/check-command.ts'
import { controlView, type Entities } from '../../control/entities/entities.ts'
import { type Entity, type Fields, toolNameOf } from '../../control/entities/entity.ts'
import { texts } from '../../control/entities/texts.ts'
import { idChoice } from '../tools/choices.ts'
import { defineTool, type Tool } from '../tools/tool.ts'
import { replies } from '../wording/texts.ts'
import { causeOf } from './devices/tools.ts'

/** Makes a tool for each kind of entity that takes commands. Rights are granted as for outputs. */
export function entityTools(entities: Entities, agentId: string): Tool[] {
  return entities.kinds.flatMap(kind => {
    const { noun, commands } = kind
    const tool = commands?.tool
    if (!tool) return []
    const all = entities.ofKind(kind)
    const targetOf = (input: Fields): Entity => entities.control(String(input[noun]))
    return defineTool<Fields, Fields>({
      name: toolNameOf(kind),
      description: tool.description,
      triggers: all.flatMap(({ label }) => tool.triggers(word(label, 'en'), word(label, 'ru'))),
      input: v.strictObject({ [noun]: idChoice(all), ...commands.input.entries }),
      permission: 'switch',
      targets: input => (input ? [targetOf(input)] : all).map(({ id }) => `${agentId}/${id}`),
      write: {
        // The command is checked first, so that the owner is never asked to approve what would be refused.
        bind(input) {
          checkCommand(targetOf(input), input)
          return input
        },
        summary: ({ [noun]: id, ...input }) =>
          replies.setEntity({ id: String(id), fields: JSON.stringify(input) }),
        byModel: input => targetOf(input).byModel ?? 'confirm',
      },
      async run(input, context) {
        const [entity, { [noun]: _, ...command }] = [targetOf(input), input]
        if (!entity.command) throw new HerculesError('BAD_REQUEST', texts.readOnly({ id: entity.id }))
        await entity.command(command, causeOf(context))
        return controlView(entity)
      },
    })
  })
}
