import type { Alerts } from '../../control/alerts/alerts.ts'
import type { ActionLog } from '../../control/outputs/action-log.ts'
import type { Guard } from '../../control/outputs/guard.ts'
import type { Commands } from '../../control/ports.ts'
import type { Sensors } from '../../control/sensors/sensors.ts'
import type { History } from '../../control/history/queries.ts'
import type { Installation } from '../../control/entities/installation.ts'

/** What the kernel's tools work on. They are made anew for each profile. */
export interface ToolServices extends Installation {
  readonly agentId: string
  readonly sensors: Sensors
  readonly guard: Guard
  readonly commands: Commands
  readonly actionLog: ActionLog
  /** Resolves once the log holds every sample so far. */
  readonly history: () => Promise<History>
  readonly alerts: Alerts
}
