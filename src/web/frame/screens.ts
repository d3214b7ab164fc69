import type { FunctionComponent } from 'preact'
import type { About } from '../../modules/dashboard/views.ts'
import { AlertsScreen } from '../screens/agent/alerts.tsx'
import { HistoryScreen } from '../screens/agent/history.tsx'
import { HomeScreen } from '../screens/agent/home.tsx'
import { MemoryScreen } from '../screens/agent/memory.tsx'
import { ReportsScreen } from '../screens/agent/reports.tsx'
import { RulesScreen } from '../screens/agent/rules.tsx'
import { SimulationScreen } from '../screens/agent/simulation.tsx'
import { SkillsScreen } from '../screens/agent/skills.tsx'
import { WiringScreen } from '../screens/agent/wiring.tsx'
import { ApprovalsScreen } from '../screens/approvals/approvals.tsx'
import { ChatScreen } from '../screens/chat/chat.tsx'
import { FleetScreen } from '../screens/hub/fleet.tsx'
import { LessonsScreen } from '../screens/hub/lessons.tsx'
import { MapScreen } from '../screens/hub/map.tsx'
import { ProposalsScreen } from '../screens/hub/proposals.tsx'
import { SkillUseScreen } from '../screens/hub/skill-use.tsx'
import { TracesScreen } from '../screens/hub/traces.tsx'
import type { ScreenProps } from '../state/route.ts'
import type { Texts } from '../texts/index.ts'

export interface Screen {
  /** The id is also the screen's name in the address, and the key of its title and its icon. */
  readonly id: Exclude<keyof Texts['screens'], 'more'>
  readonly View: FunctionComponent<ScreenProps>
}

const AGENT: readonly [Screen, ...Screen[]] = [
  { id: 'home', View: HomeScreen },
  { id: 'history', View: HistoryScreen },
  { id: 'chat', View: ChatScreen },
  { id: 'approvals', View: ApprovalsScreen },
  { id: 'alerts', View: AlertsScreen },
  { id: 'rules', View: RulesScreen },
  { id: 'skills', View: SkillsScreen },
  { id: 'memory', View: MemoryScreen },
  { id: 'wiring', View: WiringScreen },
  { id: 'reports', View: ReportsScreen },
]

const HUB: readonly [Screen, ...Screen[]] = [
  { id: 'fleet', View: FleetScreen },
  { id: 'map', View: MapScreen },
  { id: 'traces', View: TracesScreen },
  { id: 'approvals', View: ApprovalsScreen },
  { id: 'skill-use', View: SkillUseScreen },
  { id: 'lessons', View: LessonsScreen },
  { id: 'proposals', View: ProposalsScreen },
]

/** Lists the screens. The page opens on the first. */
export function screensOf({ role, simulated }: About): readonly [Screen, ...Screen[]] {
  if (role === 'hub') return HUB
  return simulated ? [...AGENT, { id: 'simulation', View: SimulationScreen }] : AGENT
}
