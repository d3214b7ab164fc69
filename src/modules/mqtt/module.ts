import { agentPart, type Module } from '../../host/module.ts'
import { configIn } from '../../base/profile/section.ts'
import { mqttSection } from './config.ts'
import { mqttSchema } from './schema.ts'
import './texts.ts'

const gateway = agentPart({
  name: 'mqtt',
  reachesOutside: true,
  schemas: [mqttSchema],
  settings(profile) {
    const config = configIn(profile, mqttSection)
    // `outputs` is left out of the comparison, since changing it needs no new connection.
    return config && { ...config, outputs: [] }
  },
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Publishes to a broker, for Home Assistant, and takes readings and commands from it. */
export const mqtt: Module = {
  section: mqttSection,
  agent: [gateway],
}
