/** Words what a request's tool calls did and found. `Voice.effects` words what happened to outputs. */
import type { Text } from '../../base/messages.ts'
import type { WordedTool } from '../toolsets/toolset.ts'
import { replies } from '../wording/texts.ts'
import type { SkillContext, Telling } from './skill.ts'

export function writesTold(skill: SkillContext): Promise<string[]> {
  return tell(skill, (tool, summary) => {
    if (summary === undefined || tool?.write?.inActionLog) return undefined
    return tool?.told ?? (() => [skill.voice.say(replies.done({ what: summary }))])
  })
}

export function readsTold(how: 'told' | 'recited', skill: SkillContext): Promise<string[]> {
  return tell(skill, (tool, summary) => (summary === undefined ? tool?.[how] : undefined))
}

async function tell(
  skill: SkillContext,
  tellingOf: (tool: WordedTool | undefined, summary: Text | undefined) => Telling | undefined,
): Promise<string[]> {
  const { toolbox, context } = skill
  const told = context.effects.calls.map(
    async call => (await tellingOf(toolbox.find(call.tool, context), call.summary)?.(call, skill)) ?? [],
  )
  return (await Promise.all(told)).flat()
}
