import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Entity } from '../../control/entities/entity.ts'
import type { Installation } from '../../control/entities/installation.ts'
import type { Intent } from '../grammar/intent.ts'
import { createUnderstander } from '../grammar/understand.ts'
import type { Tool } from '../tools/tool.ts'
import type { OpenToolset, SkillEntry } from '../toolsets/toolset.ts'
import { replies } from '../wording/texts.ts'
import type { Answer, SkillContext } from './skill.ts'

/** `places` are what the agent itself is called, as in "the pump in the north greenhouse". */
export function understanderOf(
  { sensors, outputs }: BaseProfile,
  places: readonly string[],
  entities: readonly Entity[] = [],
): (text: string) => Intent | undefined {
  return createUnderstander({ sensors, outputs, places, entities })
}

export interface BuiltInSkill {
  /** The name of the tool that the skill calls. */
  readonly name: string
  readonly intent: Intent
  readonly run: (skill: SkillContext) => Promise<Answer>
}

/** Finds the skill for a sentence among the open toolsets. */
export function skillFinder(
  { profile, entities }: Installation,
  places: readonly string[],
  toolsets: readonly OpenToolset[],
): (text: string) => BuiltInSkill | undefined {
  const understand = understanderOf(profile, places, entities.listed('controls'))
  const tools = toolsets.flatMap(toolset => Object.values(toolset.tools))
  return text => {
    const intent = understand(text)
    const entry =
      intent && (toolsets.find(it => it.skills[intent.kind])?.skills[intent.kind] as SkillEntry | undefined)
    const tool = entry && tools.find(({ name }) => name === entry.tool)
    return tool && { name: tool.name, intent, run: async skill => run(entry, tool, intent, skill) }
  }
}

/** A doubtful order waits for a yes. Somebody who may not give it is refused at once, and is asked nothing. */
function run(entry: SkillEntry, tool: Tool, intent: Intent, skill: SkillContext): Promise<Answer> | Answer {
  const { toolbox, context, voice } = skill
  if (!intent.unsure || entry.asksItself || !toolbox.allows(tool, context))
    return entry.answer(intent, skill, tool)
  const offer = entry.offer?.(intent, skill) ?? replies.offer({ sentence: context.reason })
  return {
    lines: [voice.say(offer)],
    onYes: agreed => entry.answer(intent, agreed, agreed.toolbox.named(tool.name) ?? tool),
  }
}
