import { DAY } from '../../../base/duration.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { wordAlert } from '../../../control/alerts/alert.ts'
import type { Skill } from '../../skills/skill.ts'
import { timeText } from '../../wording/times.ts'
import { texts } from './texts.ts'
import { alertView } from './tools.ts'

const MOST_TOLD = 5
/** Many past alerts are read, since they are ordered by start and an old one may be the last to end. */
const MOST_READ = 200

export const tellAlerts: Skill<'alerts'> = async (_, { toolbox, context, voice }) => {
  const { alerts } = await toolbox.use(toolbox.tools.listAlerts, {}, context)
  const lines = alerts.map(
    alert => `• ${alert.message}${alert.acknowledgedAt ? ` (${voice.say(texts.acknowledgedMark)})` : ''}`,
  )
  return {
    lines: [voice.say(alerts.length > 0 ? texts.alerts({ n: alerts.length }) : texts.noAlerts), ...lines],
    data: { alerts },
  }
}

/** For "what happened?", an alert that has just ended matters as much as a raised one. */
export const tellAlertsAndEnded: Skill<'alerts'> = async (intent, skill) => {
  // `tellAlerts` runs first, since it refuses a caller who may not read alerts.
  const raised = await tellAlerts(intent, skill)
  if (!intent.endedToo) return raised
  const { alerts, clock, voice } = skill
  const ended = (await alerts.past({ limit: MOST_READ }))
    .map(({ item }) => ({ ...item, resolvedAt: item.resolvedAt ?? item.at }))
    .filter(({ resolvedAt }) => resolvedAt > clock.now() - DAY)
    .sort((a, b) => b.resolvedAt - a.resolvedAt)
  const told = ended.slice(0, MOST_TOLD)
  const lines = told.map(alert => {
    const [from, to] = [timeText(isoTime(alert.at), skill), timeText(isoTime(alert.resolvedAt), skill)]
    return `• ${wordAlert(alert.text, voice.language)} (${from === to ? from : voice.say(texts.raisedAndEnded({ raisedAt: from, endedAt: to }))})`
  })
  return {
    lines: [
      ...raised.lines,
      voice.say(told.length > 0 ? texts.endedHeading : texts.endedNone),
      ...lines,
      ...(ended.length > told.length ? [voice.say(texts.endedMore)] : []),
    ],
    data: { alerts: alerts.active().map(it => alertView(it)), ended: told.map(it => alertView(it)) },
  }
}

export const acknowledge: Skill<'acknowledge'> = async (_, skill) => {
  const { profile, commands, toolbox, context, voice } = skill
  const silencedOf = (id: string): string[] => commands.control(id).silencedUntilOver
  const before = new Map(profile.outputs.map(({ id }) => [id, silencedOf(id)]))
  const { alerts } = await toolbox.use(toolbox.tools.acknowledgeAlerts, {}, context)
  const silenced = [...before].filter(([id, rules]) => silencedOf(id).some(rule => !rules.includes(rule)))
  return {
    lines: [
      voice.say(texts.acknowledged({ n: alerts.length })),
      ...alerts.map(alert => `• ${alert.message}`),
      ...silenced.map(([id]) => voice.say(texts.silencedUntilOver({ name: voice.output(id).name }))),
    ],
    data: { alerts },
  }
}
