import { isDeepStrictEqual } from 'node:util'
import type { MqttConfig } from './config.ts'
import type { MqttGateway } from './gateway.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { AgentHost, Feature } from '../../host/feature.ts'

/** The library loads only once the agent is online and its profile names a broker. */
export function mqtt(host: AgentHost): Feature {
  const { records, control, mesh, audit } = host
  let running: { gateway: MqttGateway; config: MqttConfig } | undefined
  let online = false
  const queue = new SerialQueue()

  async function open(): Promise<void> {
    if (!online || running || !host.profile().mqtt) return
    const { MqttGateway } = await import('./gateway.ts')
    const profile = host.profile()
    if (!online || !profile.mqtt) return
    const { sensors, guard, subscriptions } = control
    const parts = { ...records, sensors, guard, subscriptions, audit, meter: mesh.meter, agent: host.agent() }
    running = { gateway: new MqttGateway(parts, profile, profile.mqtt), config: profile.mqtt }
    running.gateway.connect()
  }

  function openAfter(closing?: Promise<void>): Promise<void> {
    return queue.run(() => Promise.resolve(closing).then(open))
  }

  return {
    start() {
      online = true
      return openAfter()
    },
    configure(profile) {
      const config = profile.mqtt
      if (config && running && sameConnection(config, running.config))
        return running.gateway.configure(profile, config)
      const closing = config ? running?.gateway.close() : running?.gateway.withdraw()
      running = undefined
      return openAfter(closing)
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
