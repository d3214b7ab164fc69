import type { Access } from '../access/access.ts'
import { HerculesError } from '../base/errors.ts'
import { type Language, languageOf, spokenFor } from '../base/language.ts'
import type { Reply, Status } from '../base/protocol/envelope.ts'
import type { Manifest } from '../base/protocol/manifest.ts'
import type { Installation } from '../control/entities/installation.ts'
import type { Conversations } from './conversations.ts'
import type { Delegate, Delegated } from './delegate.ts'
import { yesOrNo } from './grammar/consent.ts'
import { placesOf } from './manifest.ts'
import { meteredModel } from './models/metered-model.ts'
import type { Model } from './models/model.ts'
import { OpenQuestions } from './open-questions.ts'
import type { InstalledSkills, Recipe } from './skills/installed.ts'
import type { Answer, SkillContext } from './skills/skill.ts'
import { type BuiltInSkill, skillFinder } from './skills/skills.ts'
import type { Effects, ToolContext } from './tools/tool.ts'
import type { Toolbox } from './tools/toolbox.ts'
import { examples } from './toolsets/devices/skills.ts'
import type { OpenToolset } from './toolsets/toolset.ts'
import { replies } from './wording/texts.ts'
import { Voice } from './wording/voice.ts'

/** A skill's answer is certain, since it understood every word. A model's answer is less so. */
const CONFIDENCE = { skill: 1, direct: 0.6 }
/** Marks a reply that is a question, so that an agent which passes it on knows where a yes must go. */
const NEEDS_YES = 'NEEDS_YES'
const BEEN_HERE = 'This request has been here before.'

export type Response = Pick<Reply, 'status' | 'mode' | 'skill' | 'result'> &
  Partial<Pick<Reply, 'agent' | 'via' | 'simulated'>>

/** Lessons that bear on a question: quoted for a model, and for a person when there is none. */
export interface Advice {
  readonly forModel: string
  readonly forPerson: string
}

/** Finds the lessons that bear on a sentence which no skill understood. */
export type Advise = (context: ToolContext) => Promise<Advice | undefined>

/** The parts that a reload replaces. */
export interface Abilities {
  readonly installation: Installation
  readonly toolsets: readonly OpenToolset[]
  readonly toolbox: Toolbox
  readonly installed: InstalledSkills
  readonly advice: Advise
  readonly delegate?: Delegate | undefined
  /** Adds to the manifest what the modules have to say. */
  readonly describe?: (manifest: Manifest) => Manifest
  readonly model: Model | undefined
}

type ResponderOptions = Abilities & { readonly access: Access; readonly conversations: Conversations }

/** Answers a sentence under one profile: with a local skill, else the delegate, else the model. */
export class Responder {
  readonly #options: ResponderOptions
  readonly #voices: Record<Language, Voice>
  readonly #questions: OpenQuestions<Response>
  #findSkill: ReturnType<typeof skillFinder> | undefined

  constructor(options: ResponderOptions) {
    const { profile, clock } = options.installation
    this.#questions = new OpenQuestions(clock)
    this.#options = options
    this.#voices = { en: new Voice(profile, 'en'), ru: new Voice(profile, 'ru') }
  }

  voiceFor(text: string): Voice {
    return this.#voices[languageOf(text)]
  }

  builtInSkill(text: string): BuiltInSkill | undefined {
    const { access, installation, toolsets } = this.#options
    const { id } = access.credentials
    this.#findSkill ??= skillFinder(installation, placesOf(id, installation.profile), toolsets)
    return this.#findSkill(text)
  }

  skillContext(context: ToolContext): SkillContext {
    const { installation, toolbox } = this.#options
    return { ...installation, toolbox, context, voice: this.voiceFor(context.reason) }
  }

