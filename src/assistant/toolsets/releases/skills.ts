import { outputView } from '../../../control/entities/switch/switch.ts'
import type { Answer, Skill, SkillContext, Telling } from '../../skills/skill.ts'
import { whatKeepsWaiting } from '../history/skills.ts'
import { texts } from './texts.ts'
import type { Released } from './tools.ts'

type Release = 'resume' | 'unlock'

const TOOLS = { resume: 'resumeRules', unlock: 'clearLock' } as const

/** Whether a person has paused the rules for this output. For an alarm, that means it is silenced. */
export function isPaused(id: string, { commands }: SkillContext): boolean {
  const { pause, silenced } = commands.control(id)
  return pause !== undefined || silenced.length > 0
}

export const handBack: Skill<'resume'> = ({ outputs, among, unsure }, skill) => {
  const held = outputs.filter(id => {
    const { manualLeftMs, pause, rest, silenced, chattering } = outputView(skill, id)
    return [manualLeftMs, pause, rest, silenced, chattering].some(Boolean)
  })
  if (among === undefined) return release('resume', outputs, unsure, skill)
  if (held.length === 0 && skill.toolbox.allows(skill.toolbox.tools.resumeRules, skill.context))
    return { lines: [skill.voice.say(texts.allAutomatic)] }
  // If none is named and several are paused, it asks first, since one may be off for repairs.
  const asksFirst = unsure || (among === 'unnamed' && held.length > 1)
  return release('resume', held.length > 0 ? held : outputs, asksFirst, skill)
}

export const clearLocks: Skill<'unlock'> = ({ outputs, unsure }, skill) =>
  release('unlock', outputs, unsure, skill)

async function release(
  kind: Release,
  outputs: readonly string[],
  asksFirst: boolean | undefined,
  skill: SkillContext,
): Promise<Answer> {
  const { toolbox, context, voice } = skill
  const tool = toolbox.tools[TOOLS[kind]]
  const allowed = outputs.filter(output => toolbox.allows(tool, context, { output }))
  if (asksFirst && allowed.length > 0) {
    const offer = kind === 'resume' ? texts.offerToResume : texts.offerToUnlock
    const question = voice.say(offer({ names: allowed.map(id => voice.output(id).name) }))
    return { lines: [question], onYes: agreed => release(kind, allowed, false, agreed) }
  }
  const lines: string[] = []
  // Forbidden outputs are tried first, so that a refusal comes before anything has changed.
  for (const output of new Set([...outputs.filter(id => !allowed.includes(id)), ...allowed])) {
    const { changed, ...view } = await toolbox.use(tool, { output }, context)
    lines.push(
      `${voice.say(texts[kind]({ subject: voice.output(output), changed }))} ${voice.state(output, view)}`,
      ...whatKeepsWaiting(output, skill),
    )
  }
  return { lines }
}

export const tellRelease =
  (kind: Release): Telling<{ output: string }, Released> =>
  ({ input, result }, { voice }) => [
    voice.say(texts[kind]({ subject: voice.output(input.output), changed: result.changed })),
  ]
