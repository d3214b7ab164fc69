/** Types for the API answers that have no shared type. docs/reference/http-api.md describes them. */
import type { HeldRequest } from '../../base/protocol/held-request.ts'
import type { ChannelAbout, OutputAbout, Runs } from '../../modules/dashboard/views.ts'
import type { MemberChannel, MemberView } from '../../modules/hub/fleet/views.ts'
import type { Page } from '../../base/slice.ts'
import type { Reply } from '../../base/protocol/envelope.ts'
import type { Severity } from '../../base/notices.ts'
import type { QueueStatus } from '../../base/outbox/outbox.ts'

export interface AlertView {
  readonly id: string
  readonly severity: Severity
  readonly message: string
  readonly raisedAt: string
  readonly acknowledgedAt: string | null
  readonly resolvedAt: string | null
}

export interface Alerts extends Page {
  readonly alerts: readonly AlertView[]
  readonly past: readonly AlertView[]
  /** A hub leaves this out, since it does not know an agent's outbox. */
  readonly outbox?: readonly QueueStatus[]
  readonly hasDestination?: boolean
}

export interface ActionView {
  readonly at: string
  readonly output: string
  readonly on: boolean
  readonly outcome: 'done' | 'refused' | 'pending'
  readonly by: string
  /** The reason is absent on a hub, since agents do not send it there. */
  readonly reason?: string
  /** A rule's reason, in the reader's language. */
  readonly why?: string
  readonly byModel?: boolean
  readonly code?: string
  readonly blockedBy?: string
  readonly ranMs?: number
}

export interface Actions extends Page {
  readonly actions: readonly ActionView[]
}

export interface ApprovalView {
  readonly id: string
  readonly kind: string
  readonly summary: string
  readonly expiresAt: string
  readonly request?: HeldRequest
  readonly proposal?: string
}

export interface ApprovalFate extends Partial<Pick<Reply, 'status' | 'result'>> {
  readonly state: 'waiting' | 'approved' | 'rejected' | 'expired'
}

export interface Approvals {
  readonly approvals: readonly ApprovalView[]
}

export interface RuleView {
  readonly id: string
  readonly state: 'idle' | 'pending' | 'active' | 'unknown' | 'failed' | 'suspended'
  readonly description?: string
  readonly condition: string
  readonly waitingFor: readonly string[]
  readonly firedAt: string | null
  readonly nextAt: string | null
  readonly missedAt: string | null
}

export interface ProposedRule {
  readonly id: string
  readonly state: 'waiting' | 'approved' | 'suspended'
  readonly problem: string | null
  readonly approval: string | null
  readonly description: string
  readonly findings: string
}

export interface ProposedRules {
  readonly rules: readonly ProposedRule[]
}

export interface Backtest {
  readonly from: string
  readonly to: string
  readonly runCount: number
  readonly totalMs: number
  readonly totals?: Runs['totals']
  readonly alerts: number
  readonly runs: readonly { readonly output: string; readonly from: string; readonly to: string }[]
}

export interface WholeProposedRule extends ProposedRule {
  /** The channels that the rule reads. */
  readonly channels: readonly string[]
  readonly backtest: Backtest
}

export interface SkillTest {
  readonly say: string
  readonly passed: boolean
  readonly problem?: string
}

export interface SkillView {
  readonly name: string
  readonly inForce: boolean
  readonly version?: number
  readonly description?: string
  readonly triggers?: readonly string[]
  readonly switchesOutputs?: boolean
  readonly problem?: string
}

export interface FactView {
  readonly id: number
  readonly text: string
  readonly shared: boolean
  /** The agent that shared it, or null for one of this agent's own. */
  readonly source: string | null
  readonly at: string
}

export interface LoggedChannel
  extends MemberChannel, Pick<ChannelAbout, 'id' | 'unit' | 'decimals' | 'binary' | 'limits'> {
  readonly removed: boolean
}

export interface Member extends MemberView {
  readonly channels: readonly LoggedChannel[]
  readonly outputs?: readonly NamedOutput[]
}

export type NamedOutput = Pick<OutputAbout, 'id' | 'names'>
