import type { Access } from '../access/access.ts'
import type { Approvals, Decision, Outcome } from '../access/approvals.ts'
import type { AuditLog } from '../access/audit-log.ts'
import type { Caller } from '../access/caller.ts'
import { HerculesError, messageOf } from '../base/errors.ts'
import type { Envelope, Reply, Status } from '../base/protocol/envelope.ts'
import { LONGEST_ANSWER_MS } from '../base/protocol/limits.ts'
import { type Manifest, type Ping, revisionOf } from '../base/protocol/manifest.ts'
import type { Topic } from '../base/topic.ts'
import { newTraceId } from '../base/trace-id.ts'
import type { Uses } from '../base/services.ts'
import type { Conversations } from './conversations.ts'
import type { LaterReplies } from './later-replies.ts'
import { manifestOf } from './manifest.ts'
import type { Replays } from './replays.ts'
import { type Mode, RequestTally } from './request-tally.ts'
import { type Abilities, Responder, type Response, stopped } from './responder.ts'
import { writesTold } from './skills/calls-told.ts'
import type { Answer, SkillContext } from './skills/skill.ts'
import type { BuiltInSkill } from './skills/skills.ts'
import { Effects, type Tool, type ToolContext } from './tools/tool.ts'
import type { HeldCall, Toolbox } from './tools/toolbox.ts'
import { replies } from './wording/texts.ts'

export interface Answered {
  readonly context: ToolContext
  readonly response: Response
}

export interface AgentOptions extends Uses<'store' | 'clock' | 'log'> {
  readonly access: Access
  readonly conversations: Conversations
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly replays: Replays
  readonly laterReplies: LaterReplies
  /** Publishes every answered sentence, for the modules that learn from requests. */
  readonly answered: Topic<Answered>
}

/** The origin of a tool call that is made directly, not by a sentence. */
export interface CallSource {
  readonly caller: Caller
  /** Why the call is made, as the logs will show it. */
  readonly reason: string
  readonly traceId?: string | undefined
  readonly language?: string | undefined
  readonly cancelled?: AbortSignal | undefined
}

/** The core that every gateway calls. Whatever passes through it is audited. */
export class Agent {
  readonly id: string
  readonly requests = new RequestTally()
  readonly #options: AgentOptions
  #abilities: Abilities
  #responder: Responder
  #revision: string | undefined
  #underWay = 0

  constructor(options: AgentOptions, abilities: Abilities) {
    this.id = options.access.credentials.id
    this.#options = options
    this.#abilities = abilities
    this.#responder = new Responder({ ...options, ...abilities })
    options.approvals.handle('action', (subject, decision) =>
      this.#runApproved(subject as HeldCall, decision),
    )
  }

  get toolbox(): Toolbox {
    return this.#abilities.toolbox
  }

