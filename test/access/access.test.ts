import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { AccessRules } from '../../src/access/access-rules.ts'
import { Quotas } from '../../src/access/quotas.ts'
import { meshSchema } from '../../src/access/schema.ts'
import { OWNER } from '../../src/access/caller.ts'
import { ALL_RIGHTS } from '../../src/base/protocol/rights.ts'
import { acquainted, envelopeOf, FRIDGE, GATEWAY, GREENHOUSE, startAgent } from '../support/mesh.ts'
import { openStorage } from '../support/storage.ts'
import { callAs, credentialsOf, MAY_SWITCH } from '../modules/mesh/doubles.ts'

t.test('an API key is shown once, stored hashed, and stops working when it is revoked', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE)
  const key = await north.addKey('Panel')
  t.match(await north.get('/api/keys'), { keys: [{ name: 'panel' }] })
  for (const [name, status] of [
    ['panel', 409],
    ['all', 400],
    ['a:b', 400],
    ['', 400],
    ['x'.repeat(41), 400],
  ])
    t.equal((await north.api('POST', '/api/keys', { name })).status, status, name)
  await north.restart()
  t.match(await north.ask('is the pump on?', { key }), { status: 'ok' })
  await north.stop()
  const files = readdirSync(north.folder, { withFileTypes: true }).filter(entry => entry.isFile())
  t.notOk(files.some(({ name }) => readFileSync(join(north.folder, name)).includes(key)))

  await north.start()
  await north.api('DELETE', '/api/keys/panel')
  t.equal((await north.api('GET', '/api/devices', undefined, key)).status, 401)
  await north.restart()
  t.equal((await north.api('GET', '/api/devices', undefined, key)).status, 401)
})

t.test('each grant opens its own doors and no others, for a key and for a peer', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE)
  const key = await north.addKey('panel')
  const card = credentialsOf('panel')
  const callers = {
    keys: async (...call) => {
      const { status, body } = await north.api(call[0], call[1], call[2], key)
      return status < 300 ? body : undefined
    },
    peers: (...call) => callAs(card, north, ...call).catch(() => undefined),
  }
  const say = text => async call => (await call('POST', '/api/mesh/intent', envelopeOf(text))).status === 'ok'
  const doors = {
    read: say('what is the soil moisture?'),
    state: say('is the pump on?'),
    devices: call => call('GET', '/api/devices'),
    history: call => call('GET', '/api/history/soil'),
    pump: say('turn off the pump'),
    fan: call => call('PUT', '/api/outputs/fan', { on: false }),
    recall: say('what do you remember?'),
    remember: say('remember that the key is in the shed'),
    why: say('why did the pump turn on?'),
    alerts: say('any alerts?'),
    audit: call => call('GET', '/api/audit'),
    conversations: call => call('GET', '/api/conversations'),
    keys: call => call('GET', '/api/keys'),
    approvals: call => call('GET', '/api/approvals'),
    rotate: call => call('PUT', '/api/mesh/key', {}),
    revoke: call => call('POST', '/api/peers/panel/revoke'),
  }
  const READS = 'read state devices history'
  const everything = { outputs: 'all', memory: 'write', logs: true, conversations: true }
  const grants = [
    [{}, READS],
    [{ outputs: ['pump'] }, `${READS} pump`],
    [{ outputs: ['south/pump'] }, READS],
    [{ memory: 'read' }, `${READS} recall`],
    [{ logs: true }, `${READS} why alerts audit`],
    [{ conversations: true }, `${READS} conversations`],
    [{ capabilities: ['read_channel'], outputs: 'all' }, 'read'],
    [everything, `${READS} pump fan recall remember why alerts audit conversations`],
  ]
  for (const [grant, expected] of grants) {
    await north.reload({
      with: { access: { keys: { Panel: grant }, peers: { all: grant }, hubs: { all: everything } } },
    })
    for (const [kind, call] of Object.entries(callers)) {
      const tried = await Promise.all(
        Object.entries(doors).map(async ([name, door]) => ((await door(call)) ? name : [])),
      )
      t.equal(tried.flat().join(' '), expected, `${kind}: ${JSON.stringify(grant)}`)
    }
  }
})

t.test('a grant that could never match is a problem in the profile', async t => {
  for (const outputs of [['pmup'], ['north/all'], ['north/']]) {
    const starting = startAgent(t, 'north', GREENHOUSE, { with: { access: { peers: { all: { outputs } } } } })
    await t.rejects(starting, { message: /There is no .*north\/pump/ }, outputs[0])
  }
})

