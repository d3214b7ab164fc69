import type { Model } from '../llm/model.ts'
import type { Conversations } from '../memory/conversations.ts'
import type { Reply, Status } from '../protocol/envelope.ts'
import { HerculesError } from '../runtime/errors.ts'
import { type Language, languageOf } from '../runtime/language.ts'
import type { Answer, SkillContext } from '../skills/skill.ts'
import { examples, runSkill, skillName, type Understander, understanderOf } from '../skills/skills.ts'
import { Voice } from '../skills/wording/voice.ts'
import type { Effects, ToolContext } from '../tools/tool.ts'
import type { Toolbox } from '../tools/toolbox.ts'

/** A skill understood every word; a model's answer is only as good as the model. */
const CONFIDENCE = { skill: 1, direct: 0.6 }

export interface Question {
  readonly text: string
  readonly conversation: string
  /** In monotonic time. */
  readonly deadline: number
}

export type Response = Pick<Reply, 'status' | 'mode' | 'skill' | 'result'>

export interface ResponderOptions {
  readonly agentId: string
  readonly toolbox: Toolbox
  readonly model: Model | undefined
  readonly conversations: Conversations
}

/** Answers a sentence with this agent's own means, under one profile: a skill if it can, else the model. */
export class Responder {
  readonly #options: ResponderOptions
  readonly #voices: Record<Language, Voice>
  #understand: Understander | undefined

  constructor(options: ResponderOptions) {
    const { profile } = options.toolbox.services
    this.#options = options
    this.#voices = { en: new Voice(profile, 'en'), ru: new Voice(profile, 'ru') }
  }

  voiceFor(text: string): Voice {
    return this.#voices[languageOf(text)]
  }

  async respond(question: Question, context: ToolContext): Promise<Response> {
    const { agentId, toolbox, model, conversations } = this.#options
    const { profile } = toolbox.services
    const voice = this.voiceFor(question.text)
    const skill = { toolbox, context, voice }
    this.#understand ??= understanderOf(profile, [profile.agent.name, agentId])
    const intent = this.#understand(question.text)
    if (intent) {
      const answer = await runSkill(intent, skill).catch((error: unknown) => stopped(error, skill))
      return { skill: skillName(intent, toolbox.tools), ...this.compose('skill', answer, skill) }
    }
    if (!model) {
      const lines = [voice.phrases.notUnderstood, examples(profile, voice)]
      return this.compose('skill', { status: 'unhandled', lines }, skill)
    }
    const [{ plan }, earlier] = await Promise.all([
      import('./planner.ts'),
      conversations.recent(question.conversation),
    ])
    return this.compose('direct', await plan(model, { ...question, earlier }, skill), skill)
  }

  /** What the guard did comes first, in its own words. */
  compose(
    mode: Reply['mode'],
    answer: Answer,
    { context: { effects }, voice }: Omit<SkillContext, 'toolbox'>,
  ): Response {
    const status = answer.status ?? statusOf(effects)
    const lines = [...voice.effects(effects), ...answer.lines]
    const label = this.#options.toolbox.services.simulated ? ` ${voice.phrases.simulated}` : ''
    const actions = effects.actions.map(({ output, on, outcome, code }) => ({ output, on, outcome, code }))
    const approvals = effects.approvals.map(({ id }) => id)
    const answered = !['unhandled', 'ambiguous', 'timeout', 'error'].includes(status)
    return {
      status,
      mode,
      result: {
        text: lines.join('\n') + label,
        confidence: answered ? CONFIDENCE[mode] : 0,
        actions: actions.length > 0 ? actions : undefined,
        data: approvals.length > 0 ? Object.assign({ approvals }, answer.data) : answer.data,
      },
    }
  }
}

/** The answer for a tool call that did not go through. */
export function stopped(error: unknown, { voice }: Pick<SkillContext, 'voice'>): Answer {
  if (!(error instanceof HerculesError)) throw error
  const data = { code: error.code }
  if (error.code === 'NEEDS_APPROVAL') return { lines: [] }
  if (error.code === 'FORBIDDEN' || error.code === 'MODEL_DENIED') {
    return { status: 'refused', lines: [`${voice.phrases.notAllowed} ${error.message}`], data }
  }
  return { status: 'error', lines: [error.message], data }
}

function statusOf({ actions, approvals }: Effects): Status {
  if (approvals.length > 0) return 'needs_approval'
  return actions.some(action => action.outcome === 'refused') ? 'refused' : 'ok'
}
