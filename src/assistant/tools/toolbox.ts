import type { Approvals } from '../../access/approvals.ts'
import { grantFor } from '../../access/permissions.ts'
import { texts } from '../../access/texts.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError, throwIfCancelled } from '../../base/errors.ts'
import type { Capability } from '../../base/protocol/manifest.ts'
import { validate } from '../../base/protocol/validate.ts'
import { replies } from '../wording/texts.ts'
import { asMeant } from './model-arguments.ts'
import type { Tool, ToolContext, Write } from './tool.ts'
import type { Text } from '../../base/messages.ts'

const APPROVAL_TTL_MS = 10 * MINUTE

/** The tools of every toolset. Each adds its own with `declare module`. */
export interface Tools {}

interface ToolboxParts {
  readonly agentId: string
  readonly approvals: Approvals
  /** Gives the tools that modules lend to the planner. They are not capabilities. */
  readonly forModel: (context: ToolContext) => Tool[]
}

/** A call that waits for the owner: the subject of an approval of kind `action`. */
export interface HeldCall {
  readonly tool: string
  readonly input: unknown
  readonly caller: string
  /** Whom the request came from and passed through. Their rights are checked too. */
  readonly origin?: ToolContext['request']['origin']
  readonly reason: string
  readonly traceId: string
}

/** The one path to a tool, for skills, routes and the model alike: validate, authorise, run. */
export class Toolbox {
  readonly tools: Tools
  readonly #offered: readonly Tool[]
  readonly #parts: ToolboxParts

  constructor(toolsets: readonly { readonly tools: Readonly<Record<string, Tool>> }[], parts: ToolboxParts) {
    const all = toolsets.flatMap(({ tools }) => Object.entries(tools))
    this.tools = Object.fromEntries(all) as unknown as Tools
    this.#offered = all.map(([, tool]) => tool).filter(tool => tool.triggers.length > 0)
    this.#parts = parts
  }

  get capabilities(): Capability[] {
    return this.#offered.map(({ name, triggers }) => ({ name, triggers: [...triggers] }))
  }

  offeredTo(context: ToolContext): Tool[] {
    return [...this.#offered, ...this.#parts.forModel(context)].filter(tool => this.allows(tool, context))
  }

  named(name: string): Tool | undefined {
    return this.#offered.find(tool => tool.name === name)
  }

  find(name: string, context: ToolContext): Tool | undefined {
    return this.named(name) ?? this.#parts.forModel(context).find(tool => tool.name === name)
  }

  /** Whether the call is allowed or, with no input, whether any call to the tool could be. */
  allows<Input>(tool: Tool<Input>, context: ToolContext, input?: Input): boolean {
    return this.#objectionTo(tool, input, context) === undefined
  }

  /** A model's arguments, with each unmistakable value in the form that the tool takes. */
  asMeant(tool: Pick<Tool, 'input' | 'tidied'>, given: unknown): unknown {
    const meant = asMeant(tool.input, given)
    return tool.tidied ? tool.tidied(meant) : meant
  }

  /** Runs a call and records a write in the effects. Throws FORBIDDEN, MODEL_DENIED or NEEDS_APPROVAL. */
  async use<Input, Result>(tool: Tool<Input, Result>, given: Input, context: ToolContext): Promise<Result> {
    const input = validate(tool.input, context.byModel ? this.asMeant(tool, given) : given)
    const objection = this.#objectionTo(tool, input, context)
    if (objection) {
      await tool.write?.notRun?.(input, context, { outcome: 'refused', code: 'FORBIDDEN' })
      throw new HerculesError('FORBIDDEN', objection)
    }
    const { write } = tool
    if (write) {
      throwIfCancelled(context.request.cancelled)
      context.effects.beforeWrite()
      const bound = write.bind ? write.bind(input, context) : input
      if (context.byModel && bound !== undefined)
        await this.#checkModelWrite(tool.name, write, bound, context)
    }
    const summary = write?.summary(input)
    const result = await tool.run(input, context)
    context.effects.calls.push({ tool: tool.name, input, result, summary })
    return result
  }

  #objectionTo<Input>(tool: Tool<Input>, input: Input | undefined, context: ToolContext): Text | undefined {
    const { name, write, permission } = tool
    const { only, caller } = context
    if (write && only !== undefined && only !== name)
      return `This needs ${name}, but the request's intent is ${only}.`
    const listed = caller.can('use_tool', name)
    const targets = tool.targets?.(input) ?? [undefined]
    if (listed && (!permission || targets.some(target => caller.can(permission, target)))) return undefined
    const grant = listed && permission ? grantFor(permission) : `capabilities: ${name}`
    return grant
      ? replies.needsGrant({ grant, caller: caller.id, agent: this.#parts.agentId })
      : texts.onlyOwner
  }

  async #checkModelWrite<Input>(
    tool: string,
    write: Write<Input>,
    input: Input,
    context: ToolContext,
  ): Promise<void> {
    const policy = write.byModel?.(input) ?? 'allow'
    if (policy === 'deny') {
      await write.notRun?.(input, context, { outcome: 'refused', code: 'MODEL_DENIED' })
      throw new HerculesError('MODEL_DENIED', replies.modelDenied)
    }
    if (context.approved || (policy === 'allow' && !context.doubtful && !context.effects.sawOutsideText))
      return
    const { caller, request, reason, traceId } = context
    const subject: HeldCall = { tool, input, caller: caller.id, origin: request.origin, reason, traceId }
    const what = write.summary(input)
    const summary = caller.can('approve') ? what : replies.forCaller({ what, caller: caller.id })
    const proposal = { kind: 'action', summary, subject, ttlMs: APPROVAL_TTL_MS }
    const approval = await this.#parts.approvals.request(proposal)
    if (!context.effects.approvals.some(({ id }) => id === approval.id)) {
      context.effects.approvals.push(approval)
      await write.notRun?.(input, context, { outcome: 'pending' })
    }
    throw new HerculesError('NEEDS_APPROVAL', 'Not done yet: it waits for the owner to approve it.')
  }
}