t.test('forwarding never gains rights', async t => {
  const grants = { gateway: { outputs: 'all' } }
  const north = await startAgent(t, 'north', GREENHOUSE, { with: { access: { peers: grants } } })
  const gateway = await startAgent(t, 'gateway', GATEWAY, {
    peers: [north],
    with: {
      access: {
        ...MAY_SWITCH.access,
        keys: { gardener: { outputs: ['north/fan'] }, auditor: { logs: true } },
      },
    },
  })
  const fridge = await startAgent(t, 'fridge', FRIDGE, { peers: [gateway] })
  await acquainted(gateway, north, fridge)
  const [reader, gardener, auditor] = await Promise.all(
    ['reader', 'gardener', 'auditor'].map(name => gateway.addKey(name)),
  )
  const refused = { status: 'refused', agent: 'north' }

  t.match(await gateway.ask('is the pump on?', { key: reader }), { status: 'ok' })
  t.match(await gateway.ask('turn on the pump', { key: reader }), refused)
  for (const origin of [{}, { rights: ALL_RIGHTS }, { via: ['north-2'] }]) {
    const claim = { key: reader, sender: 'owner', origin: { caller: 'owner', byModel: false, ...origin } }
    t.match(
      await gateway.ask('turn on the pump', claim),
      refused,
      `whatever it claims: ${Object.keys(origin).join()}`,
    )
  }
  t.match(await gateway.ask('turn on the pump', { key: gardener }), refused)
  t.match(
    await fridge.ask('turn on the pump'),
    { ...refused, via: ['fridge', 'gateway'] },
    'the first has no grant at the last',
  )
  t.notOk(await north.isOn('pump'))
  t.match(await gateway.ask('turn on the fan', { key: gardener }), { status: 'ok' })
  const { status, traceId } = await gateway.ask('turn on the pump')
  t.equal(status, 'ok')

  const trace = `/api/mesh/traces/${traceId}`
  t.same((await gateway.get(trace, reader)).steps, [], "another's trace is closed")
  t.equal((await gateway.get(trace, auditor)).steps.length, 3)
  t.notMatch(JSON.stringify(await gateway.get(trace, auditor)), 'pump', 'and logs alone show no words')
})

t.test('a caller past its rate gets 429, and the owner never does', async t => {
  const access = { keys: { all: { requestsPerMinute: 2 } }, peers: { all: { requestsPerMinute: 0 } } }
  const north = await startAgent(t, 'north', GREENHOUSE, { with: { access } })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [north] })
  await acquainted(gateway, north)
  const key = await north.addKey('panel')
  const statuses = []
  for (const each of [key, key, key, undefined])
    statuses.push((await north.api('GET', '/api/devices', undefined, each)).status)
  t.same(statuses, [200, 200, 429, 200])
  t.match(await gateway.ask('is the pump on?'), { status: 'refused', result: { text: /requestsPerMinute/ } })
})

t.test('rates and token budgets are counted for each caller and for all together', async t => {
  const storage = await openStorage([meshSchema])
  t.teardown(() => storage.store.close())
  const keys = { all: { requestsPerMinute: 3, tokensPerDay: 100 } }
  const access = new AccessRules('north', {
    keys,
    peers: {},
    hubs: {},
    owner: {},
    total: { requestsPerMinute: 5, tokensPerDay: 150 },
  })
  const meter = new Quotas({ ...storage, access })
  const [a, b, c] = ['a', 'b', 'c'].map(name => access.caller(`key:${name}`))
  const admitted = caller => {
    try {
      meter.admit(caller)
      return 1 + admitted(caller)
    } catch {
      return 0
    }
  }
  t.same([admitted(a), admitted(b)], [3, 2])
  await storage.clock.advance('20s')
  t.equal(admitted(a), 1)

  const settle = meter.reserveTokens(a, 100)
  t.throws(() => meter.reserveTokens(a, 1), { code: 'BUDGET_SPENT' }, 'an estimate counts at once')
  settle(40)
  meter.spend(b, 100)
  t.same(
    [a, b, c].map(caller => meter.hasTokens(caller)),
    [true, false, true],
  )
  meter.spend(a, 10)
  await storage.store.flush()
  const restarted = new Quotas({ ...storage, access })
  t.same(
    [c, OWNER].map(caller => restarted.hasTokens(caller)),
    [false, true],
  )
  await storage.clock.advance('24h')
  t.ok(restarted.hasTokens(b))

  restarted.spend(b, 100)
  await storage.store.commit(() => storage.store.run('UPDATE caller_tokens SET steady = steady * 100'))
  t.notOk(new Quotas({ ...storage, access }).hasTokens(b), 'a charge from a lost timeline counts')
  await storage.store.flush()
  await storage.clock.advance('24h')
  t.ok(new Quotas({ ...storage, access }).hasTokens(b), 'and expires across restarts')
})
