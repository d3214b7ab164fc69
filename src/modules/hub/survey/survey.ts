import type { AuditLog } from '../../../access/audit-log.ts'
import { OWNER } from '../../../access/caller.ts'
import { type Activity, ACTIVITY_METHOD, activitySchema, auditedActivity } from '../../sync/api.ts'
import type { MemberView } from '../fleet/views.ts'
import { validate } from '../../../base/protocol/validate.ts'
import type { Clock } from '../../../base/clock.ts'
import { SECOND } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import { capabilityNames } from '../../../assistant/toolsets/index.ts'
import type { Fleet } from '../fleet/fleet.ts'
import type { Links } from '../links.ts'
import { QuestionTally } from './question-tally.ts'

const WAIT_MS = 3 * SECOND
const FRESH_MS = 2 * SECOND

interface SurveyParts {
  readonly hubId: string
  readonly fleet: Fleet
  readonly links: Links
  readonly audit: AuditLog
  readonly clock: Clock
}

export interface Findings {
  readonly hubId: string
  /** The hub's time, from which ages count back. */
  readonly at: number
  readonly members: readonly MemberView[]
  /** The key is the id of the agent or hub that reported. The hub's own is first. */
  readonly reports: ReadonlyMap<string, Activity>
  readonly gaps: { readonly missing: string[]; readonly withheld: string[] }
}

/** Asks the fleet what it has been doing. Nothing is asked until somebody looks, and nothing is stored. */
export class Survey {
  readonly questions: QuestionTally
  readonly #parts: SurveyParts
  #latest: { findings: Promise<Findings>; staleAt: number } | undefined

  constructor(parts: SurveyParts) {
    this.#parts = parts
    this.questions = new QuestionTally(parts.clock)
  }

  /** Callers who ask at about the same time share one round of questions. */
  recent(): Promise<Findings> {
    const { clock } = this.#parts
    if (this.#latest && clock.monotonic() < this.#latest.staleAt) return this.#latest.findings
    const latest = { findings: this.#gather(undefined), staleAt: Infinity }
    this.#latest = latest
    return latest.findings.finally(() => (latest.staleAt = clock.monotonic() + FRESH_MS))
  }

  ofTrace(traceId: string): Promise<Findings> {
    return this.#gather(traceId)
  }

  async #gather(traceId: string | undefined): Promise<Findings> {
    const { hubId, fleet, clock } = this.#parts
    const members = fleet.roster.list()
    const ids = members.map(({ agentId }) => agentId)
    const own = await auditedActivity({ ...this.#parts, capabilities: capabilityNames() }, OWNER, traceId)
    const received = [...own.received, ...ids.flatMap(id => this.questions.countOf(id))]
    const at = clock.now()
    const answers = await Promise.all(ids.map(id => this.#ask(id, traceId)))
    const reports = new Map<string, Activity>([[hubId, { ...own, received }], ...answers.flat()])
    const gaps = {
      missing: ids.filter(id => !reports.has(id)),
      withheld: ids.filter(id => reports.get(id)?.granted === false),
    }
    return { hubId, at, members, reports, gaps }
  }

  async #ask(agentId: string, traceId: string | undefined): Promise<[string, Activity][]> {
    const { links } = this.#parts
    try {
      const answer = await links.call(agentId, ACTIVITY_METHOD, { traceId }, { timeoutMs: WAIT_MS })
      return [[agentId, validate(activitySchema, answer)]]
    } catch (error) {
      if (error instanceof HerculesError) return []
      throw error
    }
  }
}
