import { HerculesError } from '../base/errors.ts'
import { validate } from '../base/protocol/validate.ts'
import { type Entity, toolNameOf } from '../control/entities/entity.ts'
import { texts } from '../control/entities/texts.ts'
import type { Agent, CallSource } from './agent.ts'
import type { Response } from './responder.ts'

/** Commands an entity for a route or a gateway, as a tool call, so it is authorised and audited. */
export function commandEntity(
  agent: Agent,
  { id, kind }: Entity,
  input: unknown,
  source: CallSource,
): Promise<Response> {
  const tool = agent.toolbox.named(toolNameOf(kind))
  if (!tool || !kind.commands) throw new HerculesError('BAD_REQUEST', texts.readOnly({ id }))
  return agent.use(tool, { ...validate(kind.commands.input, input), [kind.noun]: id }, source)
}
