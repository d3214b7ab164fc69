import type { Records } from '../../control/records.ts'
import type { Approvals } from '../../access/approvals.ts'
import type { Sensors } from '../../control/sensors/sensors.ts'
import type { History } from '../../control/history/queries.ts'
import type { Mesh, Peer } from '../mesh/api.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { RuleConfigs } from '../../control/rules/rule-config.ts'
import type { Notices } from '../../base/notices.ts'
import type { PackageManager } from '../skill-packages/api.ts'
import type { Item } from '../garden/api.ts'
import type { ReflectionConfig } from './config.ts'

/** What the reflector depends on. It uses no model. The functions return current values. */
export interface ReflectorParts extends Pick<Records, 'store' | 'timeline' | 'clock' | 'log'> {
  readonly notices: Notices
  readonly approvals: Approvals
  readonly mesh: Pick<Mesh, 'access' | 'table' | 'record'>
  readonly history: History
  readonly sensors: Pick<Sensors, 'reading'>
  readonly packages: PackageManager
  readonly simulated: boolean
  readonly profile: () => BaseProfile
  readonly config: () => ReflectionConfig
  /** The profile's rules, and those that were proposed in words. */
  readonly rules: () => RuleConfigs
  /** Agents that are up, and that this one could ask if the owner allowed it. */
  readonly unlinked: () => Peer[]
  /** Resolves to the lesson's Markdown. */
  readonly publishLesson: (lesson: Item) => Promise<string>
}
