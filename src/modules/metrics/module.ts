import { agentPart, hubPart, type Module } from '../../host/module.ts'

const onAgent = agentPart({
  name: 'metrics',
  reachesOutside: true,
  open: async host => (await import('./open.ts')).onAgent(host),
})

const onHub = hubPart({
  name: 'metrics',
  reachesOutside: true,
  open: async host => (await import('./open.ts')).onHub(host),
})

/** Serves figures to Prometheus. */
export const metrics: Module = {
  agent: [onAgent],
  hub: [onHub],
}
