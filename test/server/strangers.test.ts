import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import t from 'tap'
import { STRANGERS } from '../../src/access/connections.ts'
import { eventually, GREENHOUSE, startAgent, startHub } from '../support/mesh.ts'
import { GET_PAGE, openConnection, unfinishedCalls, unfinishedPost } from '../support/strangers.ts'

const SIGN_IN = '/api/sessions'
const stillOpen = sockets => sockets.filter(socket => !socket.destroyed).length
const portOf = (node, message) => node.logged.find(line => line.message === message).port

/** Resolves to the status of the owner's request on a connection that is open already. */
async function askOn(socket, { ownerKey }) {
  socket.write(`GET /api/keys HTTP/1.1\r\nhost: localhost\r\nx-api-key: ${ownerKey}\r\n\r\n`)
  const [answer] = await Promise.race([once(socket, 'data'), once(socket, 'close')])
  return Number(String(answer).split(' ')[1])
}

async function hold(t, port, count, options, sent = unfinishedPost(SIGN_IN, 2000)) {
  const sockets = []
  while (sockets.length < count) sockets.push(await openConnection(t, port, options))
  for (const socket of sockets) socket.resume().write(sent)
  return sockets
}

for (const [role, start] of [
  ['an agent', (t, options?) => startAgent(t, 'north', GREENHOUSE, options)],
  ['a hub', (t, options?) => startHub(t, 'hub', 'hub', options)],
] as const) {
  t.test(`${role} closes a connection that asks without waiting for answers`, async t => {
    const node = await start(t)
    const offer = GET_PAGE.replace('\r\n\r\n', '\r\nconnection: upgrade\r\nupgrade: h2c\r\n\r\n')
    const upgrades = role === 'a hub' ? [[GET_PAGE + offer], [offer]] : []
    for (const [sent, tls] of [[GET_PAGE], [GET_PAGE, true], ...upgrades]) {
      const socket = await openConnection(t, node.port, { tls })
      let received = 0
      socket.on('data', ({ length }) => (received += length)).write(sent.repeat(3000))
      await eventually('the connection to be closed', () => socket.destroyed)
      t.ok(received < 1_000_000, `${received} bytes were sent`)
    }
    t.equal((await node.api('GET', '/api/keys')).status, 200)
  })

  t.test(`${role} lets strangers push out only each other`, async t => {
    const node = await start(t)
    const owner = await openConnection(t, node.port)
    t.equal(await askOn(owner, node), 200)
    const visitor = await openConnection(t, node.port, { from: '127.0.0.9' })

    const crowd = await hold(t, node.port, 2 * STRANGERS.each, {})
    await eventually('the limit of one address', () => stillOpen(crowd) === STRANGERS.each)
    for (const from of ['127.0.0.2', '127.0.0.3', '127.0.0.4'])
      crowd.push(...(await hold(t, node.port, STRANGERS.each, { from })))
    await eventually('the limit of all', () => stillOpen([...crowd, visitor]) === STRANGERS.all)

    t.strictSame([await askOn(owner, node), await askOn(visitor, node)], [200, 200])
    t.equal((await node.api('GET', '/api/keys')).status, 200, "a new connection from the crowd's address")
  })

  t.test(`${role} never holds back the key that it made for its owner`, async t => {
    const node = await start(t, { env: { HERCULES_API_KEY: randomBytes(24).toString('hex') } })
    for (let n = 0; n < 11; n++) await node.api('GET', '/api/keys', undefined, `wrong-${n}`)
    t.equal((await node.api('GET', '/api/keys', undefined, 'wrong')).status, 429)
    t.equal((await node.api('POST', SIGN_IN, { key: node.ownerKey }, null)).status, 200)
  })
}

t.test("a stranger's body is small, and none is read for a route that is not there", async t => {
  const node = await startAgent(t, 'north', GREENHOUSE)
  t.match(await node.api('POST', SIGN_IN, { key: 'x'.repeat(3000) }, null), {
    status: 413,
    body: { error: { message: /over 2048 bytes/ } },
  })
  const socket = await openConnection(t, node.port)
  socket.write(unfinishedPost('/nowhere', 60_000))
  t.match(String((await once(socket, 'data'))[0]), /^HTTP\/1.1 404/)
})

t.test('a caller with a key may send requests ahead', async t => {
  const node = await startAgent(t, 'north', GREENHOUSE)
  const socket = await openConnection(t, node.port)
  const head = `GET /api/keys HTTP/1.1\r\nhost: localhost\r\nx-api-key: ${node.ownerKey}\r\n`
  socket.write(`${`${head}\r\n`.repeat(15)}${head}connection: close\r\n\r\n`)
  t.equal((await text(socket)).match(/HTTP\/1.1 200/g).length, 16)
})

t.test("gRPC's connections share the limits, and each refused call counts", async t => {
  const node = await startAgent(t, 'north', GREENHOUSE, { with: { mesh: { grpc: { port: 0 } } } })
  const port = portOf(node, 'Listening for gRPC')
  const plain = await hold(t, node.port, STRANGERS.each - 10, {})
  const overflowing = await unfinishedCalls(t, port, 10, Buffer.alloc(1))
  await eventually('the connection that took an eleventh place to be closed', () => overflowing.destroyed)
  t.equal(stillOpen(plain), STRANGERS.each - 10)
  for (const socket of plain) socket.destroy()

  const callers = []
  while (callers.length < 4) callers.push(await unfinishedCalls(t, port, 40, Buffer.alloc(1)))
  await eventually('all but one to be closed', () => stillOpen(callers) === 1)
})
