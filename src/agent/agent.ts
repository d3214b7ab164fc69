import { randomUUID } from 'node:crypto'
import type { Decision } from '../approvals/approvals.ts'
import type { AuditLog } from '../history/audit-log.ts'
import type { Model } from '../llm/model.ts'
import type { Conversations } from '../memory/conversations.ts'
import { type Caller, OWNER } from '../protocol/caller.ts'
import type { Envelope, Reply } from '../protocol/envelope.ts'
import { DEFAULT_TIMEOUT_MS } from '../protocol/limits.ts'
import { HEALTH_PATH, INTENT_PATH, type Manifest } from '../protocol/manifest.ts'
import { HerculesError } from '../runtime/errors.ts'
import { VERSION } from '../runtime/package.ts'
import type { Answer } from '../skills/skill.ts'
import type { Store } from '../store/store.ts'
import { Effects, type Tool, type ToolContext } from '../tools/tool.ts'
import type { HeldCall, Toolbox } from '../tools/toolbox.ts'
import type { Replays } from './replays.ts'
import { Responder, type Response, stopped } from './responder.ts'

export interface AgentOptions {
  readonly id: string
  readonly fingerprint: string
  readonly store: Store
  readonly conversations: Conversations
  readonly audit: AuditLog
  readonly replays: Replays
}

/** The parts that a reload replaces. */
export interface Abilities {
  readonly toolbox: Toolbox
  readonly model: Model | undefined
}

export function newTraceId(): string {
  return randomUUID().replaceAll('-', '')
}

/** The core that every gateway calls. Whatever passes through it is audited. */
export class Agent {
  readonly id: string
  readonly #options: AgentOptions
  #abilities: Abilities
  #responder: Responder

  constructor(options: AgentOptions, abilities: Abilities) {
    this.id = options.id
    this.#options = options
    this.#abilities = abilities
    this.#responder = this.#newResponder()
  }

  get toolbox(): Toolbox {
    return this.#abilities.toolbox
  }

  configure(abilities: Abilities): void {
    this.#abilities = abilities
    this.#responder = this.#newResponder()
  }

  /** `origin` is the address at which the caller reached this agent. */
  manifest(origin: string): Manifest {
    const { toolbox, model } = this.#abilities
    const { profile, simulated } = toolbox.services
    const [primary = null, ...fallback] = model?.names ?? []
    return {
      agentId: this.id,
      version: VERSION,
      displayName: profile.agent.name,
      description: profile.agent.description,
      endpoint: origin + INTENT_PATH,
      health: origin + HEALTH_PATH,
      transport: 'http',
      protocol: 1,
      fingerprint: this.#options.fingerprint,
      transports: [{ type: 'http', url: origin + INTENT_PATH }],
      auth: { type: 'apikey', header: 'X-Api-Key' },
      capabilities: toolbox.capabilities,
      models: { primary, fallback },
      simulated,
    }
  }

