import t from 'tap'
import { acquainted, eventually, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { behindProxy, manifestOf, MAY_SWITCH, startFakePeer } from './doubles.ts'

const UNKNOWN = { status: 'timeout', result: { data: { code: 'OUTCOME_UNKNOWN' } } }
const IN_GROUP = { ...MAY_SWITCH, mesh: { group: 'pumps' } }

async function overBadLine(t, settings = MAY_SWITCH, others = []) {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: settings })
  const line = await behindProxy(t, north)
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [line, ...others] })
  await eventually('the peers', () => [north, ...others].every(node => gateway.sees(node)))
  return { north, line, gateway }
}

t.test('a command whose reply is lost is sent again, and runs once', async t => {
  const { north, line, gateway } = await overBadLine(t)
  line.losses = 1
  t.match(await gateway.ask('turn on the pump', { requestId: 'first' }), {
    status: 'ok',
    result: { actions: [{ output: 'pump', outcome: 'done' }] },
  })
  t.equal(line.losses, 0)
  t.equal(north.actions.length, 1)

  await north.ask('turn off the pump')
  await gateway.restart()
  t.match(await gateway.ask('turn on the pump', { requestId: 'first' }), { status: 'ok' })
  t.notOk(await north.isOn('pump'), "nor does the caller's own retry act")
})

t.test('a command whose outcome is unknown goes to nobody else, and a question does', async t => {
  const south = await startAgent(t, 'south', GREENHOUSE, { with: IN_GROUP })
  const { north, line, gateway } = await overBadLine(t, IN_GROUP, [south])
  line.losses = Infinity
  t.match(await gateway.ask('turn on the pump'), UNKNOWN)
  t.same([north.actions.length, south.actions.length], [1, 0])
  t.match(await gateway.ask('is the pump on?'), { status: 'ok', agent: 'south' })
})

t.test('a command that cannot have arrived goes to another of the group', async t => {
  const south = await startAgent(t, 'south', GREENHOUSE, { with: IN_GROUP })
  const north = await startAgent(t, 'north', GREENHOUSE, { with: IN_GROUP })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [north, south] })
  await acquainted(gateway, north, south)
  await north.stop()
  t.match(await gateway.ask('turn on the pump'), { status: 'ok', agent: 'south' })
  t.equal(south.actions.length, 1)
  await eventually('it to be marked offline', () => !gateway.peer(north).online, 5000)
})

t.test('a retry does not go to a copy of the card that has just appeared', async t => {
  const shed = await startFakePeer(t, 'shed')
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [shed] })
  await eventually('the peer', () => gateway.peer(shed)?.online)
  const sent = []
  const { card, manifest } = gateway.peer(shed).links[0]
  const copy = { transport: 'nats', url: 'nats://copy', sources: new Set(), online: true, load: 0, manifest }
  const send = envelope => sent.push(envelope)
  gateway.mesh.table.update({ ...copy, card: { ...card, instance: 'another' }, send })
  shed.reply = (_, response) => void response.destroy()
  t.match(await gateway.ask('turn on the pump'), UNKNOWN)
  t.same([shed.envelopes.length, sent], [3, []])
  t.equal(new Set(shed.envelopes.map(({ requestId }) => requestId)).size, 1)
})

t.test('a peer that keeps failing is left alone for a while', async t => {
  const shed = await startFakePeer(t, 'shed', { reply: (_, response) => void response.destroy() })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [shed] })
  await eventually('the peer', () => gateway.peer(shed)?.online)
  await Promise.all([1, 2, 3].map(() => gateway.ask('is the pump on?')))
  const sent = shed.envelopes.length
  t.match(await gateway.ask('is the pump on?'), {
    status: 'error',
    result: { data: { code: 'UNREACHABLE' } },
  })
  t.equal(shed.envelopes.length, sent)
  const { reasons } = (await gateway.api('POST', '/api/mesh/explain', { message: 'is the pump on?' })).body
  t.match(reasons, [{ why: /failed to answer/ }])
})

t.test('one deadline covers every hop, and an unknown outcome comes back as one', async t => {
  const manifest = () => manifestOf('shed')
  const shed = await startFakePeer(t, 'shed', { manifest, reply: () => undefined })
  const middle = await startAgent(t, 'middle', GATEWAY, { peers: [shed], with: MAY_SWITCH })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [middle] })
  await acquainted(gateway, middle)
  await eventually('the peer', () => middle.peer(shed)?.online)
  t.match(await gateway.ask('turn on the pump', { timeoutMs: 1500 }), UNKNOWN)
  t.match(shed.envelopes, { length: 1, 0: { origin: { caller: 'owner', via: ['gateway', 'middle'] } } })
  t.ok(shed.envelopes[0].timeoutMs <= 1300)
})
