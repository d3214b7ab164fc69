import t from 'tap'
import { fridge, startSite } from './site.ts'

/** For a longer search: SEEDS=500, or SEED=N for one. */
const SEEDS = process.env.SEED
  ? [Number(process.env.SEED)]
  : Array.from({ length: Number(process.env.SEEDS ?? 5) }, (_, index) => index + 1)
const STEPS = 600
t.setTimeout(SEEDS.length * 30_000)

function randomFrom(seed) {
  return () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}

const pushIn = frame => frame.call?.method === 'sync.push' && JSON.parse(frame.call.params)

/** Names each action, alert and sample of a batch. */
function namesIn({ items }) {
  return items.flatMap(({ lane, name, body }) => {
    if (lane !== 'sample') return lane === 'alert' || lane === 'action' ? [name] : []
    const { channel, epoch, samples } = JSON.parse(body)
    let seq = 0
    return samples.map(([step]) => `${channel} ${epoch} ${(seq += step)}`)
  })
}

function namesAt({ store }) {
  const sql = `SELECT name FROM fleet_records
    UNION ALL SELECT channel || ' ' || epoch || ' ' || seq FROM fleet_samples JOIN fleet_spans ON id = span`
  return new Set(store.all(sql).map(({ name }) => name))
}

async function story(t, seed, seen) {
  const random = randomFrom(Math.imul(seed, 2_654_435_761))
  const pick = (...choices) => choices[Math.floor(random() * choices.length)]
  // The jitter of retries.
  t.intercept(Math, 'random', { value: random })
  const site = await startSite(t, fridge({ every: '5s' }), { synchronised: false })
  const { hub, agent, network } = site
  const count = what => (seen[what] = (seen[what] ?? 0) + 1)

  // The newest action on the agent's card, as of its last sync.
  let lastDurable = 0
  const premature = []
  const { sync } = site.card.options
  site.card.options.sync = async clock => {
    const newest = agent.server ? site.store.get('SELECT max(id) AS id FROM actions').id : Infinity
    await sync(clock)
    lastDurable = newest
  }

  const pushes = new Map()
  const acknowledged = new Set()
  const forgotten = []
  let loseAcks = 0
  network.tap = (frame, from) => {
    if (from === 'agent' && frame.call) pushes.set(frame.call.id, pushIn(frame))
    const actions = (pushIn(frame).items ?? []).filter(({ lane }) => lane === 'action')
    premature.push(...actions.filter(({ name }) => parseInt(name) > lastDurable))
    const push = from === 'hub' && frame.reply?.result && pushes.get(frame.reply.id)
    if (!push) return undefined
    for (const name of namesIn(push)) acknowledged.add(name)
    return loseAcks > 0 && loseAcks-- && count('lost acknowledgement') ? 'lose' : undefined
  }

  const publish = (key, value) => void site.publish(key, value).catch(() => {})
  const crash = side => async () => {
    const how = pick('kill', 'power-cut')
    count(`${side} ${how}`)
    await site.crash(side, how)
    if (side === 'agent' && how === 'power-cut')
      agent.clock.setWall(agent.clock.now() - 60_000, { synchronised: false })
    if (side === 'agent') return site.startAgent()
    await hub.start()
    const held = namesAt(hub)
    forgotten.push(...[...acknowledged].filter(name => !held.has(name)))
  }
  const limitDisks =
    pages =>
    (side = pick(site, hub)) =>
      side.store.get(`PRAGMA max_page_count = ${pages}`)
  const mend = () => {
    network.partitioned = false
    for (const side of [site, hub]) {
      side.card.failing = false
      limitDisks(1_000_000)(side)
    }
  }
  const key = () => pick('a', 'b', 'c', 'd')
  let serial = 0
  const events = [
    [
      30,
      () =>
        void agent.runtime.control.guard.set(
          { output: 'fan', on: pick(true, false) },
          { by: 'owner', reason: '' },
        ),
    ],
    [
      15,
      () => site.notices.raise({ key: key(), severity: pick('warning', 'critical'), message: `${serial++}` }),
    ],
    [15, () => site.notices.resolve(key())],
    [5, () => site.notices.active().forEach(({ id }) => void site.notices.acknowledge(id))],
    [
      25,
      () => publish(key(), pick(null, { serial: serial++ }, { serial: serial++, text: 'x'.repeat(5000) })),
    ],
    [
      4,
      () =>
        pick(
          () => agent.unplug('room'),
          () => agent.release('room'),
        )(),
    ],
    [
      4,
      () =>
        agent.clock.synchronised() ||
        agent.clock.setWall(agent.clock.now() + 3_600_000, { synchronised: true }),
    ],
    [5, crash('agent')],
    [3, crash('hub')],
    [3, () => loseAcks++],
    [2, () => count('partition') && (network.partitioned = true)],
    [2, () => count('full disk') && limitDisks(1)()],
    [2, () => count('failing disk') && (pick(site, hub).card.failing = true)],
    [14, mend],
    [200, () => {}],
  ].flatMap(([weight, event]) => Array(weight).fill(event))

  for (let step = 0; step < STEPS; step++) {
    await pick(...events)()
    // A sync that takes a step or two leaves room to die between a commit and the disk.
    for (const { card } of [site, hub]) card.delayMs = pick(0, 300, 1500)
    const before = acknowledged.size
    await site.step(pick(100, 1000, 3000))
    if (acknowledged.size > before && random() < 0.2) await crash('hub')()
  }
  mend()
  loseAcks = 0
  for (const { card } of [site, hub]) card.recover()
  await site.drained()

  const { atAgent, atHub } = await site.records()
  t.strictSame(atHub, atAgent, 'the hub has every record once, and none that the agent lost')
  t.strictSame(premature, [], 'nothing was sent before it was on the card')
  t.strictSame(forgotten, [], 'what the hub acknowledged outlived its crashes')
  const published = site.store
    .all('SELECT body FROM sync_publications WHERE body NOTNULL')
    .map(({ body }) => JSON.parse(body))
  t.strictSame(hub.notes, Object.fromEntries(published.map(it => [it.key, it.value])))
  t.match(await agent.get('/api/sync'), { lost: { samples: 0, records: 0 }, rejected: 0 })
  seen.acknowledged = (seen.acknowledged ?? 0) + acknowledged.size
}

const seen = {}
for (const seed of SEEDS)
  await t.test(`records reach the hub once through faults, seed ${seed}`, t => story(t, seed, seen))

t.test('the stories had every kind of fault', async t => {
  t.comment(seen)
  t.equal(Object.keys(seen).length, 9)
  t.ok(seen.acknowledged > 200 * SEEDS.length)
})
