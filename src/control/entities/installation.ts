import type { Clock } from '../../base/clock.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Alerts } from '../alerts/alerts.ts'
import type { Commands, GuardedSwitches, Readings } from '../ports.ts'
import type { Entities } from './entities.ts'

/** The devices under one profile, for those who only read them. */
export interface Installation {
  readonly profile: BaseProfile
  readonly simulated: boolean
  readonly clock: Clock
  readonly alerts: Pick<Alerts, 'active' | 'past'>
  readonly entities: Entities
  readonly sensors: Pick<Readings, 'reading' | 'events'> & { failures(channel: string): number }
  readonly guard: Pick<GuardedSwitches, 'state' | 'lockOf' | 'awayMs' | 'wouldRefuse' | 'actions'>
  readonly commands: Pick<Commands, 'control' | 'objection' | 'startedBy' | 'changes'>
}
