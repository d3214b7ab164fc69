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

export function runLines(
  output: string,
  period: Period,
  { runs, ms, interrupted }: OutputHistory,
  { profile, voice }: SkillContext,
): string[] {
  const awayIsOn = !outputOf(profile, output).safe
  const line = voice.say(
    texts.ran({
      subject: voice.output(output),
      on: awayIsOn,
      time: voice.duration(ms),
      runs,
      period: spanText(period, voice),
    }),
  )
  return [capitalised(line), ...(interrupted > 0 ? [voice.say(texts.someInterrupted)] : [])]
}

/** Its runs in the period, and its last move each way. */
export async function periodLines(output: string, period: Period, skill: SkillContext): Promise<string[]> {
  const { toolbox, context } = skill
  const history = await toolbox.use(
    toolbox.tools.outputHistory,
    { output, period: periodText(period) },
    context,
  )
  const moves = [history.lastOn, history.lastOff].flatMap(action => (action ? moveText(action, skill) : []))
  return [...runLines(output, period, history, skill), ...moves]
}

export function moveText(action: ActionView, skill: SkillContext): string {
  const { voice } = skill
  const why = whoAndWhy(action, voice)
  return capitalised(
    voice.say(
      texts.switchedAt({
        subject: voice.output(action.output),
        on: action.on,
        time: timeText(action.at, skill),
        why,
      }),
    ),
  )
}

function whoAndWhy({ by, reason, code }: ActionView, voice: Voice): string {
  if (by === 'guard') return voice.say(texts.byGuard({ code: code as StopCode }))
  const rule = ruleIn(by)
  return rule ? voice.say(texts.byRule({ rule, reason })) : voice.say(texts.byCaller({ caller: by, reason }))
}
