import type { AgentHost, Running } from '../../host/module.ts'
import { type MqttConfig, mqttSection } from './config.ts'
import { MqttGateway } from './gateway.ts'

export function open(host: AgentHost): Running {
  const { records, control, access, audit, agent, installation } = host
  const { entities, subscriptions } = control
  const config = (): MqttConfig => host.config(mqttSection) as MqttConfig
  const parts = { ...records, entities, subscriptions, audit, meter: access.meter, agent, installation }
  let gateway: MqttGateway | undefined
  return {
    start() {
      gateway = new MqttGateway(parts, config())
      gateway.connect()
    },
    configure: () => gateway?.configure(config()),
    stop: ({ removed }) => (removed ? gateway?.withdraw() : gateway?.close()),
  }
}
