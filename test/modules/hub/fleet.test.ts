import { writeFileSync } from 'node:fs'
import t from 'tap'
import { envelopeOf } from '../../support/mesh.ts'
import { fridge, historyAt, startSite } from '../sync/site.ts'
import { fleetOf } from '../../support/parts.ts'

t.setTimeout(180_000)

const HISTORY = '/api/fleet/fridge/history'
const ASKED = [
  'GET /api/fleet',
  'GET /api/fleet/fridge',
  `GET ${HISTORY}/inside`,
  'GET /api/fleet/fridge/alerts',
  'GET /api/fleet/fridge/actions',
  'DELETE /api/fleet/fridge',
]
const GRANTS = 'access: { hubs: { all: { outputs: [fan] } } }'

const keyFor = async (hub, name) => ({ 'x-api-key': (await hub.api('POST', '/api/keys', { name })).body.key })
const told = hub => hub.told.map(({ event, key }) => `${event} ${key}`)

/** Resolves to the hub's response. */
async function relayed(site, envelope, headers?) {
  const response = site.hub.api('POST', '/api/fleet/fridge/intent', envelope, headers)
  await site.run(50, 1)
  return response
}

t.test('the history at the hub has the same pages and the same CSV as at the agent', async t => {
  const site = await startSite(t)
  const { agent, hub } = site
  await site.run('20m')
  agent.unplug('room')
  await site.run('10m')
  agent.release('room')
  await site.run('40m')
  await site.drained()
  for (const query of ['limit=15', 'limit=7&from=2027-01-04T09:25:00Z&to=2027-01-04T10:05:00Z']) {
    let [here, there] = [`/api/history/room?${query}`, `${HISTORY}/room?${query}`]
    while (here || there) {
      const [{ next: nextHere, ...page }, { next: nextThere, ...copy }] = [
        await agent.get(here),
        await hub.get(there),
      ]
      t.strictSame(copy, page)
      ;[here, there] = [nextHere, nextThere].map(url => url?.replace(/^http:\/\/[^/]+/, ''))
    }
  }
  const csv = await hub.get(`${HISTORY}/room?format=csv`)
  t.match(csv, /probe-failed/)
  t.equal(csv, await agent.get('/api/history/room?format=csv'))
  t.match(await hub.get(`${HISTORY}/rom`), { error: { code: 'UNKNOWN_CHANNEL', message: /room/ } })
  t.match(await hub.get(`${HISTORY}/room?after=x`), { error: { code: 'BAD_CURSOR' } })
  t.match(await hub.get('/api/fleet/nobody/history/room'), { error: { code: 'NOT_FOUND' } })
})

t.test('the fleet shows contact and alerts, to those who are granted logs', async t => {
  const site = await startSite(t, fridge(), { hub: 'access: { keys: { office: { logs: true } } }' })
  const { hub } = site
  site.notices.raise({ key: 'warm', severity: 'critical', message: 'It is warm.' })
  await site.drained()
  await site.notices.acknowledge(site.notices.active()[0].id)
  await site.run('1s')
  const lastContact = hub.clock.now()
  await site.offline('10m')
  const [member] = (await hub.get('/api/fleet')).agents
  t.match(member, { agentId: 'fridge', version: /^\d/, online: false, alerts: { critical: 1, warning: 0 } })
  t.ok(Math.abs(lastContact - Date.parse(member.lastContact)) < 2000)
  t.strictSame(
    (await hub.get('/api/fleet/fridge/alerts')).alerts,
    (await site.agent.get('/api/alerts')).alerts,
  )

  const statuses = async headers =>
    Promise.all(ASKED.map(async it => (await hub.api(...it.split(' '), undefined, headers)).status))
  t.same(await statuses(await keyFor(hub, 'office')), [200, 200, 200, 200, 200, 403])
  t.same(await statuses(await keyFor(hub, 'guest')), [403, 403, 403, 403, 403, 403])
})

t.test('a silent agent raises one alert, across a restart of the hub, until it is back', async t => {
  const site = await startSite(t, fridge(), { hub: 'hub: { silentAfter: 10m }' })
  const { hub } = site
  await site.run('30m')
  await hub.stop()
  await site.offline('2h')
  await hub.start()
  await site.run('20m')
  t.same(told(hub), [], 'a hub that was off blames nobody')

  await site.offline('9m')
  await site.crash('hub', 'kill')
  await hub.start()
  t.same(told(hub), [])
  await site.offline('3m')
  t.same(told(hub), ['raised fleet:silent:fridge'])
  await hub.stop()
  await hub.start()
  await site.offline('30m')
  await site.run('1m')
  t.same(told(hub), ['raised fleet:silent:fridge', 'resolved fleet:silent:fridge'])
})

