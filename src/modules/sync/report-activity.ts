import type { Agent } from '../../assistant/agent.ts'
import { type Counts, Ledger } from '../reflection/ledger.ts'
import type { Outcome } from '../reflection/outcome.ts'
import { ProposalTable } from '../garden/agent/proposal-table.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Caller } from '../../access/caller.ts'
import { clipped } from '../garden/protocol/item.ts'
import {
  type Activity,
  activityRequestSchema,
  MAX_ACTIVITY_ROWS,
  NO_SKILL,
  PRIVATE_SKILLS,
} from './protocol/activity.ts'
import { validate } from '../../base/protocol/validate.ts'
import type { Clock } from '../../base/clock.ts'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import { ageOf, auditedActivity } from './activity.ts'
import { CAPABILITIES } from '../../assistant/tools/names.ts'

/** And today. */
const DAYS_OF_USE = 6
const TITLE_LENGTH = 100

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
  const proposals = new ProposalTable(parts).fromHub().map(({ id, link, title, state, receivedAt }) => ({
    skillId: link,
    proposalId: id,
    title: clipped(title, TITLE_LENGTH),
    state,
    agoMs: ageOf(receivedAt, parts.clock.now()),
  }))
  return { ...audited, uses: audited.granted ? usesIn(new Ledger(parts), capabilities) : [], proposals }
}

/** Every answer is in one row, but for those that another agent gave, which that one counts. */
function usesIn(ledger: Ledger, nameable: readonly string[]): Activity['uses'] {
  const answers = ledger.totals('answers', DAYS_OF_USE)
  const skills = [...ledger.totals('skill', DAYS_OF_USE)]
  const hidden = skills.filter(([name]) => !nameable.includes(name)).map(([, counts]) => counts)
  // A skill that prompts the model is counted under both, so it is taken from the model's row.
  const byModel = useOf(
    null,
    [answers.get('model'), answers.get('skill')],
    skills.map(([, counts]) => counts),
  )
  return [
    byModel,
    useOf(NO_SKILL, [answers.get('nobody')]),
    useOf(PRIVATE_SKILLS, hidden),
    ...skills.filter(([name]) => nameable.includes(name)).map(([name, counts]) => useOf(name, [counts])),
  ]
    .filter(({ count }) => count > 0)
    .slice(0, MAX_ACTIVITY_ROWS)
}

/** The owner's verdicts are counted beside the outcomes, and are not uses. */
function useOf(
  skill: string | null,
  added: readonly (Counts | undefined)[],
  taken: readonly Counts[] = [],
): Activity['uses'][number] {
  const sum = (all: typeof added, outcomes: readonly Outcome[]): number =>
    all.flatMap(counts => outcomes.map(outcome => counts?.[outcome] ?? 0)).reduce((a, b) => a + b, 0)
  const net = (...outcomes: Outcome[]): number => Math.max(0, sum(added, outcomes) - sum(taken, outcomes))
  const [refused, held] = [net('refused'), net('held')]
  const failures = net('unhandled', 'ambiguous', 'error', 'sensor', 'model', 'peer', 'storage')
  return { skill, count: net('ok') + refused + held + failures, failures, refused, held }
}
