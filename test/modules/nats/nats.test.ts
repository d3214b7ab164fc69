/** The protocol against a server that misbehaves, on simulated time. test/interop has the real server. */
import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { copyFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import t from 'tap'
import { Credentials } from '../../../src/access/identity/credentials.ts'
import { Frames } from '../../../src/modules/nats/frames.ts'
import { silentLog } from '../../../src/base/log.ts'
import { eventually, GATEWAY, GREENHOUSE, MESH_KEY, meshOf, startAgent } from '../../support/mesh.ts'
import { Rig, startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'
import { switchedOn } from '../mesh/transports/conformance.ts'
import { messageIn, Switchboard } from '../mesh/transports/switchboard.ts'

const GRANT = 'access: { peers: { all: { outputs: [all] } } }'
const isA = type => packet => messageIn(packet).type === type

/** Each agent has a clock of its own, and the clocks disagree by decades. */
function network(t) {
  const board = new Switchboard()
  const rigs = []
  const advance = ms => Promise.all(rigs.map(rig => rig.advance(ms)))
  async function add(id, profile, { more = '', key = MESH_KEY, on = board } = {}) {
    const text = `${profile.replace('agent: {', `agent: { id: ${id},`)}\n${GRANT}\n${more}`
    const start = Date.UTC(1971 + 20 * rigs.length, 0)
    const rig = await startRig(t, text, { start, env: { HERCULES_MESH_KEY: key } })
    rigs.push(rig)
    const pullPlug = await on.plugIn(t, rig.runtime)
    await advance(0)
    const [{ access }, mesh] = [rig.runtime, meshOf(rig.runtime)]
    const peers = () =>
      mesh.table.list().map(peer => `${peer.id} ${peer.standing} ${peer.online ? 'on' : 'off'}`)
    return Object.assign(rig, { access, mesh, pullPlug, peers })
  }
  async function finish(work) {
    let done = false
    void work.then(() => (done = true))
    for (await advance(0); !done;) await advance(50)
    return work
  }
  return { board, add, advance, finish }
}

async function pair(t) {
  const net = network(t)
  return { ...net, north: await net.add('north', GREENHOUSE), gate: await net.add('gate', GATEWAY) }
}

await t.test(
  'a newcomer is known at once, a silent one is offline within 45 s, and it can return',
  async t => {
    const { north, gate, board, advance } = await pair(t)
    t.strictSame([north.peers(), gate.peers()], [['gate member on'], ['north member on']])
    board.holds = () => true
    await advance('45s')
    t.strictSame(gate.peers(), ['north member off'])
    await advance('5m')
    board.holds = () => false
    await advance('21s')
    t.strictSame(gate.peers(), ['north member on'])
  },
)

await t.test('a recording neither revives a dead agent nor pins its id', async t => {
  const { north, gate, board, add, advance } = await pair(t)
  await gate.ask('is the pump on?')
  const recording = [...board.recorded]
  north.pullPlug()
  const elsewhere = new Switchboard()
  const newcomer = await add('newcomer', GATEWAY, { on: elsewhere })
  const announcement = recording.find(
    packet => isA('announcement')(packet) && messageIn(packet).manifest?.agentId === 'north',
  )
  for (let second = 0; second < 45; second += 5) {
    for (const each of [board, elsewhere]) {
      for (const packet of recording) each.deliver(packet)
      await advance(0)
      for (const { reply } of each.ofType('hello'))
        if (reply) each.deliver({ ...announcement, subject: reply })
    }
    await advance('5s')
  }
  t.strictSame(gate.peers(), ['north member off'])
  t.strictSame([newcomer.peers(), newcomer.access.trust.list()], [[], []])
})

await t.test('the server reads neither the request nor the reply', async t => {
  const { gate, board } = await pair(t)
  t.match((await gate.ask('turn on the pump', { traceId: 'my-trace' })).result.text, /pump/i)
  const packets = [...board.ofType('request'), ...board.ofType('response')]
  t.equal(packets.length, 2)
  for (const packet of packets)
    t.notMatch(
      `${packet.data}${Buffer.from(messageIn(packet).sealed, 'base64').toString()}`,
      /the pump|"pump"|my-trace/i,
    )
})

await t.test(
  'an agent with another key or a copied id is seen, is sent nothing and gets nothing',
  async t => {
    const { north, gate, board, add } = await pair(t)
    await add('north', GREENHOUSE.replace('Greenhouse', 'Copy'))
    const stranger = await add('stranger', GATEWAY, { key: 'another-mesh-key-altogether-7f3a91c2e8' })
    t.strictSame(gate.peers(), ['north member on', 'north impostor on', 'stranger stranger on'])
    t.equal((await stranger.ask('turn on the pump')).status, 'unhandled')
    t.strictSame(board.ofType('request'), [])
    await stranger.mesh.approve('north', north.access.credentials.fingerprint)
    t.match(await stranger.ask('turn on the pump'), {
      status: 'refused',
      result: { data: { code: 'UNAUTHORIZED' } },
    })
    t.equal(switchedOn(north), 0)
  },
)

await t.test('a request works once, unaltered, and only where it was sent', async t => {
  const { north, gate, board, add, advance } = await pair(t)
  board.holds = isA('request')
  const asked = gate.ask('turn on the pump')
  await eventually('the request', () => board.ofType('request').length)
  const [request] = board.ofType('request')
  const south = await add('south', GREENHOUSE)
  const [southSubject] = gate.mesh.table.trusted('south').links.map(link => link.subject)
  board.deliver({ ...request, subject: southSubject })
  board.deliver({
    ...request,
    data: Buffer.from(request.data.toString('latin1').replace('"validMs":2', '"validMs":9'), 'latin1'),
  })
  for (const data of [Buffer.alloc(0), Buffer.alloc(100, '['), Buffer.alloc(600_000)])
    board.deliver({ ...request, data })
  await advance(0)
  t.equal(board.ofType('response').length, 0)
  board.deliver(request)
  t.equal((await asked).status, 'ok')
  board.deliver(request)
  await advance('1s')
  t.equal(board.ofType('response').length, 1)
  t.strictSame([switchedOn(north), switchedOn(south)], [1, 0])
})

await t.test('a request that is held past its deadline is never run', async t => {
  const { north, gate, board, advance, finish } = await pair(t)
  board.holds = isA('request')
  const reply = await finish(gate.ask('turn on the pump', { timeoutMs: 1000 }))
  t.match(reply, { status: 'timeout', result: { data: { code: 'OUTCOME_UNKNOWN' } } })
  t.not(board.ofType('request').length, 0)
  for (const request of board.ofType('request')) board.deliver(request)
  await advance('1s')
  t.equal(switchedOn(north), 0)
})

await t.test('a restart is not taken for a clone, and a real clone is', async t => {
  const { north, gate, board, advance } = await pair(t)
  north.pullPlug()
  await north.restart({ how: 'kill' })
  await board.plugIn(t, north.runtime)
  await advance('1s')
  t.match(await gate.ask('turn on the pump'), { status: 'ok' })

  const folder = scratchFolder()
  copyFileSync(join(north.folder, 'identity.json'), join(folder, 'identity.json'))
  const clone = await startRig(t, 'agent: { id: north }', { folder, env: { HERCULES_MESH_KEY: MESH_KEY } })
  await board.plugIn(t, clone.runtime)
  await advance('2s')
  t.ok(gate.mesh.table.trusted('north').cloned)
})

await t.test('invented identities fill neither the table nor the place of a trusted peer', async t => {
  const { gate, board, advance } = await pair(t)
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' })
  const to = { subject: 'hercules.presence' }
  for (let n = 0; n < 320; n++) {
    const invented = new Credentials({ id: `x${n}`, role: 'agent', privateKey: pem, log: silentLog })
    board.deliver({ ...to, data: new Frames(invented).write({ type: 'hello' }, to) })
  }
  await advance(0)
  board.recorded.length = 0
  await gate.advance('1s')
  t.equal(board.ofType('hello').length, 299)
  t.strictSame(gate.peers(), ['north member on'])
})

await t.test('a rotated mesh key takes effect at once', async t => {
  const { north, gate, advance } = await pair(t)
  north.access.credentials.useMeshKey('a-newly-made-mesh-key-5d20b7e4c19f86')
  await advance(0)
  t.notOk(gate.mesh.table.trusted('north'))
  gate.access.credentials.useMeshKey('a-newly-made-mesh-key-5d20b7e4c19f86')
  await advance(0)
  t.equal((await gate.ask('is the pump on?')).status, 'ok')
})

await t.test('a group', async t => {
  const { board, add, advance, finish } = network(t)
  const more = 'mesh: { group: pumps }'
  const [a, b] = [await add('a', GREENHOUSE, { more }), await add('b', GREENHOUSE, { more })]
  const gate = await add('gate', GATEWAY)
  const answerers = async () => {
    const agents = new Set()
    for (let n = 0; n < 6; n++) agents.add((await finish(gate.ask('is the pump on?'))).agent)
    return [...agents].toSorted((x, y) => x.localeCompare(y))
  }
  t.strictSame(await answerers(), ['a', 'b'], 'shares questions')

  const { body } = await gate.api('POST', '/api/mesh/fan-out', { message: 'is the pump on?' })
  t.equal(body.answers.length, 2)
  const [first, second] = board.ofType('request').slice(-2)
  t.not(first.subject, second.subject, 'gives a fan-out an answer from each member')

  await add('intruder', GREENHOUSE, { more, key: 'another-mesh-key-altogether-7f3a91c2e8' })
  t.strictSame(await answerers(), ['a', 'b'], 'is not stalled by a stranger in its queue')

  board.holds = packet => {
    if (isA('request')(packet)) board.bounce(packet)
    return isA('response')(packet)
  }
  const reply = await finish(gate.ask('turn on the pump', { timeoutMs: 10_000 }))
  t.match(reply.result.data, { code: 'OUTCOME_UNKNOWN' })
  t.equal(switchedOn(a, b), 1, 'runs a command once, though the server says that nobody got it')

  board.holds = () => false
  const [gone, left] = a.isOn('pump') ? [a, b] : [b, a]
  gone.pullPlug()
  await advance(0)
  t.equal((await finish(gate.ask('turn on the fan'))).agent, left.access.credentials.id, 'outlives a member')
})

await t.test('the agent starts, answers and stops while its server says nothing', async t => {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.teardown(() => server.close())
  const accepted = once(server, 'connection')
  const nats = { servers: [`nats://127.0.0.1:${server.address().port}`] }
  const north = await startAgent(t, 'north', GREENHOUSE, { with: { mesh: { nats } } })
  const [socket] = await accepted
  t.equal((await north.ask('turn on the pump')).status, 'ok')
  await Promise.all([north.stop(), once(socket.resume(), 'close')])
})

await t.test('mistakes in the profile name the fix, and never a password', async t => {
  const cases = [
    ['nats: { servers: ["nats://me:hunter2@127.0.0.1"] }', /Credentials go in token/],
    ['nats: { servers: [] }', /at least one server/],
    ['nats: { servers: ["nats://127.0.0.1"], password: hunter2 }', /both user and password/],
    ['prefer: grpc', /Add mesh\.grpc/],
  ]
  for (const [mesh, fix] of cases) {
    const { message } = await new Rig(`mesh: { ${mesh} }`).start().catch(error => error)
    t.match(message, fix)
    t.notMatch(message, /hunter2/)
  }
})
