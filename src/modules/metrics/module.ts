import { agentPart, hubPart, type Module } from '../../host/module.ts'

const part = { name: 'metrics', reachesOutside: true }
const onAgent = agentPart({ ...part, open: async host => (await import('./open.ts')).onAgent(host) })
const onHub = hubPart({ ...part, open: async host => (await import('./open.ts')).onHub(host) })

/** Serves figures to Prometheus. */
export const metrics: Module = {
  agent: [onAgent],
  hub: [onHub],
}
