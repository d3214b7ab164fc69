/** The steps that gather an answer. Only a package has them, since a rule has nobody to answer. */
import * as v from 'valibot'
import { parseDuration } from '../../base/duration.ts'
import type { Text } from '../../base/messages.ts'
import { id, scalar } from '../../base/profile/fields.ts'
import type { Step, StepContext, StepKind } from '../../control/steps/kind.ts'
import type { Period } from '../../assistant/grammar/intent.ts'
import { tellAlerts } from '../../assistant/toolsets/alerts/skills.ts'
import { readStates } from '../../assistant/toolsets/devices/readings.ts'
import { tellStatus } from '../../assistant/toolsets/devices/skills.ts'
import { tellRuntime } from '../../assistant/toolsets/history/skills.ts'
import { tellStatistic } from '../../assistant/toolsets/history/statistics.ts'
import type { Answer, SkillContext } from '../../assistant/skills/skill.ts'
import { NAMED_PERIODS } from '../../assistant/tools/periods.ts'
import { texts } from './texts.ts'

export interface AnswerContext extends StepContext {
  /** Keeps the channel's reading for conditions and for the answer. */
  read(channel: string): Promise<void>
  /** Adds a built-in skill's answer, since only the agent itself may word history and outputs' states. */
  tell(skill: (asked: SkillContext) => Promise<Answer> | Answer): Promise<void>
}

export type AnswerKind<Input = Step> = StepKind<Input, AnswerContext>

const period = scalar<Period>('a period such as 6h', text => {
  const name = NAMED_PERIODS.find(known => known === text)
  return name ? { name } : { lastMs: parseDuration(text) }
})

function periodText(written: Text): Text {
  const name = NAMED_PERIODS.find(known => known === written)
  return name ? texts.namedPeriod({ name }) : texts.lastPeriod({ time: written })
}

export const read: AnswerKind<{ read: string }> = {
  key: 'read',
  fields: { read: id() },
  devices: { read: 'channel' },
  tool: 'read_channel',
  describe: worded => texts.read({ channel: worded.read }),
  run: (step, context) => context.read(step.read),
}

const state: AnswerKind<{ tellState: string }> = {
  key: 'tellState',
  fields: { tellState: id() },
  devices: { tellState: 'output' },
  tool: 'read_output',
  describe: worded => texts.tellState({ output: worded.tellState }),
  run: (step, context) =>
    context.tell(asked => readStates({ kind: 'state', outputs: [step.tellState] }, asked)),
}

const range: AnswerKind<{ tellRange: string; period: Period }> = {
  key: 'tellRange',
  fields: { tellRange: id(), period },
  devices: { tellRange: 'channel' },
  tool: 'channel_history',
  describe: worded => texts.tellRange({ channel: worded.tellRange, period: periodText(worded.period) }),
  run: (step, context) =>
    context.tell(asked =>
      tellStatistic(
        { kind: 'statistic', channels: [step.tellRange], statistic: 'range', period: step.period },
        asked,
      ),
    ),
}

const runtime: AnswerKind<{ tellRuntime: string; period: Period }> = {
  key: 'tellRuntime',
  fields: { tellRuntime: id(), period },
  devices: { tellRuntime: 'output' },
  tool: 'output_history',
  describe: worded => texts.tellRuntime({ output: worded.tellRuntime, period: periodText(worded.period) }),
  run: (step, context) =>
    context.tell(asked =>
      tellRuntime({ kind: 'runtime', output: step.tellRuntime, period: step.period }, asked),
    ),
}

const status: AnswerKind<{ tellStatus: true }> = {
  key: 'tellStatus',
  fields: { tellStatus: v.literal(true) },
  tool: 'get_status',
  describe: () => texts.tellStatus,
  run: (_, context) => context.tell(asked => tellStatus({ kind: 'status' }, asked)),
}

const alerts: AnswerKind<{ tellAlerts: true }> = {
  key: 'tellAlerts',
  fields: { tellAlerts: v.literal(true) },
  tool: 'list_alerts',
  describe: () => texts.tellAlerts,
  run: (_, context) => context.tell(asked => tellAlerts({ kind: 'alerts' }, asked)),
}

export const ANSWER_KINDS: readonly AnswerKind[] = [read, state, range, runtime, status, alerts]
