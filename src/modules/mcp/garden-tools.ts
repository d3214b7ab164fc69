import type { AuditLog } from '../../access/audit-log.ts'
import { allows, type Asker, type CallMethod, type Methods } from '../garden/api.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Hints } from '../../assistant/tools/tool.ts'
import type { McpTool, Outcome } from './tool.ts'

export const READS: Hints = { readOnly: true, destructive: false, openWorld: false }
export const ADDS: Hints = { ...READS, readOnly: false }

export interface GardenParts<Table extends Methods> {
  readonly table: Table
  /** Only the methods named here are tools. */
  readonly hints: { readonly [Name in keyof Table]?: Hints }
  readonly call: CallMethod
  readonly audit: AuditLog
}

/** Garden methods as tools. They check their own access and arguments, as they do over HTTP. */
export class GardenTools<Table extends Methods> {
  readonly #parts: GardenParts<Table>

  constructor(parts: GardenParts<Table>) {
    this.#parts = parts
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#parts.hints, name)
  }

  offeredTo(asker: Asker): McpTool[] {
    return Object.entries(this.#parts.table).flatMap(([name, method]) => {
      const hints = this.#parts.hints[name]
      return hints && allows(method, asker)
        ? { name, description: `${method.summary}.`, input: method.input, hints }
        : []
    })
  }

  async call(name: string, input: unknown, asker: Asker & { traceId: string }): Promise<Outcome> {
    const { traceId, caller } = asker
    // As over HTTP, the arguments stay out of the audit log: they can be a whole lesson.
    const entry = { traceId, caller: caller.id, operation: name, request: `MCP ${name}`, reply: '' }
    const note = (status: string): void => this.#parts.audit.add({ ...entry, status })
    try {
      const body = await this.#parts.call(name, input, asker)
      note('ok')
      return { failed: 'status' in body && body.status === 'refused', body }
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      const status = error.code === 'FORBIDDEN' ? 'refused' : 'error'
      note(status)
      return { failed: true, body: { status, text: error.message, data: { code: error.code }, traceId } }
    }
  }
}
