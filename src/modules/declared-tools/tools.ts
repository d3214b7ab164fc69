/** Makes tools from a profile's declarations, and decides who may call each and what a call taints. */
import * as v from 'valibot'
import { OWNER } from '../../access/caller.ts'
import { withTimeout } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError, textOf } from '../../base/errors.ts'
import type { Tool, ToolContext } from '../../assistant/tools/tool.ts'
import { plainText, schemaOf } from './arguments.ts'
import type { ToolsConfig } from './config.ts'
import { changesAnything, type Declaration, type FileDeclaration } from './declaration.ts'
import { prepare, type ToolRunner, type Surroundings } from './runner.ts'
import type { Value, Values } from './template.ts'
import { texts } from './texts.ts'
import type { Message } from '../../base/messages.ts'
import { joined } from '../../base/texts.ts'

const MAX_AT_ONCE = 4
const FILE_TIMEOUT_MS = 10 * SECOND
/** A write is limited in length because the owner must read all of it before approving. */
const MAX_WRITE_LENGTH = 4000

type Entries = Record<string, v.GenericSchema<Value | undefined, Value>>

export class DeclaredTools {
  readonly #surroundings: Surroundings
  readonly #stopping = new AbortController()
  #underWay = 0

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings
  }

  offeredTo(context: ToolContext, tools: ToolsConfig): Tool<Values>[] {
    return Object.entries(tools)
      .filter(([, tool]) => mayCall(tool, context))
      .map(([name, tool]) => this.#toolOf(name, tool))
  }

  /** Explains each tool that cannot run on this machine, with the fix. */
  async troubles(tools: ToolsConfig): Promise<Message[]> {
    const found: Message[] = []
    for (const [name, tool] of Object.entries(tools))
      await prepare(tool, this.#surroundings).catch((error: unknown) =>
        found.push(joined([name, textOf(error)], ': ')),
      )
    return found
  }

  stop(): void {
    this.#stopping.abort()
  }

  #toolOf(name: string, tool: Declaration): Tool<Values> {
    const write = {
      summary: (values: Values) => texts.run({ name, values: JSON.stringify(values) }),
      byModel: () => tool.byModel ?? 'confirm',
    }
    return {
      name,
      description: tool.description,
      triggers: [],
      input: v.strictObject(entriesOf(tool)),
      sendsAway: tool.kind === 'http',
      hints: { openWorld: tool.kind !== 'file' },
      write: changesAnything(tool) ? write : undefined,
      run: (values, context) => this.#call(tool, values, context),
    }
  }

  async #call(tool: Declaration, values: Values, context: ToolContext): Promise<object> {
    const { effects } = context
    if (this.#underWay >= MAX_AT_ONCE)
      throw new HerculesError('TOO_MANY', `${MAX_AT_ONCE} tools are running already. Try again in a moment.`)
    this.#underWay++
    try {
      const run = await prepare(tool, this.#surroundings)
      // The request is marked before the call, since an error can quote the tool's output too.
      effects.sawOutsideText ||= !onlyWrites(tool)
      if (readsPrivate(tool)) effects.privateUses++
      return await this.#inTime(tool, run, values, context)
    } finally {
      this.#underWay--
    }
  }

  #inTime(
    tool: Declaration,
    run: ToolRunner,
    values: Values,
    { request: { deadline }, traceId }: ToolContext,
  ): Promise<object> {
    const { clock } = this.#surroundings
    const left = Math.min(tool.kind === 'file' ? FILE_TIMEOUT_MS : tool.timeout, deadline - clock.monotonic())
    const doubt = changesAnything(tool) ? ' It may have taken effect, so check before trying again.' : ''
    const work = (signal: AbortSignal): Promise<object> =>
      new Promise((resolve, reject) => {
        const giveUp = (): void =>
          reject(new HerculesError('TIMEOUT', `The tool did not finish in time.${doubt}`))
        if (signal.aborted) return giveUp()
        signal.addEventListener('abort', giveUp)
        void run(values, signal, traceId)
          .then(resolve, reject)
          .finally(() => signal.removeEventListener('abort', giveUp))
      })
    return withTimeout(clock, Math.max(0, left), work, [this.#stopping.signal])
  }
}

/** Every party to a forwarded request must be listed, so nobody gains access by asking through a peer. */
function mayCall(tool: Declaration, { caller, request: { origin } }: ToolContext): boolean {
  if (caller.can('use_declared_tools')) return true
  // Private data must not go to another caller's model, since this agent cannot know who hosts it.
  if (origin?.byModel && readsPrivate(tool)) return false
  const listed = (id: string): boolean => {
    const [, kind = 'peer', name] = /^(?:([^:]*):)?(.*)$/s.exec(id.toLowerCase()) ?? []
    return tool.callers.includes(`${kind}:${name}`) || tool.callers.includes(`${kind}:all`)
  }
  const firstAndLast = [origin?.caller ?? caller.id, caller.id].filter(id => id !== OWNER.id)
  return [...firstAndLast, ...(origin?.via ?? [])].every(listed)
}

function onlyWrites(tool: Declaration): boolean {
  return tool.kind === 'file' && changesAnything(tool)
}

function readsPrivate(tool: Declaration): boolean {
  return tool.private && !onlyWrites(tool)
}

function entriesOf(tool: Declaration): Entries {
  if (tool.kind === 'file') return fileEntries(tool)
  return Object.fromEntries(
    Object.entries(tool.arguments).map(([name, argument]) => [name, schemaOf(argument)]),
  )
}

function fileEntries({ does, file }: FileDeclaration): Entries {
  const pathOf = (what: string): v.GenericSchema<string> => v.pipe(v.string(), v.description(what))
  if (does === 'list') return { path: v.optional(pathOf('A folder inside the main one'), '.') }
  const path: Entries =
    file === undefined ? { path: pathOf("The file's name, such as may.txt or logs/may.txt") } : {}
  if (does !== 'read') return { ...path, text: plainText(MAX_WRITE_LENGTH) }
  const line = v.pipe(v.number(), v.integer(), v.minValue(1), v.description('The line to start at'))
  return { ...path, line: v.optional(line, 1) }
}
