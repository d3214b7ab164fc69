import type { Agent } from '../../assistant/agent.ts'
import { controlAbout } from '../../control/entities/about.ts'
import type { Entities } from '../../control/entities/entities.ts'
import type { DriverShape } from '../../base/profile/driver-shape.ts'
import type { AgentAbout, ChannelAbout, OutputAbout } from './views.ts'
import type { Rules } from '../../control/rules/engine.ts'
import { type LoadedPackages, viewOf } from '../skill-packages/api.ts'
import type { Installation } from '../../control/entities/installation.ts'
import type { ActionLog } from '../../control/outputs/action-log.ts'
import type { Facts } from '../memory/api.ts'
import type { Simulation } from '../../hardware/simulation/simulation.ts'
import { periodQuery, spanOf } from '../../server/routes/history.ts'
import { type Route, route } from '../../server/route.ts'
import type { Watches } from './changes.ts'
import { type DashboardParts, openDashboard } from './dashboard.ts'
import { runsBetween } from './runs.ts'
import { wiringOf } from './wiring.ts'

const FACTS_WATCHED = 200

export interface AgentDashboardParts extends DashboardParts {
  readonly agent: Agent
  readonly installation: () => Installation
  readonly actionLog: ActionLog
  readonly facts: Facts
  readonly entities: Entities
  readonly rules: Rules
  readonly skills: LoadedPackages
  readonly simulation: Simulation | undefined
  readonly drivers: () => ReadonlyMap<string, DriverShape>
  readonly hasModel: () => boolean
}

export function openAgentDashboard(parts: AgentDashboardParts): Route[] {
  const { installation, actionLog, clock, entities, drivers, hasModel } = parts
  return [
    ...openDashboard(parts, watchesOf(parts), () => ({
      role: 'agent',
      simulated: installation().simulated,
      hasModel: hasModel(),
      builtInSkills: builtInSkillsOf(parts),
      ...devicesAbout(entities),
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

function devicesAbout(entities: Entities): Pick<AgentAbout, 'channels' | 'outputs' | 'controls'> {
  const controls = entities.listed('controls').map(controlAbout)
  return {
    channels: entities.listed('channels').map(it => it.about?.() as ChannelAbout),
    outputs: entities.listed('outputs').map(it => it.about?.() as OutputAbout),
    controls: controls.length > 0 ? controls : undefined,
  }
}

function builtInSkillsOf({ agent, skills }: AgentDashboardParts): AgentAbout['builtInSkills'] {
  const { capabilities } = agent.manifest('http://agent')
  return capabilities.filter(
    ({ name, triggers }) => triggers.length > 0 && !skills.entries.some(it => it.name === name),
  )
}

function watchesOf({ entities, actionLog, rules, skills, facts, simulation }: AgentDashboardParts): Watches {
  return {
    about: {
      events: [entities.replacements],
      state: () => entities.all.map(({ id }) => simulation?.overrideOf(id)),
    },
    devices: { events: [entities.changes] },
    actions: { events: [actionLog.events] },
    rules: { state: () => rules.list() },
    skills: { state: () => skills.entries.map(entry => viewOf(entry, 'en')) },
    facts: { state: () => facts.recall('', FACTS_WATCHED) },
  }
}