  get ping(): Ping {
    return { rev: (this.#revision ??= revisionOf(this.manifest('http://agent'))), load: this.#underWay }
  }

  configure(abilities: Partial<Abilities>): void {
    this.#abilities = { ...this.#abilities, ...abilities }
    this.#responder = new Responder({ ...this.#options, ...this.#abilities })
    this.#revision = undefined
  }

  manifest(origin: string): Manifest {
    const manifest = manifestOf(origin, this.#options.access.credentials, this.#abilities)
    return this.#abilities.describe?.(manifest) ?? manifest
  }

  async ask(envelope: Envelope, caller: Caller, cancelled?: AbortSignal): Promise<Reply> {
    const { laterReplies, replays } = this.#options
    const { requestId, traceId = newTraceId(), payload, replyTo } = envelope
    const { simulated } = this.#abilities.installation
    const agent = this.id
    const reply = (response: Response): Reply => ({ requestId, agent, simulated, ...response, traceId })
    const plainly = (status: Reply['status'], text: string, code?: string): Reply =>
      reply({ status, mode: 'skill', result: { text, confidence: 0, data: code && { code } } })
    const voice = this.#responder.voiceFor(payload.message)
    const unknownOutcome = (): Reply => plainly('error', voice.say(replies.outcomeUnknown), 'OUTCOME_UNKNOWN')
    const destination = replyTo === undefined ? undefined : laterReplies.destinationOf(caller.id, replyTo)

    const run = async (beforeWrite: () => void): Promise<Reply> => {
      const context = this.#contextOf({ ...envelope, traceId, cancelled }, caller, new Effects(beforeWrite))
      if (destination === undefined) return reply(await this.#respond(context))
      const deliver = await laterReplies.promise(destination, unknownOutcome())
      context.effects.beforeWrite()
      this.#respond(context).then(
        response => deliver(reply(response)),
        (error: unknown) => {
          this.#options.log.error('A request failed', { traceId, error: messageOf(error) })
          deliver(unknownOutcome())
        },
      )
      return plainly('accepted', 'Accepted. The answer follows at replyTo.')
    }
    const entry = { traceId, caller: caller.id, operation: envelope.intent, request: requestId, reply: '' }
    const repeated = (): void => this.#options.audit.add({ ...entry, status: 'repeated' })
    return replays.once(caller.id, envelope, { run, unknownOutcome, repeated })
  }

  /** Makes one tool call directly, without a sentence, as an HTTP route does. */
  async use<Input, Result>(
    tool: Tool<Input, Result>,
    input: Input,
    { caller, reason, traceId, language }: CallSource,
  ): Promise<Response & { value: Result }> {
    const context = { ...this.#contextOf({ payload: { message: reason }, traceId }, caller), language }
    try {
      const value = await this.toolbox.use(tool, input, context)
      return { ...(await this.#conclude(tool.name, { lines: [] }, context)), value }
    } catch (error) {
      await this.#conclude(tool.name, stopped(error, this.#responder.voiceFor(reason)), context)
      throw error
    }
  }

  builtInSkill(text: string): BuiltInSkill | undefined {
    return this.#responder.builtInSkill(text)
  }

  /** What a skill needs to answer this request. */
  skillContext(context: ToolContext): SkillContext {
    return this.#responder.skillContext(context)
  }

  /** What a model outside this agent may call on the caller's behalf. */
  toolsForModel(caller: Caller): Tool[] {
    return this.toolbox.offeredTo(this.#modelContextOf({ caller, reason: '' }))
  }

  /** Runs a tool for an outside model. A refusal is returned, not thrown; a result is in `data`. */
  async useForModel(name: string, input: unknown, source: CallSource): Promise<Response> {
    const context = this.#modelContextOf(source)
    const tool = this.toolbox.find(name, context)
    if (!tool) throw new HerculesError('NOT_FOUND', 'There is no such tool. List the tools again.')
    const answer = await this.toolbox.use(tool, input, context).then(
      (value): Answer => ({ lines: [], data: value }),
      (error: unknown) => stopped(error, this.#responder.voiceFor(source.reason)),
    )
    return this.#conclude(name, answer, context)
  }

  /** Performs a request that a module defines. It is audited and counted like a sentence. */
  async perform<Value>(
    operation: string,
    asked: Pick<Envelope, 'payload' | 'timeoutMs' | 'traceId'>,
    caller: Caller,
    work: (context: ToolContext) => Promise<{ status: Status; mode: Mode; text: string; value: Value }>,
  ): Promise<Value> {
    const context = this.#contextOf(asked, caller)
    const { status, mode, text, value } = await work(context)
    this.#audit(operation, status, text, context)
    this.#count(operation, mode, status, context)
    return value
  }

  /** An approved call has only the rights that its caller has now, and passes the guard again. */
  async #runApproved(held: HeldCall, decision: Decision): Promise<Outcome | undefined> {
    if (decision === 'reject') return undefined
    const asked = this.#contextOf(
      { payload: { message: held.reason }, traceId: held.traceId, origin: held.origin },
      this.#options.access.callerNamed(held.caller),
    )
    const context = { ...asked, byModel: true, approved: true }
    const voice = this.#responder.voiceFor(held.reason)
    const run = async (): Promise<Answer> => {
      const tool = this.toolbox.find(held.tool, context)
      if (!tool) throw new HerculesError('NOT_FOUND', replies.toolGone({ tool: held.tool }))
      const data = await this.toolbox.use(tool, held.input, context)
      return { lines: await writesTold(this.skillContext(context)), data }
    }
    const answer = await run().catch((error: unknown) => stopped(error, voice))
    const outcome = await this.#conclude(held.tool, answer, context)
    return answer.lines.length + context.effects.actions.length > 0 ? outcome : undefined
  }

  async #respond(context: ToolContext): Promise<Response> {
    this.#underWay++
    try {
      const response = await this.#responder.respond(context)
      if (!context.effects.forgotFact)
        this.#options.conversations.add(context.request.conversation, {
          said: context.reason,
          answer: response.result.text,
          private: context.effects.privateUses > 0,
          outside: context.effects.sawOutsideText,
        })
      this.#audit(context.only ?? 'ask', response.status, response.result.text, context)
      this.#count('ask', response.mode, response.status, context)
      this.#options.answered.publish({ context, response })
      return response
    } catch (error) {
      this.#count('ask', 'skill', 'error', context)
      throw error
    } finally {
      this.#underWay--
    }
  }

  async #conclude(operation: string, answer: Answer, context: ToolContext): Promise<Response> {
    const response = this.#responder.compose('skill', answer, context)
    this.#audit(operation, response.status, response.result.text, context)
    if (context.effects.wrote) await this.#options.store.flush()
    this.#count(operation, 'tool', response.status, context)
    return response
  }

  #modelContextOf({ caller, reason, traceId, cancelled }: CallSource): ToolContext {
    const origin = { caller: caller.id, byModel: true }
    return this.#contextOf({ payload: { message: reason }, traceId, origin, cancelled }, caller)
  }

  #contextOf(
    asked: Pick<Envelope, 'payload'> & Partial<Envelope> & Pick<CallSource, 'cancelled'>,
    caller: Caller,
    effects = new Effects(),
  ): ToolContext {
    const { requestId = newTraceId(), traceId = newTraceId(), timeoutMs, cancelled } = asked
    const { intent, payload, origin } = asked
    const { access, clock } = this.#options
    const startedAt = clock.monotonic()
    return {
      caller: access.rules.onBehalf(caller, origin),
      traceId,
      reason: payload.message,
      byModel: origin?.byModel ?? false,
      doubtful: origin?.doubtful ?? false,
      only: intent === 'ask' ? undefined : intent,
      effects,
      request: {
        id: requestId,
        startedAt,
        deadline: startedAt + (timeoutMs ?? LONGEST_ANSWER_MS),
        untimed: timeoutMs === undefined,
        cancelled,
        conversation: `${caller.id}\n${conversationIn(payload.context)}`,
        origin,
      },
    }
  }

