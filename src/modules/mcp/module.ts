import { declareTools } from '../../assistant/toolsets/toolset.ts'
import { agentPart, hubPart, type Module } from '../../host/module.ts'

const onAgent = agentPart({
  name: 'mcp',
  reachesOutside: true,
  open: async host => (await import('./open.ts')).onAgent(host),
})

const onHub = hubPart({
  name: 'mcp',
  reachesOutside: true,
  open: async host => (await import('./open.ts')).onHub(host),
})

/** Offers the tools to outside models over the Model Context Protocol. */
export const mcp: Module = {
  tools: declareTools({ names: [], reserved: ['ask'] }),
  agent: [onAgent],
  hub: [onHub],
}
