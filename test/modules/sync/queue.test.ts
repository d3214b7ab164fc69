import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { HOUR } from '../../../src/base/duration.ts'
import { Card } from '../../base/store/card.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'
import { fridge, historyAt, startSite } from './site.ts'
import { syncOf } from '../../support/parts.ts'

t.setTimeout(180_000)

const trouble = (key, message = key) => ({ key, severity: 'critical', message })
const pushIn = frame => frame.call?.method === 'sync.push' && JSON.parse(frame.call.params)
const insideAt = async (node, base) => (await historyAt(node, `${base}/history/inside`)).samples

/** Every batch that the agent sends from now on. */
function watchPushes({ network }) {
  const pushes = []
  network.tap = frame => {
    if (pushIn(frame)) pushes.push(pushIn(frame))
  }
  return pushes
}

async function converged(t, site) {
  await site.drained()
  const { atAgent, atHub } = await site.records()
  t.strictSame(atHub, atAgent)
  return atHub
}

t.test('a long outage, a restart and a lost acknowledgement leave each sample at the hub once', async t => {
  const site = await startSite(t, fridge({ every: '10s' }))
  await site.drained()
  await site.offline('14h')
  site.notices.raise(trouble('warm'))
  await site.agent.stop()
  await site.startAgent()
  t.ok((await site.agent.get('/api/sync')).waiting.samples >= 10_080)

  const pushes = []
  site.network.tap = (frame, from) => {
    if (pushIn(frame)) pushes.push(pushIn(frame))
    return from === 'hub' && frame.reply && pushes.length === 2 && pushes.push('lost') ? 'lose' : undefined
  }
  const { inside, room } = await converged(t, site)
  t.ok(inside.samples.length + room.samples.length > 10_080)
  t.equal(pushes[2], 'lost')
  t.equal(pushes[0].items[0].lane, 'alert', 'the alert overtook the backlog')
  t.ok(pushes[0].queue.waiting.samples > 5000)
})

t.test('only what is on the disk is sent', async t => {
  const site = await startSite(t)
  await site.drained()
  site.card.delayMs = 4000
  site.notices.raise(trouble('warm'))
  await site.step(0)
  site.sync.configure()
  await site.run('3s', 500)
  t.same((await site.hub.get('/api/fleet/fridge/alerts')).alerts, [])
  await site.run('2s', 500)
  t.match((await site.hub.get('/api/fleet/fridge/alerts')).alerts, [{ key: 'warm' }])
})

t.test('an agent that cannot save says so to the hub', async t => {
  const site = await startSite(t)
  await site.drained()
  site.card.failing = true
  await site.run('3m')
  t.equal((await site.hub.get('/api/fleet/fridge')).storageFailing, true)
  site.card.failing = false
  await converged(t, site)
})

t.test(
  'an agent with a full disk still sends its alerts and actions, and its samples once there is room',
  async t => {
    let free = 1e9
    const site = await startSite(t, fridge(), { freeBytes: () => free })
    await site.drained()
    free = 0
    await site.agent.put('fan', { on: true })
    await site.run('3m')
    t.has((await site.hub.get('/api/fleet/fridge/alerts')).alerts, [{ key: 'storage:failing' }])
    t.has((await site.hub.get('/api/fleet/fridge/actions')).actions, [{ output: 'fan', on: true }])
    free = 1e9
    t.strictSame((await converged(t, site)).inside.gaps, [])
  },
)

