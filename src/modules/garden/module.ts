import { declareTools } from '../../assistant/toolsets/toolset.ts'
import { configIn } from '../../base/profile/section.ts'
import { REMOTE } from '../../cli/command.ts'
import { agentPart, hubPart, type Module, type Part } from '../../host/module.ts'
import { gardenSection } from './config.ts'
import type { Proxying } from './request-folder.ts'
import { agentGardenSchema, hubGardenSchema, itemsSchema } from './schema.ts'
import './texts.ts'

export const gardenOnAgent = agentPart({
  name: 'garden',
  reachesOutside: true,
  schemas: [itemsSchema, agentGardenSchema],
  open: async host => (await import('./on-agent.ts')).open(host),
})

export const gardenOnHub = hubPart({
  name: 'garden',
  reachesOutside: true,
  schemas: [itemsSchema, hubGardenSchema],
  open: async host => (await import('./on-hub.ts')).open(host),
})

/** Answers the requests that are dropped as files in the folder that the profile names. */
const requestFolder = (garden: typeof gardenOnAgent | typeof gardenOnHub): Part => ({
  name: 'garden-folder',
  reachesOutside: true,
  settings: profile => configIn(profile, gardenSection).folder,
  open: async host => (await import('./request-folder.ts')).open(host, await host.need<Proxying>(garden)),
})

/** Lessons and skills that agents share through their hub. */
export const garden: Module = {
  tools: declareTools({
    names: ['search_lessons', 'proxy_query', 'publish_lesson', 'accept_import'],
    reserved: ['receive_proposal', 'answer_proxy_query', 'list_capabilities', 'list_proposals'],
  }),
  section: gardenSection,
  agent: [gardenOnAgent, requestFolder(gardenOnAgent)],
  hub: [gardenOnHub, requestFolder(gardenOnHub)],
  commands: {
    garden: {
      usage: `[METHOD [ARGUMENT]... [--NAME VALUE]...] [--hub] ${REMOTE}`,
      summary: 'Publish, search and import lessons, and ask other agents; with no METHOD, list the methods',
      load: () => import('./command.ts'),
    },
  },
}
