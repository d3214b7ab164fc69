import { REMOTE } from '../../cli/command.ts'
import { hubPart, type Module } from '../../host/module.ts'
import { fleetSchema, registrySchema } from './schema.ts'
import './texts.ts'

export const fleetOnHub = hubPart({
  name: 'fleet',
  reachesOutside: true,
  schemas: [registrySchema, fleetSchema],
  open: async host => (await import('./on-hub.ts')).open(host),
})

/** Keeps the fleet's records, and notices an agent that falls silent. */
export const hub: Module = {
  hub: [fleetOnHub],
  commands: {
    fleet: {
      usage: REMOTE,
      summary: "List a hub's agents, with their last contact, queues, losses and alerts",
      load: () => import('./command.ts'),
    },
  },
}
