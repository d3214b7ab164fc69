/** The runs and moves of an output, in words. */
import { ruleIn } from '../../../base/protocol/rule-keys.ts'
import type { StopCode } from '../../../control/action.ts'
import type { Period } from '../../grammar/intent.ts'
import type { SkillContext } from '../../skills/skill.ts'
import { outputOf } from '../../tools/choices.ts'
import { periodText, spanText, timeText } from '../../wording/times.ts'
import { capitalised, type Voice } from '../../wording/voice.ts'
import { texts } from './texts.ts'
import type { ActionView, OutputHistory } from './tools.ts'

const ALL_TIME = '100y'

export function historyOf(
  output: string,
  period: Period | undefined,
  skill: SkillContext,
): Promise<OutputHistory> {
  const { toolbox, context } = skill
  const input = { output, period: period ? periodText(period) : ALL_TIME }
  return toolbox.use(toolbox.tools.outputHistory, input, context)
}

export function runLines(
  output: string,
  period: Period,
  { runs, ms, interrupted }: OutputHistory,
  { profile, voice }: SkillContext,
): string[] {
  const [subject, on] = [voice.output(output), !outputOf(profile, output).safe]
  const line = voice.say(
    texts.ran({ subject, on, time: voice.duration(ms), runs, period: spanText(period, voice) }),
  )
  return [capitalised(line), ...(interrupted > 0 ? [voice.say(texts.someInterrupted)] : [])]
}

/** Words the output's runs in the period, and when it last went on and off. */
export async function periodLines(output: string, period: Period, skill: SkillContext): Promise<string[]> {
  const history = await historyOf(output, period, skill)
  const moves = [history.lastOn, history.lastOff].flatMap(action => (action ? moveText(action, skill) : []))
  return [...runLines(output, period, history, skill), ...moves]
}

export function moveText(action: ActionView, skill: SkillContext): string {
  const { voice } = skill
  const why = whoAndWhy(action, voice)
  const [subject, time] = [voice.output(action.output), timeText(action.at, skill)]
  return capitalised(voice.say(texts.switchedAt({ subject, on: action.on, time, why })))
}

function whoAndWhy({ by, reason, why = reason, code }: ActionView, voice: Voice): string {
  if (by === 'guard') return voice.say(texts.byGuard({ code: code as StopCode }))
  const rule = ruleIn(by)
  // A rule's reason has English words in it, such as "during", so it is quoted only in English.
  const grounds = voice.language === 'en' ? reason : why
  return rule
    ? voice.say(texts.byRule({ rule, reason: grounds }))
    : voice.say(texts.byCaller({ caller: by, reason }))
}