for (const [cause, profile, away] of [
  ['the limit on what waits', fridge({ every: '10s', hub: 'maxWaiting: 1000' }), '5h'],
  ['history.maxSize', fridge({ every: '1s', more: 'history: { maxSize: 1MB }' }), '7.5h'],
]) {
  t.test(`samples lost to ${cause} are the oldest, and are counted, told and shown`, async t => {
    const site = await startSite(t, profile)
    await site.drained()
    await site.offline(away)
    t.ok((await site.agent.get('/api/sync')).lost.samples > 1000, 'before the hub is back too')
    t.has(site.agent.alerts(), [{ key: 'sync:losing', severity: 'warning' }])
    await site.drained()
    await site.agent.stop()
    await site.startAgent()
    await site.drained()

    const { samples, gaps } = await historyAt(site.hub, '/api/fleet/fridge/history/inside')
    const missing = samples.at(-1).seq - samples.length
    t.strictSame(samples.at(-1), (await insideAt(site.agent, '/api')).at(-1))
    t.match(gaps[0], { cause: 'storage-failed', lost: missing })
    t.equal((await site.agent.get('/api/sync')).lost.samples, 2 * missing)
    t.equal((await site.hub.get('/api/fleet/fridge')).lost.samples, 2 * missing)
    t.strictSame(
      site.agent.told.map(({ event, key }) => `${event} ${key}`),
      ['raised sync:losing', 'resolved sync:losing'],
    )
  })
}

t.test('a lower hub.maxWaiting is told, and gives up nothing for a week', async t => {
  const site = await startSite(t, fridge({ every: '10s' }))
  const lost = async () => (await site.agent.get('/api/sync')).lost.samples
  await site.drained()
  await site.agent.reload(fridge({ every: '10s', hub: 'maxWaiting: 1000' }))
  t.has(site.agent.alerts(), [{ key: 'retention:hub.maxWaiting', severity: 'warning' }])
  await site.offline('5h')
  t.equal(await lost(), 0)

  await site.agent.stop()
  await site.agent.clock.advance('7d')
  site.network.partitioned = true
  await site.startAgent()
  await site.offline('5m')
  t.ok((await lost()) > 1000)
})

t.test(
  'samples that the hub lacks outlive history.keep, across a restart, and go once it has them',
  async t => {
    const site = await startSite(t, fridge({ more: 'history: { keep: 1h }' }))
    await site.drained()
    await site.offline('3h')
    site.network.partitioned = true
    await site.agent.stop()
    await site.startAgent()
    await site.offline('3h')
    await site.drained()
    const atHub = await insideAt(site.hub, '/api/fleet/fridge')
    t.equal(atHub.length, atHub.at(-1).seq)
    t.ok(atHub.length > 360)
    t.strictSame(site.agent.told, [])
    await site.run('70m')
    t.ok((await insideAt(site.agent, '/api')).length <= 181)
  },
)

t.test('a record that is trimmed before it is sent is counted', async t => {
  const site = await startSite(t)
  await site.agent.put('fan', { on: true })
  await site.drained()
  site.network.partitioned = true
  await site.agent.put('fan', { on: false })
  await site.store.commit(() => site.store.run('DELETE FROM actions'))
  t.equal((await site.agent.get('/api/sync')).lost.records, 1)
  t.has(site.agent.alerts(), [{ key: 'sync:losing' }])
})

t.test('setting the clock corrects at the hub what was sent before', async t => {
  const site = await startSite(t, fridge(), { synchronised: false })
  site.notices.raise(trouble('warm'))
  await site.agent.put('fan', { on: true })
  site.agent.unplug('room')
  await site.run('5m')
  t.match((await converged(t, site)).inside.samples[0], {
    at: '2027-01-04T09:00:00.000Z',
    clockSynced: false,
  })
  site.agent.clock.setWall(site.agent.clock.now() + 3 * HOUR, { synchronised: true })
  const { inside } = await converged(t, site)
  t.match(inside.samples[0], { at: '2027-01-04T12:00:00.000Z', clockCorrected: true })
})

t.test('a rejected item is counted once, changes nothing and blocks nothing', async t => {
  const site = await startSite(t)
  await site.publish('narrowed', { to: 'everyone' })
  await site.drained()
  let deep = {}
  for (let level = 0; level < 40; level++) deep = { deep }
  await Promise.all([
    site.publish('narrowed', { bad: true }),
    site.publish('deep', deep),
    site.publish('x', {}, 'from-the-future'),
    site.publish('good', { text: '"'.repeat(130_000) }),
  ])
  await site.drained()
  await site.crash('agent', 'kill')
  await site.startAgent()
  await site.drained()
  t.same(Object.keys(site.hub.notes), ['good'])
  t.equal((await site.agent.get('/api/sync')).rejected, 3)
  t.match(await site.hub.get('/api/fleet/fridge'), {
    rejected: 3,
    rejections: [{ reason: /from-the-future/ }, { reason: /nested/ }, { reason: /bad note/ }],
  })
  await t.rejects(site.publish('huge', { text: 'x'.repeat(600_000) }), { code: 'TOO_LARGE' })
})

