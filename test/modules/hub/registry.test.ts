import t from 'tap'
import { Registry } from '../../../src/modules/hub/registry.ts'
import { registrySchema } from '../../../src/modules/hub/schema.ts'
import {
  acquainted,
  eventually,
  FRIDGE,
  GATEWAY,
  GREENHOUSE,
  startAgent,
  startHub,
} from '../../support/mesh.ts'
import { openStorage } from '../../support/storage.ts'
import { OTHER_KEY } from '../mesh/doubles.ts'

const listedAt = async hub => (await hub.get('/api/registry')).agents.map(({ agentId }) => agentId).sort()

t.test('agents on one machine find each other through a hub, and go on without it', async t => {
  const hub = await startHub(t)
  const fridge = await startAgent(t, 'fridge', FRIDGE, { hub })
  const stranger = await startAgent(t, 'stranger', GATEWAY, { hub, meshKey: OTHER_KEY })
  const north = await startAgent(t, 'north', GREENHOUSE, { hub })
  await acquainted(north, fridge)
  await eventually('the stranger to see the hub', () => stranger.peer(hub))
  t.same(await listedAt(hub), ['fridge', 'north'])
  t.match((await stranger.get('/api/peers')).peers, { length: 1, 0: { role: 'hub', trusted: false } })
  t.equal((await hub.api('PUT', '/api/registry/lease', { port: 1 })).status, 403, 'a key holds no lease')

  await hub.stop()
  await fridge.restart({ port: 0 })
  await acquainted(north, fridge)
  t.match(await north.ask('how cold is the fridge?'), { status: 'ok', agent: 'fridge' })

  await hub.start()
  await eventually('the new port', async () =>
    (await hub.get('/api/registry')).agents.some(({ port }) => port === fridge.port),
  )
  await hub.api('POST', '/api/peers/fridge/revoke')
  t.same(await listedAt(hub), ['north'])
  await hub.api('PUT', '/api/mesh/key', {})
  t.same(await listedAt(hub), [])
})

t.test(
  'a lease lasts 30 s and outlives a restart, and only addresses that others can use are listed',
  async t => {
    const storage = await openStorage([registrySchema])
    t.teardown(() => storage.store.close())
    const open = () => new Registry({ ...storage, trust: { changes: { subscribe() {} } } })
    const registry = open()
    registry.renew('north', { host: '10.0.0.2', port: 8421 })
    await storage.clock.advance('20s')
    registry.renew('local', { host: '127.0.0.1', port: 8422 })
    registry.renew('link-local', { host: 'fe80::1%br-lan', port: 8421 })
    await storage.store.flush()
    const local = { agentId: 'local', host: undefined, port: 8422 }
    t.same(open().list().agents, [{ agentId: 'north', host: '10.0.0.2', port: 8421 }, local])
    await storage.clock.advance('10s')
    t.same(registry.list().agents, [local])
  },
)