  ask(envelope: Envelope, caller: Caller): Promise<Reply> {
    const { requestId, traceId = newTraceId(), payload } = envelope
    const { simulated } = this.toolbox.services
    const reply = (response: Response): Reply => ({
      requestId,
      agent: this.id,
      ...response,
      traceId,
      simulated,
    })
    return this.#options.replays.once(caller.id, envelope, {
      run: async beforeWrite => {
        const byModel = envelope.origin?.byModel ?? false
        const only = envelope.intent === 'ask' ? undefined : envelope.intent
        const effects = new Effects(beforeWrite)
        return reply(
          await this.#respond(envelope, { caller, traceId, reason: payload.message, byModel, only, effects }),
        )
      },
      unknownOutcome: () => {
        const text = this.#responder.voiceFor(payload.message).phrases.outcomeUnknown
        return reply({
          status: 'error',
          mode: 'skill',
          result: { text, confidence: 0, data: { code: 'OUTCOME_UNKNOWN' } },
        })
      },
    })
  }

  /** One tool call with no sentence behind it, as from a route. `reason` goes into the logs. */
  async use<Input, Result>(
    tool: Tool<Input, Result>,
    input: Input,
    { caller, reason }: { caller: Caller; reason: string },
  ): Promise<Response & { value: Result }> {
    const context = { caller, reason, traceId: newTraceId(), byModel: false, effects: new Effects() }
    const value = await this.toolbox.use(tool, input, context)
    return { ...(await this.#conclude(tool.name, { lines: [] }, context)), value }
  }

  /** For the owner alone. An approved call passes the guard again, and can still be refused. */
  async decide(id: string, decision: Decision): Promise<Response> {
    const { toolbox } = this
    const approval = await toolbox.services.approvals.decide(id, decision)
    const held = approval.subject as HeldCall
    const caller = held.caller === OWNER.id ? OWNER : { id: held.caller, owner: false }
    const { reason } = held
    const context = {
      caller,
      reason,
      traceId: newTraceId(),
      byModel: true,
      approved: true,
      effects: new Effects(),
    }
    const run = async (): Promise<Answer> => {
      const tool = toolbox.find(held.tool)
      if (!tool) throw new HerculesError('NOT_FOUND', `The profile no longer offers ${held.tool}.`)
      return { lines: [], data: await toolbox.use(tool, held.input, context) }
    }
    const voice = this.#responder.voiceFor(reason)
    const answer =
      decision === 'approve'
        ? await run().catch((error: unknown) => stopped(error, { voice }))
        : { lines: [] }
    const said = answer.lines.length + context.effects.actions.length > 0
    const lines = said
      ? answer.lines
      : [`${decision === 'approve' ? 'Done' : 'Rejected'}: ${approval.summary}`]
    return this.#conclude(`${decision} ${id}`, { ...answer, lines }, context)
  }

  async #respond(
    { intent, payload, timeoutMs = DEFAULT_TIMEOUT_MS }: Envelope,
    context: ToolContext,
  ): Promise<Response> {
    const { toolbox } = this
    const conversation = `${context.caller.id}\n${conversationIn(payload.context)}`
    const deadline = toolbox.services.clock.monotonic() + timeoutMs
    const response =
      context.only === undefined || toolbox.find(context.only)
        ? await this.#responder.respond({ text: payload.message, conversation, deadline }, context)
        : this.#unknownIntent(context)
    this.#options.conversations.add(conversation, { said: payload.message, answer: response.result.text })
    this.#audit(intent, response, context)
    return response
  }

  #unknownIntent(context: ToolContext): Response {
    const known = this.toolbox.capabilities.map(({ name }) => name).join(', ')
    const lines = [
      `This agent has no capability "${context.only}". Use the intent "ask", or one of: ${known}.`,
    ]
    return this.#responder.compose(
      'skill',
      { status: 'unhandled', lines },
      { context, voice: this.#responder.voiceFor('') },
    )
  }

  async #conclude(operation: string, answer: Answer, context: ToolContext): Promise<Response> {
    const response = this.#responder.compose('skill', answer, {
      context,
      voice: this.#responder.voiceFor(context.reason),
    })
    this.#audit(operation, response, context)
    if (context.effects.wrote) await this.#options.store.flush()
    return response
  }

  #audit(operation: string, { status, result }: Response, { traceId, caller, reason }: ToolContext): void {
    this.#options.audit.add({
      traceId,
      caller: caller.id,
      operation,
      request: reason,
      status,
      reply: result.text,
    })
  }

  #newResponder(): Responder {
    return new Responder({ agentId: this.id, conversations: this.#options.conversations, ...this.#abilities })
  }
}

function conversationIn(context: unknown): string {
  const named = typeof context === 'object' && context !== null && 'conversation' in context
  return named && typeof context.conversation === 'string' ? context.conversation.slice(0, 128) : ''
}
