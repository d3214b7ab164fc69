import { X509Certificate } from 'node:crypto'
import { cpSync } from 'node:fs'
import t from 'tap'
import { goOnline } from '../../src/host/online.ts'
import { Teardown } from '../../src/host/teardown.ts'
import { ownersText } from '../../src/base/texts.ts'
import { readCard } from '../../src/access/identity/card.ts'
import { selfSigned } from '../../src/access/identity/certificate.ts'
import {
  acquainted,
  envelopeOf,
  eventually,
  FRIDGE,
  GATEWAY,
  GREENHOUSE,
  MESH_KEY,
  meshOf,
  startAgent,
} from '../support/mesh.ts'
import { Rig, startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'
import {
  callAs,
  credentialsOf,
  MAY_SWITCH,
  offersAt,
  OTHER_KEY,
  startFakePeer,
} from '../modules/mesh/doubles.ts'

const alertsOf = node => node.runtime.records.notices.active().map(({ key }) => key)

for (const [how, meshKey] of [
  ['with the mesh key', MESH_KEY],
  ['without the mesh key', OTHER_KEY],
]) {
  t.test(`a copied id ${how} gets nothing and is sent nothing, even while its owner is off`, async t => {
    const north = await startAgent(t, 'north', GREENHOUSE, { with: MAY_SWITCH })
    const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [north] })
    await acquainted(gateway, north)
    await north.stop()
    const copy = await startFakePeer(t, 'north', { meshKey, port: north.port })

    t.match(await gateway.ask('turn on the pump'), {
      status: 'error',
      result: { data: { code: 'UNREACHABLE' } },
    })
    await eventually('the copy to be seen', () => gateway.peer(copy)?.standing === 'impostor')
    t.match(await gateway.ask('turn on the pump'), { status: 'error' })
    t.notMatch(copy.heard, /POST|pump/)
    await t.rejects(callAs(copy.credentials, gateway, 'POST', '/api/mesh/intent', envelopeOf('status')), {
      code: 'UNAUTHORIZED',
    })
    t.match(await offersAt(gateway), [{ summary: /north.*CAUTION/ }])
  })
}

t.test("a member's proof is no use on another key pair, id or role", async t => {
  const member = credentialsOf('north')
  const { proof } = readCard(member.certificate)
  const cardOf = (privateKey, CN, O) => readCard(selfSigned(privateKey, { CN, O, OU: proof }, '41'))
  const judge = credentialsOf('fridge')
  t.ok(judge.sharesMeshKeyWith(cardOf(member.privateKey, 'north', 'hercules-agent')))
  t.notOk(judge.sharesMeshKeyWith(cardOf(credentialsOf('north').privateKey, 'north', 'hercules-agent')))
  t.notOk(judge.sharesMeshKeyWith(cardOf(member.privateKey, 'south', 'hercules-agent')))
  t.notOk(judge.sharesMeshKeyWith(cardOf(member.privateKey, 'north', 'hercules-hub')))
  const certificate = new X509Certificate(member.certificate)
  t.ok(certificate.verify(certificate.publicKey), 'the certificate is well formed')
  t.notMatch(certificate.raw.toString('latin1'), MESH_KEY)
})

t.test("an offer gains its caution when the id's real owner turns up", async t => {
  const stranger = await startFakePeer(t, 'north', { meshKey: OTHER_KEY })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [stranger] })
  await eventually('the offer', async () => (await offersAt(gateway)).length === 1)
  await acquainted(await startAgent(t, 'north', GREENHOUSE, { peers: [gateway] }), gateway)
  t.match(await offersAt(gateway), { length: 1, 0: { summary: /CAUTION/ } })
})

