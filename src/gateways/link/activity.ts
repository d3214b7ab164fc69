import type { Agent } from '../../agent/agent.ts'
import { type Counts, Ledger } from '../../agent/reflector/ledger.ts'
import { isFault } from '../../agent/reflector/outcome.ts'
import { ProposalTable } from '../../garden/proposal-table.ts'
import type { AuditLog } from '../../history/audit-log.ts'
import type { Caller } from '../../protocol/caller.ts'
import { type Activity, activityRequestSchema, MAX_ACTIVITY_ROWS } from '../../protocol/sync-activity.ts'
import { validate } from '../../protocol/validate.ts'
import type { Clock } from '../../runtime/clock.ts'
import type { Store } from '../../store/store.ts'
import type { Timeline } from '../../store/timeline.ts'
import { ageOf, auditedActivity } from '../../sync/activity.ts'
import { CAPABILITIES } from '../../tools/names.ts'

/** And today. */
const DAYS_OF_USE = 6

export interface ActivityParts {
  readonly agent: Agent
  readonly audit: AuditLog
  readonly store: Store
  readonly timeline: Timeline
  readonly clock: Clock
}

/** An agent's answer to its hub's dashboard. */
export async function reportActivity(params: unknown, hub: Caller, parts: ActivityParts): Promise<Activity> {
  const { traceId } = validate(activityRequestSchema, params)
  const shared = parts.agent.manifest('http://agent').capabilities.map(({ name }) => name)
  const capabilities = [...CAPABILITIES, ...shared]
  const audited = await auditedActivity({ ...parts, capabilities }, hub, traceId)
  const proposals = new ProposalTable(parts).fromHub().map(({ link, state, receivedAt }) => ({
    skillId: link,
    state,
    agoMs: ageOf(receivedAt, parts.clock.now()),
  }))
  return { ...audited, uses: audited.granted ? usesIn(new Ledger(parts), capabilities) : [], proposals }
}

function usesIn(ledger: Ledger, nameable: readonly string[]): Activity['uses'] {
  const byModel = ledger.totals('answers', DAYS_OF_USE).get('model')
  const bySkills = [...ledger.totals('skill', DAYS_OF_USE)].filter(([name]) => nameable.includes(name))
  return [
    ...(byModel ? [{ skill: null, ...summed(byModel) }] : []),
    ...bySkills.map(([skill, counts]) => ({ skill, ...summed(counts) })),
  ].slice(0, MAX_ACTIVITY_ROWS)
}

/** The owner's verdicts are counted beside the outcomes, and are not uses. */
function summed(counts: Counts): { count: number; failures: number } {
  const sum = (counted: (measure: string) => boolean): number =>
    Object.entries(counts).reduce((total, [measure, n = 0]) => total + (counted(measure) ? n : 0), 0)
  return {
    count: sum(measure => measure !== 'good' && measure !== 'bad'),
    failures: sum(measure => isFault(measure) || measure === 'model'),
  }
}