  /** Counts a request. Plain reads are not logged; the asker's words go only to the audit log. */
  #count(operation: string, mode: Mode, status: Status, context: ToolContext): void {
    const { traceId, caller, effects, request } = context
    const { clock, log } = this.#options
    const ms = clock.monotonic() - request.startedAt
    this.requests.add(mode, status, ms)
    const { actions, forwards, tokens } = effects
    if (status === 'ok' && mode !== 'direct' && !effects.wrote && forwards === 0) return
    log[status === 'error' || status === 'timeout' ? 'warn' : 'info']('Answered', {
      traceId,
      caller: caller.id,
      operation,
      status,
      mode,
      ms: Math.round(ms),
      actions: actions.length || undefined,
      forwards: forwards || undefined,
      tokens: tokens || undefined,
    })
  }

  #audit(operation: string, status: string, reply: string, context: ToolContext): void {
    const { traceId, caller, reason, effects } = context
    // Private words are left out: others may read the audit log, and a fact may later be forgotten.
    const words =
      effects.privateUses > 0 || effects.quotedFact
        ? { request: '(private)', reply: '(private)' }
        : { request: reason, reply }
    this.#options.audit.add({ traceId, caller: caller.id, operation, status, ...words })
  }
}

function conversationIn(context: unknown): string {
  const named = typeof context === 'object' && context !== null && 'conversation' in context
  return named && typeof context.conversation === 'string' ? context.conversation.slice(0, 128) : ''
}
