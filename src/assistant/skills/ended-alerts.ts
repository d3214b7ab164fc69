/** The answer to "what happened?", for which an alert that has just ended matters as much as a raised one. */
import { isoTime } from '../../base/protocol/validate.ts'
import { DAY } from '../../base/duration.ts'
import { alertView } from '../tools/alert-tools.ts'
import { tellAlerts } from './device-skills.ts'
import type { Skill, SkillContext } from './skill.ts'
import { timeText } from '../wording/times.ts'
import { wordAlert } from '../../control/alerts/alert.ts'
import type { ToolServices } from '../tools/services.ts'

const MOST_TOLD = 5
/** Past alerts come in the order they were raised, and one that lasted long may be the latest to end. */
const MOST_READ = 200

export const tellAlertsAndEnded: Skill<'alerts'> = async (intent, skill) => {
  // This comes first, since it refuses whoever may not hear of alerts.
  const raised = await tellAlerts(intent, skill)
  if (!intent.endedToo) return raised
  const { alerts, clock } = skill as SkillContext & Pick<ToolServices, 'alerts'>
  const { phrases } = skill.voice
  const words = phrases.explanations.ended
  const ended = (await alerts.past({ limit: MOST_READ }))
    .map(({ item }) => ({ ...item, resolvedAt: item.resolvedAt ?? item.at }))
    .filter(({ resolvedAt }) => resolvedAt > clock.now() - DAY)
    .sort((a, b) => b.resolvedAt - a.resolvedAt)
  const told = ended.slice(0, MOST_TOLD)
  const lines = told.map(alert => {
    const [from, to] = [timeText(isoTime(alert.at), skill), timeText(isoTime(alert.resolvedAt), skill)]
    return `• ${wordAlert(alert.text, skill.voice.language)} (${from === to ? from : phrases.explanations.raisedAndEnded(from, to)})`
  })
  return {
    lines: [
      ...raised.lines,
      told.length > 0 ? words.heading : words.none,
      ...lines,
      ...(ended.length > told.length ? [words.more] : []),
    ],
    data: { alerts: alerts.active().map(it => alertView(it)), ended: told.map(it => alertView(it)) },
  }
}
