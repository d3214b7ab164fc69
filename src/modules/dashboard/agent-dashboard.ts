import type { Agent } from '../../assistant/agent.ts'
import type { Sensors } from '../../control/sensors/sensors.ts'
import type { DriverShape } from '../../base/profile/driver-shape.ts'
import type { AgentAbout } from './views.ts'
import type { Rules } from '../../control/rules/engine.ts'
import type { Catalogue } from '../skill-packages/catalogue.ts'
import { viewOf } from '../skill-packages/views.ts'
import { channelsOf } from '../../assistant/tools/choices.ts'
import type { Installation } from '../../assistant/tools/views.ts'
import type { ActionLog } from '../../control/outputs/action-log.ts'
import type { Facts } from '../memory/api.ts'
import type { Simulation } from '../../hardware/simulation/simulation.ts'
import { periodQuery, spanOf } from '../../server/routes/history.ts'
import { type Route, route } from '../../server/route.ts'
import type { Watches } from './changes.ts'
import { type DashboardParts, openDashboard } from './dashboard.ts'
import { channelsAbout, outputsAbout } from './devices.ts'
import { runsBetween } from './runs.ts'
import { wiringOf } from './wiring.ts'

const FACTS_WATCHED = 200

export interface AgentDashboardParts extends DashboardParts {
  readonly agent: Agent
  readonly installation: () => Installation
  readonly actionLog: ActionLog
  readonly facts: Facts
  readonly sensors: Sensors
  readonly rules: Rules
  readonly skills: Catalogue
  readonly simulation: Simulation | undefined
  readonly drivers: () => ReadonlyMap<string, DriverShape>
  readonly hasModel: () => boolean
}

export function openAgentDashboard(parts: AgentDashboardParts): Route[] {
  const { installation, actionLog, clock, simulation, drivers, hasModel } = parts
  return [
    ...openDashboard(parts, watchesOf(parts), () => ({
      role: 'agent',
      simulated: installation().simulated,
      hasModel: hasModel(),
      builtInSkills: builtInSkillsOf(parts),
      channels: channelsAbout(installation().profile, simulation),
      outputs: outputsAbout(installation().profile),
    })),
    route({
      method: 'GET',
      path: '/api/wiring',
      summary: 'Which pins of the 40-pin header each device uses, and for what',
      access: 'see_dashboard',
      handle: () => wiringOf(installation().profile, drivers()),
    }),
    route({
      method: 'GET',
      path: '/api/runs',
      summary: 'When outputs were away from safe; with no period, those that are now, and who holds them',
      access: 'read_logs',
      query: periodQuery,
      handle: async ({ query }) => {
        await actionLog.settled()
        const { from, to } = spanOf(query, 0, clock)
        return runsBetween({ ...installation(), actionLog }, from, to)
      },
    }),
  ]
}

function builtInSkillsOf({ agent, skills }: AgentDashboardParts): AgentAbout['builtInSkills'] {
  const { capabilities } = agent.manifest('http://agent')
  return capabilities.filter(
    ({ name, triggers }) => triggers.length > 0 && !skills.entries.some(it => it.name === name),
  )
}

function watchesOf({
  installation,
  sensors,
  actionLog,
  rules,
  skills,
  facts,
  simulation,
}: AgentDashboardParts): Watches {
  const { commands } = installation()
  return {
    about: {
      state: () => {
        const { profile } = installation()
        return [profile, channelsOf(profile).map(({ id }) => simulation?.overrideOf(id))]
      },
    },
    devices: {
      events: [sensors.events, actionLog.events, commands.changes],
    },
    actions: { events: [actionLog.events] },
    rules: { state: () => rules.list() },
    skills: { state: () => skills.entries.map(viewOf) },
    facts: { state: () => facts.recall('', FACTS_WATCHED) },
  }
}
