import type { AgentHost, Running } from '../../host/module.ts'
import { type MqttConfig, mqttSection } from './config.ts'
import { MqttGateway } from './gateway.ts'

export function open(host: AgentHost): Running {
  const { records, control, access, audit, agent, installation } = host
  const { sensors, guard, subscriptions } = control
  const config = (): MqttConfig => host.config(mqttSection) as MqttConfig
  const parts = { ...records, sensors, guard, subscriptions, audit, meter: access.meter, agent, installation }
  let gateway: MqttGateway | undefined
  return {
    start() {
      gateway = new MqttGateway(parts, host.profile(), config())
      gateway.connect()
    },
    configure: profile => gateway?.configure(profile, config()),
    stop: ({ removed }) => (removed ? gateway?.withdraw() : gateway?.close()),
  }
}