t.test('many agents falling silent together are one alert, which hides no other', async t => {
  const site = await startSite(t)
  const { hub } = site
  for (let n = 0; n < 50; n++) fleetOf(hub.runtime).links.opened.publish(`agent-${n}`)
  await site.run('30m')
  t.same(told(hub), ['raised fleet:silent'])
  t.match(hub.told[0].message, /50 so far/)
  await site.offline('20m')
  t.same(told(hub).slice(1), ['raised fleet:silent:fridge'])
  await site.run('1m')
  for (let n = 1; n < 50; n++) await hub.api('DELETE', `/api/fleet/agent-${n}`)
  await site.run('1m')
  t.same(told(hub).slice(3), ['raised fleet:silent:agent-0', 'resolved fleet:silent'])
})

t.test('the hub keeps records for hub.keep, and what is still in force for ever', async t => {
  const site = await startSite(t, fridge({ every: '10m' }), { hub: 'hub: { keep: 2h }' })
  await site.publish('a', {})
  site.notices.raise({ key: 'warm', severity: 'info', message: 'It is warm.' })
  await site.agent.put('fan', { on: true })
  await site.run('270m', 20_000)
  const { samples } = await historyAt(site.hub, `${HISTORY}/inside`)
  t.equal(samples[0].at, '2027-01-04T12:00:00.000Z')
  t.same((await site.hub.get('/api/fleet/fridge/actions')).actions, [])
  t.match((await site.hub.get('/api/fleet/fridge/alerts')).alerts, [{ key: 'warm' }])
  t.same(site.hub.notes, { a: {} })
})

t.test('a shorter hub.keep is told, and deletes nothing for a week', async t => {
  const site = await startSite(t, fridge({ every: '10m' }))
  const { hub } = site
  await site.agent.put('fan', { on: true })
  await site.drained()
  await site.agent.stop()
  await hub.stop()
  writeFileSync(hub.file, 'agent: { id: hub }\nhub: { keep: 2h }')
  const actionsAfter = async downtime => {
    await hub.stop()
    await hub.clock.advance(downtime)
    await hub.start()
    await hub.clock.advance('3h')
    return (await hub.get('/api/fleet/fridge/actions')).actions.length
  }
  t.equal(await actionsAfter('1m'), 1)
  t.ok(hub.runtime.records.notices.active().some(({ key }) => key === 'retention:hub.keep'))
  t.equal(await actionsAfter('6d'), 1)
  t.equal(await actionsAfter('1d'), 0)
})

t.test('removing an agent leaves nothing of it', async t => {
  const site = await startSite(t)
  const { hub } = site
  await site.publish('a', {})
  await site.publish('b', { bad: true })
  await site.drained()
  await hub.api('POST', '/api/peers/fridge/revoke')
  t.equal((await hub.api('DELETE', '/api/fleet/fridge')).status, 200)
  await site.run('30m')
  for (const table of ['agents', 'records', 'rejections', 'spans', 'samples'])
    t.same(hub.store.all(`SELECT * FROM fleet_${table}`), [], table)
  t.same([hub.notes, told(hub)], [{}, []])
})

t.test('a request through the hub has only the rights of both the hub and its caller', async t => {
  const site = await startSite(t, fridge(), { hub: 'access: { keys: { nurse: { outputs: [fridge/fan] } } }' })
  const { hub, agent } = site
  const [guest, nurse] = [await keyFor(hub, 'guest'), await keyFor(hub, 'nurse')]
  const on = fields => envelopeOf('turn on the fan', { requestId: 'same', ...fields })
  await site.drained()
  t.match((await relayed(site, envelopeOf('is the fan on?'), guest)).body, {
    status: 'ok',
    agent: 'fridge',
    via: ['hub'],
  })
  t.equal(
    (await relayed(site, on({ requestId: 'early' }))).body.status,
    'refused',
    "the hub's owner is not the agent's",
  )

  await agent.reload(fridge({ more: GRANTS }))
  const lie = { origin: { caller: 'owner', byModel: false } }
  t.equal((await relayed(site, on(lie), guest)).body.status, 'refused')
  t.notOk(agent.isOn('fan'))
  for (let n = 0; n < 2; n++)
    t.match((await relayed(site, on(), nurse)).body, { requestId: 'same', status: 'ok' })
  t.match(
    agent.actions.filter(({ outcome }) => outcome === 'done'),
    { length: 1, 0: { by: 'hub:hub', on: true } },
  )
  t.equal((await relayed(site, on({ replyTo: 'http://127.0.0.1:1/' }))).status, 400)
})

t.test('a command that is held up on the way never runs, whatever the clocks say', async t => {
  const site = await startSite(t, fridge({ more: GRANTS }), { start: '1970-01-02T00:00:00Z' })
  await site.drained()
  const send = () =>
    site.hub.api('POST', '/api/fleet/fridge/intent', envelopeOf('turn on the fan', { timeoutMs: 5000 }))
  const holdUp = async duration => {
    site.network.partitioned = true
    const response = send()
    await site.run(50, 1)
    await site.offline(duration)
    await site.run(50, 1)
    return (await response).status
  }
  t.equal(await holdUp('6s'), 504)
  t.same(site.agent.actions, [])
  t.equal(await holdUp('4s'), 200)
  t.ok(site.agent.isOn('fan'))
  await site.offline('70s')
  t.equal((await send()).status, 503, 'a dead link has been noticed')
  t.equal((await site.agent.get('/api/sync')).linked, false)
})