t.test(
  'a replaced card takes over its id when the owner says so, and a rotation still shuts it out',
  async t => {
    const fridge = await startAgent(t, 'fridge', FRIDGE)
    const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [fridge] })
    await acquainted(gateway, fridge)
    const oldFolder = fridge.folder
    await fridge.restart({ folder: scratchFolder(), peers: [gateway] })
    const offer = await eventually('the offer', async () => (await offersAt(gateway))[0])
    await gateway.api('POST', `/api/approvals/${offer.id}`, { decision: 'approve' })
    t.match(await gateway.ask('how cold is the fridge?'), { status: 'ok', agent: 'fridge' })

    const old = await startAgent(t, 'fridge', FRIDGE, { folder: oldFolder })
    await eventually('the old card to be seen', () => gateway.peer(old)?.online)
    t.match(gateway.peer(old), { standing: 'impostor' })
    await gateway.api('PUT', '/api/mesh/key', {})
    t.match(gateway.peer(fridge), { trusted: false })
  },
)

t.test('a cloned card is noticed, and gets no command until the copy has gone', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: MAY_SWITCH })
  await north.stop()
  const folder = scratchFolder()
  cpSync(north.folder, folder, { recursive: true })
  await north.start()
  const copy = await startAgent(t, 'north', GREENHOUSE, { folder, peers: [north], with: MAY_SWITCH })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [north, copy] })
  await eventually('the clone to be seen', () => gateway.peer(north)?.cloned)

  t.match(await gateway.ask('turn on the pump'), {
    status: 'refused',
    result: { text: /Two machines/, data: { code: 'CLONED' } },
  })
  t.same([north.actions, copy.actions], [[], []])
  t.match(await gateway.ask('is the pump on?'), { status: 'ok', agent: 'north' })
  await eventually('both to raise an alert', () =>
    [north, copy].every(it => alertsOf(it).includes('mesh:clone:north')),
  )
  t.equal(
    (await north.api('POST', '/api/peers/north/approve', { fingerprint: north.fingerprint })).status,
    409,
  )

  await copy.stop()
  for (const node of [gateway, north]) node.look()
  await eventually('the alert to end', () => !gateway.peer(north).cloned && alertsOf(north).length === 0)
  t.match(await gateway.ask('turn on the pump'), { status: 'ok', agent: 'north' })
})

t.test('two members with one id both say so, and neither is offered to the other', async t => {
  const first = await startAgent(t, 'north', GREENHOUSE)
  const second = await startAgent(t, 'north', GREENHOUSE, { peers: [first] })
  await eventually('the alerts', () => [first, second].every(node => alertsOf(node).includes('mesh:same-id')))
  t.same([await offersAt(first), await offersAt(second)], [[], []])
})

t.test('after a restart, an alert about a copy stands until the peers have had time to show up', async t => {
  const rig = await startRig(t, 'agent: { id: north }', { env: { HERCULES_MESH_KEY: MESH_KEY } })
  const keys = ['mesh:clone:north', 'mesh:same-id']
  for (const key of keys)
    rig.runtime.records.notices.raise({ key, severity: 'warning', message: ownersText({ en: key }) })
  await rig.restart()
  await rig.advance('1m')
  t.strictSame(
    rig
      .alerts()
      .map(it => it.key)
      .sort(),
    keys,
  )
  await rig.advance('2m')
  t.strictSame(rig.alerts(), [])
})

t.test('an agent whose clock is decades out is trusted, and trusts', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  for (const [id, start] of [
    ['past', '1970-01-02'],
    ['future', '2099-01-01'],
  ]) {
    const profile = `{ agent: { id: ${id} }, mesh: { mdns: false, peers: ["${fridge.url}"] } }`
    const rig = new Rig(profile, { start, synchronised: false, env: { HERCULES_MESH_KEY: MESH_KEY } })
    const teardown = new Teardown()
    await rig.start()
    await goOnline(rig.runtime, async () => rig.server, { host: '127.0.0.1', port: 0 }, teardown)
    await eventually('the fridge', () => meshOf(rig.runtime).table.trusted('fridge')?.online)
    t.match(await rig.ask('how cold is the fridge?'), { status: 'ok', agent: 'fridge' })
    await teardown.run()
    await rig.stop()
  }
})
