import { request } from 'node:http'
import t from 'tap'
import { dialDirect, dialWithKey } from '../../../src/modules/sync/link/dial.ts'
import { readCard } from '../../../src/access/identity/card.ts'
import { eventually, FRIDGE, startAgent, startHub } from '../../support/mesh.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'
import { fleetOf } from '../../support/parts.ts'

t.setTimeout(180_000)

const linked = (agent, hubId = 'hub') =>
  eventually(`a link to ${hubId}`, async () => {
    agent.look()
    const state = await agent.get('/api/sync')
    return state.linked && state.hubId === hubId
  })
const problem = (agent, pattern) =>
  eventually(`the problem ${pattern}`, async () => {
    agent.look()
    return pattern.test((await agent.get('/api/sync')).problem)
  })
const isOnline = (hub, id) => fleetOf(hub.runtime).links.isOnline(id)

t.test('the link closes when either end revokes the other', async t => {
  const hub = await startHub(t)
  const [one, two] = await Promise.all(['one', 'two'].map(id => startAgent(t, id, FRIDGE, { hub })))
  await Promise.all([linked(one), linked(two)])
  await eventually('both at the hub', () => isOnline(hub, 'one') && isOnline(hub, 'two'))
  await hub.api('POST', '/api/peers/one/revoke')
  t.notOk(isOnline(hub, 'one'))
  await problem(one, /refused the link.*not trusted/)
  await two.api('POST', '/api/peers/hub/revoke')
  t.equal((await two.get('/api/sync')).linked, false)
  await problem(two, /hub is not trusted here/)
})

t.test('nothing is sent to another key pair at the address of the hub', async t => {
  const [hub, other] = [await startHub(t), await startHub(t, 'other')]
  const agent = await startAgent(t, 'fridge', FRIDGE)
  const target = {
    address: { host: '127.0.0.1', port: other.port },
    card: readCard(hub.access.credentials.certificate),
  }
  await t.rejects(dialDirect(agent.access, target), /Someone other than hub/)
  t.same((await other.get('/api/fleet')).agents, [])
})

t.test('an agent stays with its hub, follows a replacement in the same place, and obeys hub.url', async t => {
  const [hub, other] = [await startHub(t), await startHub(t, 'another')]
  const agent = await startAgent(t, 'fridge', FRIDGE, { peers: [hub] })
  await eventually('records at the hub', async () => (await hub.get('/api/fleet/fridge')).channels?.length)
  await hub.stop()
  await agent.restart({ peers: [other, hub] })
  await eventually('the other hub to be found', () => agent.sees(other))
  await problem(agent, /The hub hub does not answer/)
  await startHub(t, 'successor', 'hub', { port: hub.port, folder: scratchFolder() })
  await linked(agent, 'successor')
  t.same((await other.get('/api/fleet')).agents, [])
  await agent.restart({ hub: other })
  await linked(agent, 'another')
})

t.test('a key links only the agent that it is named for, and only until it is revoked', async t => {
  const hub = await startHub(t)
  const [own, reader] = [await hub.addKey('agent-fridge'), await hub.addKey('north')]
  const north = await startAgent(t, 'north')
  for (const key of [own, reader, hub.ownerKey])
    await t.rejects(dialWithKey(north.access, hub.url, key), /may not link as north/)
  await t.rejects(dialWithKey(north.access, hub.url, 'wrong'), /key is not valid/)

  const member = await startAgent(t, 'fridge', FRIDGE, { hub })
  await problem(member, /Only the key named agent-fridge may/)
  const fridge = await startAgent(t, 'fridge', FRIDGE, {
    meshKey: null,
    with: { hub: { url: hub.url, apiKey: own } },
  })
  await linked(fridge)
  await eventually('the link at the hub', () => isOnline(hub, 'fridge'))
  await hub.api('DELETE', '/api/keys/agent-fridge')
  t.notOk(isOnline(hub, 'fridge'))
  await problem(fridge, /key is not valid/)
  t.notMatch(JSON.stringify([fridge.logged, hub.logged]), own)
})

t.test('a profile cannot send the key in clear, or name a channel that it lacks', async t => {
  const start = hub => startRig(t, `${FRIDGE}hub: { ${hub} }`)
  await t.rejects(start('url: "http://hub.invalid", apiKey: abc'), /KEY_IN_CLEAR/)
  await t.rejects(start('apiKey: abc'), /KEY_IN_CLEAR/)
  await t.rejects(start('channels: [frige]'), /Did you mean fridge/)
})

t.test('a client that offers HTTP/2 is served all the same', async t => {
  const hub = await startHub(t)
  const headers = { 'x-api-key': hub.ownerKey, connection: 'Upgrade, close', upgrade: 'h2c' }
  const response = await new Promise(resolve =>
    request(`${hub.url}/api/keys`, { method: 'POST', headers }, resolve).end('{"name":"java"}'),
  )
  t.ok(response.resume().statusCode < 300)
  t.match(hub.access.keys.list(), [{ name: 'java' }])
})
