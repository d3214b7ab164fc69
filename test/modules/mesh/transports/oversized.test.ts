/** Servers that announce more than any client should hold. */
import { once } from 'node:events'
import { createServer } from 'node:net'
import t from 'tap'
import { messageOf } from '../../../../src/base/errors.ts'
import { eventually, GREENHOUSE, startAgent } from '../../../support/mesh.ts'

const MEGABYTE = Buffer.alloc(1024 * 1024, 'x')

/** Sends `start` to each client that has spoken, and then up to 64 MB. `sent` has what each took before it left. */
async function startServer(t, greeting: string, start: Buffer) {
  const sent = []
  const server = createServer(socket => {
    let megabytes = 0
    const pour = () => socket.write(MEGABYTE, error => error || ++megabytes === 64 || pour())
    socket.on('error', () => {}).on('close', () => sent.push(megabytes))
    socket.once('data', () => socket.write(start, () => setTimeout(pour, 50))).write(greeting)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close())
  return { sent, address: `127.0.0.1:${server.address().port}` }
}

const CONNACK = [0x20, 3, 0, 0, 0]
const PUBLISH_256_MB = [0x30, 0xff, 0xff, 0xff, 0x7f]

for (const [name, greeting, start, settings] of [
  ['an MQTT broker', '', [...CONNACK, ...PUBLISH_256_MB], at => ({ mqtt: { url: `mqtt://${at}` } })],
  [
    'a NATS server',
    'INFO {"version":"2.10.0","proto":1,"max_payload":1048576}\r\n',
    'PONG\r\nMSG hercules.presence 1 268435456\r\n',
    at => ({ mesh: { nats: { servers: [`nats://${at}`] } } }),
  ],
] as const) {
  t.test(`${name} that announces 256 MB is dropped`, async t => {
    const { sent, address } = await startServer(t, greeting, Buffer.from(start))
    const agent = await startAgent(t, 'north', GREENHOUSE, { with: settings(address) })
    const { problem } = await eventually('the warning', () => agent.logged.find(line => line.problem))
    t.match(problem, /sent a message of over \d+ bytes/)
    await eventually('the end of the connection', () => sent.length > 0)
    t.ok(sent[0] < 32, `${sent[0]} MB were sent, the kernel's buffers included`)
    t.equal((await agent.ask('is the pump on?')).status, 'ok')
  })
}

t.test('an error always has words', async t => {
  const attempts = [new Error('connect ETIMEDOUT 192.0.2.1:443'), new Error('connect ENETUNREACH')]
  t.equal(messageOf(new AggregateError(attempts)), 'connect ETIMEDOUT 192.0.2.1:443; connect ENETUNREACH')
  t.equal(messageOf(Object.assign(new Error(), { code: 'ECONNRESET' })), 'ECONNRESET')
})
