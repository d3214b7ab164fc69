/** What a request changed, from its record of calls. Outputs are not here: `Voice.effects` tells of those. */
import type { Forgotten } from '../../modules/memory/tools.ts'
import { forgottenText } from '../../modules/memory/skills.ts'
import type { SkillContext } from './skill.ts'

export function writesTold({ toolbox, context, voice }: SkillContext): string[] {
  const { phrases } = voice
  const { setOutput, remember, forget, acknowledgeAlerts, resumeRules, clearLock } = toolbox.tools
  return context.effects.calls.flatMap(({ tool, input, result, summary }) => {
    if (summary === undefined || tool === setOutput.name) return []
    if (tool === remember.name) return phrases.remembered((result as { remembered: string }).remembered)
    if (tool === forget.name) return forgottenText(result as Forgotten, phrases)
    if (tool === acknowledgeAlerts.name)
      return phrases.acknowledged((result as { alerts: unknown[] }).alerts.length)
    if (tool !== resumeRules.name && tool !== clearLock.name) return phrases.writes.done(summary)
    const { done, needless } = phrases.releases[tool === clearLock.name ? 'unlock' : 'resume']
    const { changed } = result as { changed: boolean }
    return (changed ? done : needless)(voice.output((input as { output: string }).output))
  })
}
