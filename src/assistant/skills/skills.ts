import type { BaseProfile } from '../../base/profile/profile.ts'
import { channelsOf } from '../tools/choices.ts'
import type { Tools } from '../tools/toolbox.ts'
import { readChannels, tellStatistic, tellUnmeasured } from './channel-skills.ts'
import { clearLocks, resumeRules } from './control-skills.ts'
import { acknowledge, askWhich, switchOutputs, tellStatus } from './device-skills.ts'
import { tellAlertsAndEnded } from './ended-alerts.ts'
import { readStates, tellRuntime, tellWhy, tellWhyIdle } from './history-skills.ts'
import type { Intent } from '../grammar/intent.ts'
import { createUnderstander } from '../grammar/understand.ts'
import { forget, recall, remember } from '../../modules/memory/skills.ts'
import type { Answer, Skill, SkillContext } from './skill.ts'
import type { Voice } from '../wording/voice.ts'

/** Each kind of sentence: the tool that gives the skill its name, and the skill. */
const SKILLS: { readonly [Kind in Intent['kind']]: readonly [keyof Tools, Skill<Kind>] } = {
  switch: ['setOutput', switchOutputs],
  ambiguous: ['setOutput', askWhich],
  resume: ['resumeRules', resumeRules],
  unlock: ['clearLock', clearLocks],
  read: ['readChannel', readChannels],
  unmeasured: ['readChannel', tellUnmeasured],
  state: ['readOutput', readStates],
  status: ['getStatus', tellStatus],
  help: ['getStatus', (_, { profile, voice }) => ({ lines: [examples(profile, voice)] })],
  alerts: ['listAlerts', tellAlertsAndEnded],
  acknowledge: ['acknowledgeAlerts', acknowledge],
  remember: ['remember', remember],
  recall: ['recall', recall],
  forget: ['forget', forget],
  idle: ['outputHistory', tellWhyIdle],
  why: ['outputHistory', tellWhy],
  runtime: ['outputHistory', tellRuntime],
  statistic: ['channelHistory', tellStatistic],
}

export type Understander = (text: string) => Intent | undefined

/** `places` are what the agent itself is called, as in "the pump in the north greenhouse". */
export function understanderOf({ sensors, outputs }: BaseProfile, places: readonly string[]): Understander {
  return createUnderstander({ sensors, outputs, places })
}

export function skillName({ kind }: Intent, tools: Tools): string {
  return tools[SKILLS[kind][0]].name
}

export async function runSkill(intent: Intent, context: SkillContext): Promise<Answer> {
  const skill = SKILLS[intent.kind][1] as Skill<Intent['kind']>
  return skill(intent, context)
}

/** Sentences that work with no model, made from this profile's devices. */
export function examples(profile: BaseProfile, voice: Voice): string {
  const { phrases } = voice
  const channels = channelsOf(profile).filter(channel => !channel.binary)
  const channel = channels.find(({ names }) => names.length > 0) ?? channels[0]
  const output = profile.outputs.find(({ safe }) => !safe)
  const sentences = [
    ...(channel ? [phrases.example('read', voice.channel(channel.id))] : []),
    ...(output
      ? (['switch', 'why'] as const).map(kind => phrases.example(kind, voice.output(output.id).name))
      : []),
    ...phrases.otherExamples,
  ]
  return phrases.tryThese(sentences)
}