  async respond(context: ToolContext): Promise<Response> {
    const { access, delegate, toolbox, installed } = this.#options
    const { reason: text, request, only } = context
    const skill = this.skillContext(context)
    const plainly = (answer: Answer): Response => this.compose('skill', answer, context)
    if (request.origin?.via?.includes(access.credentials.id))
      return plainly({ status: 'unhandled', lines: [BEEN_HERE], data: { code: 'LOOP' } })
    const [onYes, word] = [this.#questions.take(context), yesOrNo(text)]
    if (onYes && word === 'yes') return onYes(context)
    if (onYes && word === 'no') return plainly({ lines: [skill.voice.say(replies.declined)] })

    const isTool = only === undefined || toolbox.capabilities.some(({ name }) => name === only)
    const allowed = request.origin?.noModel ? undefined : this.#options.model
    const model = allowed && meteredModel(allowed, access.meter, context.caller)
    const found = isTool ? this.builtInSkill(text) : undefined
    const builtIn = found && (await this.#run(found.name, found.run, context))
    if (builtIn && builtIn.status !== 'unhandled') return builtIn
    const packaged = await this.#withPackage(model, skill)
    if (packaged) return packaged

    const usable = isTool ? model : undefined
    if (word && !usable) return plainly({ status: 'unhandled', lines: [skill.voice.say(replies.noQuestion)] })
    // A stray yes or no is not forwarded, since a peer may still hold a question that was dropped here.
    const forwarded = word
      ? undefined
      : await delegate?.ask(context, { language: skill.voice.language, lacksModel: !usable })
    if (forwarded && 'reply' in forwarded) return this.#fromDelegate(forwarded, context)
    // A skill found no such sensor. Its answer stands, because a model could only make up a value.
    if (builtIn && !forwarded) return builtIn
    if (!usable || forwarded?.final) {
      const offered = isTool || installed.capabilities().some(({ name }) => name === only)
      const advice = isTool ? await this.#options.advice(context) : undefined
      return plainly(forwarded?.answer ?? unhandled(offered, advice, skill))
    }
    const answer = await this.#withModel(usable, skill)
    // The delegate's lines come first, since the model cannot know that the intended agent is down.
    const lines = [...(forwarded?.answer.lines ?? []), ...answer.lines]
    return this.compose('direct', { ...answer, lines }, context)
  }

  async #run(name: string, work: NonNullable<Answer['onYes']>, context: ToolContext): Promise<Response> {
    const skill = this.skillContext(context)
    const answer = await Promise.resolve(skill)
      .then(work)
      .catch((error: unknown) => stopped(error, skill.voice))
    const { onYes, lines, data } = answer
    if (!onYes) return { skill: name, ...this.compose('skill', answer, context) }
    this.#questions.add(context, agreed => this.#run(name, onYes, agreed))
    const question: Answer = {
      status: 'ambiguous',
      lines: [`${lines.join('\n')} ${skill.voice.say(replies.sayYes)}`],
      data: Object.assign({ code: NEEDS_YES }, data),
    }
    return { skill: name, ...this.compose('skill', question, context) }
  }

  #fromDelegate(forwarded: Delegated, context: ToolContext): Response {
    if ('answer' in forwarded) return this.compose('skill', forwarded.answer, context)
    const { access } = this.#options
    const { status, mode, skill, result, agent, via = [], simulated } = forwarded.reply
    if ((Object(result.data) as { code?: unknown }).code === NEEDS_YES) {
      this.#questions.add(context, async agreed => this.#fromDelegate(await forwarded.sayYes(agreed), agreed))
    }
    return { status, mode, skill, result, agent, via: [access.credentials.id, ...via], simulated }
  }

  async #withPackage(model: Model | undefined, asked: SkillContext): Promise<Response | undefined> {
    const matched = this.#options.installed.find(asked.context.reason, asked.context.caller)
    if (!matched) return undefined
    // A request that names the package as its capability may use every tool that the package calls.
    const context =
      asked.context.only === matched.name ? { ...asked.context, only: undefined } : asked.context
    if ('run' in matched) return this.#run(matched.name, matched.run, context)
    const answer = model && (await this.#withModel(model, { ...asked, context }, matched))
    return answer && { skill: matched.name, ...this.compose('direct', answer, context) }
  }

  async #withModel(model: Model, skill: SkillContext, recipe?: Recipe): Promise<Answer> {
    const { delegate, conversations } = this.#options
    const { reason: text, request } = skill.context
    const [{ plan }, earlier] = await Promise.all([
      import('./planner/planner.ts'),
      conversations.recent(request.conversation),
    ])
    const elsewhere = delegate?.outputs() ?? []
    const lessons = recipe ? undefined : (await this.#options.advice(skill.context))?.forModel
    return plan(model, { text, earlier, elsewhere, recipe, lessons, deadline: request.deadline }, skill)
  }

  /** Builds the response. The guard's own account of what it did comes before the answer's lines. */
  compose(mode: Reply['mode'], answer: Answer, { effects, reason, language }: ToolContext): Response {
    const voice = language ? this.#voices[spokenFor(language)] : this.voiceFor(reason)
    const status = answer.status ?? statusOf(effects)
    const lines = [
      ...voice.effects(effects),
      ...effects.elsewhere.map(({ text }) => text),
      ...effects.shown,
      ...answer.lines,
    ]
    const label = this.#options.installation.simulated ? ` ${voice.say(replies.simulated)}` : ''
    const actions = [
      ...effects.actions.map(({ output, on, outcome, code }) => ({ output, on, outcome, code })),
      ...effects.elsewhere.flatMap(each => each.actions),
    ]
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
export function stopped(error: unknown, voice: Voice): Answer {
  if (!(error instanceof HerculesError)) throw error
  const data = { code: error.code }
  if (error.code === 'NEEDS_APPROVAL') return { lines: [] }
  if (error.code === 'FORBIDDEN' || error.code === 'MODEL_DENIED') {
    return { status: 'refused', lines: [`${voice.say(replies.notAllowed)} ${voice.say(error.text)}`], data }
  }
  return { status: 'error', lines: [voice.say(error.text)], data }
}

function unhandled(
  intentIsOffered: boolean,
  advice: Advice | undefined,
  { profile, toolbox, context, voice }: SkillContext,
): Answer {
  const known = toolbox.capabilities.map(({ name }) => name).join(', ')
  const lines = intentIsOffered
    ? [voice.say(replies.notUnderstood), advice?.forPerson ?? examples(profile, voice)]
    : [`This agent has no capability "${context.only}". Use the intent "ask", or one of: ${known}.`]
  return { status: 'unhandled', lines }
}

function statusOf({ actions, approvals, elsewhere }: Effects): Status {
  if (approvals.length > 0) return 'needs_approval'
  if (actions.some(action => action.outcome === 'refused')) return 'refused'
  return elsewhere.find(({ status }) => status !== 'ok')?.status ?? 'ok'
}
