import { isDeepStrictEqual } from 'node:util'
import type { MqttConfig } from '../../gateways/mqtt/config.ts'
import type { MqttGateway } from '../../gateways/mqtt/gateway.ts'
import { messageOf } from '../../runtime/errors.ts'
import type { AgentHost, Feature } from '../feature.ts'

/** The library loads only once the agent is online and its profile names a broker. */
export function mqtt(host: AgentHost): Feature {
  const { records, machinery, mesh, audit } = host
  let running: { gateway: MqttGateway; config: MqttConfig } | undefined
  let online = false
  let turn: Promise<unknown> = Promise.resolve()

  async function open(): Promise<void> {
    if (!online || running || !host.profile().mqtt) return
    const { MqttGateway } = await import('../../gateways/mqtt/gateway.ts')
    const profile = host.profile()
    if (!online || !profile.mqtt) return
    const { sensors, guard, subscriptions } = machinery
    const parts = { ...records, sensors, guard, subscriptions, audit, meter: mesh.meter, agent: host.agent() }
    running = { gateway: new MqttGateway(parts, profile, profile.mqtt), config: profile.mqtt }
    running.gateway.connect()
  }

  function openAfter(closing?: Promise<void>): void {
    turn = Promise.all([turn, closing])
      .then(open)
      .catch((error: unknown) => records.log.error('MQTT could not be started', { error: messageOf(error) }))
  }

  return {
    start() {
      online = true
      openAfter()
    },
    configure(profile) {
      const config = profile.mqtt
      if (config && running && sameConnection(config, running.config))
        return running.gateway.configure(profile, config)
      openAfter(config ? running?.gateway.close() : running?.gateway.withdraw())
      running = undefined
    },
    stop() {
      online = false
      return running?.gateway.close()
    },
  }
}

function sameConnection(a: MqttConfig, b: MqttConfig): boolean {
  return isDeepStrictEqual({ ...a, outputs: [] }, { ...b, outputs: [] })
}
