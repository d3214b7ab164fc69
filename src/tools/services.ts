import type { Alerts } from '../alerts/alerts.ts'
import type { Approvals } from '../approvals/approvals.ts'
import type { ActionLog } from '../devices/outputs/action-log.ts'
import type { Guard } from '../devices/outputs/guard.ts'
import type { Sensors } from '../devices/sensors/sensors.ts'
import type { History } from '../history/queries.ts'
import type { Facts } from '../memory/facts.ts'
import type { BaseProfile } from '../profile/profile.ts'
import type { Clock } from '../runtime/clock.ts'

/** The owner's way to take an output from the rules for a while. */
interface Overrides {
  /** Returns whether any rule switches this output. */
  override(output: string, forMs: number): boolean
  overrideLeft(output: string): number | undefined
}

/** What tools work on. Tools are made anew for each profile. */
export interface ToolServices {
  readonly agentId: string
  readonly profile: BaseProfile
  readonly simulated: boolean
  readonly clock: Clock
  readonly sensors: Sensors
  readonly guard: Guard
  readonly overrides: Overrides
  readonly actionLog: ActionLog
  /** Resolves once the log holds every sample so far. */
  readonly history: () => Promise<History>
  readonly facts: Facts
  readonly alerts: Alerts
  readonly approvals: Approvals
}