t.test('sentences, unchosen channels and what was withdrawn in time never leave', async t => {
  const site = await startSite(
    t,
    fridge({
      hub: 'channels: inside',
      more: 'rules: { air: { at: "09:01", then: [{ turnOn: fan, for: 1m }] } }',
    }),
  )
  const pushes = watchPushes(site)
  await site.drained()
  site.network.partitioned = true
  await site.step('5m')
  await site.publish('regretted', { text: 'regretted' })
  await site.publish('regretted', null)
  await site.agent.say('please turn on the fan')
  site.agent.unplug('room')
  await site.crash('agent', 'kill')
  await site.startAgent()
  site.network.partitioned = false
  await site.drained()

  const { actions } = await site.hub.get('/api/fleet/fridge/actions')
  t.match(actions.find(({ by }) => by === 'rule:air').reason, /09:01/)
  t.ok(actions.some(({ code }) => code === 'INTERRUPTED'))
  const sent = pushes.flatMap(({ items }) => items).filter(({ lane }) => lane !== 'alert')
  t.notMatch(JSON.stringify(sent), /please|regretted|room/)
  t.equal((await site.hub.api('GET', '/api/fleet/fridge/history/room')).status, 404)

  await site.agent.reload(fridge())
  await converged(t, site)
})

t.test('an agent with no hub keeps no queue, and its first hub gets everything', async t => {
  const rig = await startRig(t, fridge())
  const sync = syncOf(rig.runtime)
  const { store, notices } = rig.runtime.records
  sync.start(() => 'No hub has been found.')
  await rig.put('fan', { on: true })
  for (let n = 0; n < 4100; n++) notices.announce(trouble(`event-${n}`))
  await store.commit(() => [{}, null].forEach(value => sync.publications.put('note', 'a', value)))
  await rig.advance('10m')
  for (const table of ['sync_journal', 'sync_state', 'sync_publications'])
    t.same(store.all(`SELECT * FROM ${table}`), [], table)
  t.match(await rig.get('/api/sync'), { hubId: null, linked: false, waiting: { samples: 0, records: 0 } })
  await rig.stop()

  const site = await startSite(t, fridge(), { folder: rig.folder })
  await site.drained()
  const { atAgent, atHub } = await site.records()
  t.strictSame(atHub.actions, atAgent.actions)
  t.equal(site.hub.store.all("SELECT 1 FROM fleet_records WHERE lane = 'alert'").length, 4100)
})

/** Two changes of everything, with something in between. */
async function beforeAndAfter(site, between) {
  await Promise.all([site.publish('kept', { n: 1 }), site.publish('withdrawn', { n: 1 })])
  site.notices.raise(trouble('first'))
  await site.agent.put('fan', { on: true })
  await site.drained()
  const result = await between()
  // The hub tells two pasts apart by their times, and no copy is made in no time.
  await site.run('1s')
  await Promise.all([site.publish('withdrawn', null), site.publish('new', { n: 2 })])
  site.notices.resolve('first')
  site.notices.raise(trouble('second'))
  await site.agent.put('fan', { on: false })
  await site.run('10m')
  await site.drained()
  return result
}

t.test('a hub that goes back to a backup catches up', async t => {
  const site = await startSite(t)
  const restore = await beforeAndAfter(site, () => site.backUp('hub'))
  await restore()
  t.same(Object.keys(site.hub.notes).sort(), ['kept', 'withdrawn'])
  await converged(t, site)
  t.same(site.hub.notes, { kept: { n: 1 }, new: { n: 2 } })
})

