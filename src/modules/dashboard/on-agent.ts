import type { AgentHost, Running } from '../../host/module.ts'
import { controlAbout } from '../../control/entities/about.ts'
import type { Entities } from '../../control/entities/entities.ts'
import type { AgentAbout, ChannelAbout, OutputAbout } from './views.ts'
import { type LoadedPackages, packagesOnAgent, viewOf } from '../skill-packages/api.ts'
import { type Facts, memoryOnAgent } from '../memory/api.ts'
import { periodQuery, spanOf } from '../../server/routes/history.ts'
import { type Route, route } from '../../server/route.ts'
import type { Watches } from './changes.ts'
import { openDashboard, type RoleAbout } from './dashboard.ts'
import { runsBetween } from './runs.ts'
import { wiringOf } from './wiring.ts'

const FACTS_WATCHED = 200

export async function open(host: AgentHost): Promise<Running> {
  const { installed: skills } = await host.need(packagesOnAgent)
  const { facts } = await host.need(memoryOnAgent)
  const about = (): RoleAbout => ({
    role: 'agent',
    simulated: host.installation().simulated,
    hasModel: host.model() !== undefined,
    builtInSkills: builtInSkillsOf(host, skills),
    ...devicesAbout(host.control.entities),
  })
  return openDashboard(host, watchesOf(host, skills, facts), about, routesOf(host))
}

function routesOf({ installation, loaded, control: { actionLog }, records: { clock } }: AgentHost): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/wiring',
      summary: 'Which pins of the 40-pin header each device uses, and for what',
      access: 'see_dashboard',
      handle: ({ language }) => wiringOf(installation().profile, loaded().drivers, language),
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

function builtInSkillsOf({ agent }: AgentHost, skills: LoadedPackages): AgentAbout['builtInSkills'] {
  const { capabilities } = agent.manifest('http://agent')
  return capabilities.filter(
    ({ name, triggers }) => triggers.length > 0 && !skills.entries.some(it => it.name === name),
  )
}

function watchesOf({ control }: AgentHost, skills: LoadedPackages, facts: Facts): Watches {
  const { entities, actionLog, rules, simulation } = control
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
