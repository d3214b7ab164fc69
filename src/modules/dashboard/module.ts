import { agentPart, hubPart, type Module } from '../../host/module.ts'
import { configIn } from '../../base/profile/section.ts'
import { dashboardSection } from './config.ts'
import { sessionsSchema } from './schema.ts'
import './texts.ts'

const pages = { name: 'dashboard', reachesOutside: true, schemas: [sessionsSchema] }
const onAgent = agentPart({ ...pages, open: async host => (await import('./on-agent.ts')).open(host) })
const onHub = hubPart({ ...pages, open: async host => (await import('./on-hub.ts')).open(host) })

const https = hubPart({
  name: 'https',
  reachesOutside: true,
  settings: profile => configIn(profile, dashboardSection).tls,
  open: async host => (await import('./https-part.ts')).open(host),
})

/** The pages, and the routes and sessions that only they need. */
export const dashboard: Module = {
  section: dashboardSection,
  agent: [onAgent, https],
  hub: [onHub, https],
}
