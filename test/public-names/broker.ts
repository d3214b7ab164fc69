import { once } from 'node:events'
import { createServer } from 'node:net'
import { generate, parser } from 'mqtt-packet'

const MQTT_5 = { protocolVersion: 5 }

/** A broker on loopback that passes on only what a test gives to `send`. It keeps each topic's last message, the will and the filters. */
export async function startBroker(t) {
  const broker = { url: '', will: undefined, published: new Map(), subscribed: new Set<string>() }
  const server = createServer(socket => {
    const send = packet => socket.write(generate(packet, MQTT_5))
    broker.send = (topic, payload) => send({ cmd: 'publish', topic, payload })
    const packets = parser(MQTT_5).on('packet', packet => {
      const { cmd, messageId } = packet
      if (cmd === 'connect') {
        broker.will = packet.will
        send({ cmd: 'connack', reasonCode: 0 })
      } else if (cmd === 'subscribe') {
        for (const { topic } of packet.subscriptions) broker.subscribed.add(topic)
        send({ cmd: 'suback', messageId, granted: packet.subscriptions.map(({ qos }) => qos) })
      } else if (cmd === 'publish') {
        broker.published.set(packet.topic, packet)
        if (packet.qos > 0) send({ cmd: 'puback', messageId })
      } else if (cmd === 'pingreq') {
        send({ cmd: 'pingresp' })
      }
    })
    socket.on('data', bytes => packets.parse(bytes)).on('error', () => {})
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => void server.close())
  broker.url = `mqtt://127.0.0.1:${server.address().port}`
  return broker
}