for (const [what, harm] of Object.entries({
  emptied: card => card.deleteDatabase(),
  damaged: card => card.damage('fleet_spans'),
})) {
  t.test(`a hub whose database was ${what} catches up`, async t => {
    const site = await startSite(t)
    await beforeAndAfter(site, () => {})
    await site.hub.stop()
    harm(site.hub.card)
    await site.hub.start()
    await converged(t, site)
    t.same(site.hub.notes, { kept: { n: 1 }, new: { n: 2 } })
  })
}

/** As `dd` does it: the agent cannot tell that it has gone back. */
async function copyCard(site) {
  const [folder, copy] = [site.card.folder, join(scratchFolder(), 'image')]
  await site.store.flush()
  cpSync(folder, copy, { recursive: true })
  return async () => {
    await site.agent.stop()
    rmSync(folder, { recursive: true })
    cpSync(copy, folder, { recursive: true })
    await site.startAgent()
  }
}

for (const [what, save] of Object.entries({
  'a backup': site => site.backUp('agent'),
  'a copy of its card': copyCard,
})) {
  t.test(`after an agent goes back to ${what}, the hub has both pasts and the agent's present`, async t => {
    const site = await startSite(t)
    const restore = await beforeAndAfter(site, () => save(site))
    const before = await insideAt(site.agent, '/api')
    await restore()
    await site.offline('30m')
    await site.agent.put('fan', { on: true })
    await site.drained()

    const after = await insideAt(site.agent, '/api')
    const expected = [...new Set([...before, ...after].map(({ at }) => at))]
    t.strictSame(
      (await insideAt(site.hub, '/api/fleet/fridge')).map(({ at }) => at),
      expected,
    )
    t.same(site.hub.notes, { kept: { n: 1 }, withdrawn: { n: 1 } })
    t.same(
      (await site.hub.get('/api/fleet/fridge/alerts')).alerts.map(({ key }) => key),
      ['first'],
    )
    const { actions } = await site.hub.get('/api/fleet/fridge/actions')
    t.same(
      actions.filter(({ by }) => by === 'owner').map(({ on }) => on),
      [true, false, true],
    )
  })
}

t.test('the time between a card that died and its replacement is a gap at the hub', async t => {
  const site = await startSite(t)
  await site.drained()
  const last = (await insideAt(site.hub, '/api/fleet/fridge')).at(-1)
  await site.crash('agent', 'power-cut')
  await site.step('5m')
  site.card.deleteDatabase()
  await site.startAgent()
  await site.drained()
  const [first] = await insideAt(site.agent, '/api')
  const { gaps } = await site.hub.get('/api/fleet/fridge/history/inside/chart')
  const from = new Date(Date.parse(last.at) + 60_000).toISOString()
  t.match(gaps, [{ cause: 'storage-failed', detail: /card or its data was replaced/, from, to: first.at }])
})

t.test('an agent with a new card is let in once the owner approves, and keeps its old history', async t => {
  const site = await startSite(t)
  await beforeAndAfter(site, () => {})
  const before = await insideAt(site.agent, '/api')
  await site.agent.stop()
  await site.step('5m')
  site.card = new Card()
  site.agent.folder = site.card.folder
  await site.startAgent()
  await site.publish('fresh', {})
  await site.run('1m')
  t.match(await site.agent.get('/api/sync'), { linked: false, problem: /not trusted/ })

  const { approvals } = await site.hub.get('/api/approvals')
  t.match(approvals, [{ kind: 'peer', summary: /replaced its card/ }])
  await site.hub.api('POST', `/api/approvals/${approvals[0].id}`, { decision: 'approve' })
  await site.drained()
  const after = await insideAt(site.agent, '/api')
  t.not(after[0].epoch, before[0].epoch)
  t.strictSame(await insideAt(site.hub, '/api/fleet/fridge'), [...before, ...after])
  const { gaps } = await site.hub.get('/api/fleet/fridge/history/inside/chart')
  t.has(
    gaps.at(-1),
    { cause: 'agent-stopped', to: after[0].at },
    'the old gap ends with the first new sample',
  )
  t.same(site.hub.notes, { fresh: {} })
  t.same((await site.hub.get('/api/fleet/fridge/alerts')).alerts, [])
})
