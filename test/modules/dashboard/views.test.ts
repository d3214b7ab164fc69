import { once } from 'node:events'
import { get } from 'node:http'
import t from 'tap'
import { memoryOnAgent } from '../../../src/modules/memory/api.ts'
import { ChangeFeed } from '../../../src/modules/dashboard/changes.ts'
import { listen } from '../../../src/server/listener.ts'
import { base, join, share, viaHub } from '../garden/support.ts'
import { acquainted, envelopeOf, eventually, FRIDGE, GATEWAY, startHub } from '../../support/mesh.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'

const BED = `
agent: { id: bed, name: Bed, timezone: Europe/Moscow }
devices:
  soil: { driver: ads1115, input: 0, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [soil moisture, влажность почвы] }
  probe: { driver: ds18b20, gpio: 4, limits: { max: 30 } }
  door: { driver: gpio-input, gpio: 27 }
  co2: { driver: mh-z19, port: /dev/ttyUSB0 }
  pump: { driver: relay, gpio: 17, activeLow: true, names: [pump, насос], maxOn: 60s }
  fan: { driver: pwm, gpio: 18 }
rules:
  cool: { when: probe > 30, hold: fan }
  open: { when: door == on, then: [{ alert: The door is open }] }
`
const startBed = t => startRig(t, BED, { values: { soil: 50, probe: 20, door: 0 } })

/** Reads an event stream over a real connection. */
async function watch(t, url: string, key: string) {
  const request = get(`${url}/api/events`, { headers: { authorization: `Bearer ${key}` }, agent: false })
  t.teardown(() => void request.destroy())
  const [response] = await once(request, 'response')
  const stream = { text: '', ended: false, type: response.headers['content-type'] }
  response.on('data', chunk => (stream.text += chunk)).on('error', () => {})
  response.on('close', () => (stream.ended = true))
  return stream
}

const topicsIn = ({ text }) =>
  [...text.matchAll(/^event: change\ndata: (.*)\n\n/gm)].map(it => JSON.parse(it[1]).topics)

await t.test('an agent describes its devices and their wiring', async t => {
  const rig = await startBed(t)
  rig.unplug('probe')
  rig.release('door')
  const about = await rig.get('/api/about')
  t.has(about, { role: 'agent', id: 'bed', simulated: true, timezone: 'Europe/Moscow', hasModel: false })
  t.equal(Date.parse(about.now), rig.clock.now())
  t.has(about.channels, [
    { names: { en: 'soil moisture', ru: 'влажность почвы' }, unit: '%', override: { value: 50 } },
    { quantity: 'temperature', limits: { max: 30 }, override: { fault: 'unplugged' } },
    { binary: true, opens: true },
  ])
  t.notOk(about.channels[2].override)
  t.has(about.outputs, [{ id: 'pump', safe: false, pwm: false, limits: { maxOnMs: 60_000 } }, { pwm: true }])
  t.match((await rig.get('/api/rules?language=ru')).rules[0].description, /^когда температура выше 30 °C,/)

  const { pins, devices } = await rig.get('/api/wiring')
  t.same(
    pins.flatMap(({ pin, uses }) => uses.map(({ device, role }) => `${pin} ${device} ${role}`)),
    ['3 soil sda', '5 soil scl', '7 probe 1-wire', '11 pump output', '12 fan output', '13 door input'],
  )
  t.same(
    pins.filter(({ kind }) => kind === 'ground').map(({ pin }) => pin),
    [6, 9, 14, 20, 25, 30, 34, 39],
  )
  t.equal(new Set(pins.flatMap(({ gpio }) => gpio ?? [])).size, 28)
  t.has(devices[0], { id: 'pump', pins: [11], activeLow: true })
  t.match(devices.at(-1), { id: 'co2', pins: { length: 0 }, address: '/dev/ttyUSB0' })

  const { key } = (await rig.api('POST', '/api/keys', { name: 'panel' })).body
  for (const url of ['/api/about', '/api/wiring', '/api/runs', '/api/events'])
    t.equal((await rig.api('GET', url, undefined, { 'x-api-key': key })).status, 403, url)
})

await t.test('runs say when outputs ran, and who holds one now', async t => {
  const rig = await startBed(t)
  const start = rig.clock.now()
  const runs = async (from?, to?) => {
    const period = from === undefined ? '' : `?from=${timeAt(from)}&to=${timeAt(to)}`
    const seconds = time => time && (Date.parse(time) - start) / 1000
    return (await rig.get(`/api/runs${period}`)).runs.map(it => [
      it.output,
      seconds(it.from),
      seconds(it.to) ?? it.by,
    ])
  }
  const timeAt = seconds => new Date(start + seconds * 1000).toISOString()
  await rig.put('pump', { on: true, for: '20s' })
  await rig.advance('100s')
  await rig.put('pump', { on: true, for: '30s' })
  await rig.restart({ how: 'kill', down: '200s' })
  rig.set('probe', 35)
  await rig.advance('10s')
  t.same(await runs(0, 1000), [
    ['pump', 0, 20],
    ['pump', 100, 100],
    ['fan', 300, 'rule:cool'],
  ])
  const { totals } = await rig.get(`/api/runs?from=${timeAt(0)}&to=${timeAt(1000)}`)
  t.has(totals, { pump: { runs: 2, ms: 20_000, interrupted: 1 }, fan: { runs: 1, ms: 10_000 } })
  t.same(await runs(5, 10), [['pump', 0, 10]])
  t.same(await runs(30, 90), [])
  t.same(await runs(), [['fan', 300, 'rule:cool']])
  await rig.put('fan', { on: true, for: '1m' })
  t.same(await runs(), [['fan', 300, 'owner']])
})

await t.test('events name what changed, together, and end with their session', async t => {
  const rig = await startBed(t)
  const listener = await listen(rig.server, rig.runtime.access, {
    host: '127.0.0.1',
    port: 0,
  })
  t.teardown(() => listener.close())
  const { token } = (await rig.api('POST', '/api/sessions', { key: OWNER_KEY })).body
  const stream = await watch(t, listener.url, token)
  t.equal(stream.type, 'text/event-stream')
  const after = async change => {
    stream.text = ''
    await change()
    await rig.advance(500)
    return eventually('a change', () => topicsIn(stream)[0])
  }
  t.same((await after(() => rig.put('pump', { on: true }))).sort(), ['actions', 'devices'])
  t.same((await after(() => rig.set('door', 1))).sort(), ['about', 'alerts', 'devices', 'rules'])
  const [{ id }] = rig.alerts()
  t.same(await after(() => rig.api('POST', `/api/alerts/${id}/acknowledge`)), ['alerts'])
  t.same(await after(() => rig.api('POST', '/api/facts', { text: 'The key is under the pot' })), ['facts'])
  const rule = { when: 'soil < 30', hold: 'fan' }
  const propose = async () => {
    const { body } = await rig.api('POST', '/api/proposed-rules', { id: 'water', rule })
    t.same(body.channels, ['soil'], 'a backtest says which channels to draw')
  }
  t.same(await after(propose), ['approvals'])

  stream.text = ''
  const entries = async () => (await rig.get('/api/audit')).entries.length
  const before = await entries()
  await rig.get('/api/devices')
  t.equal(await entries(), before, "the page's own reads are not audited")
  await rig.advance('2500ms')
  await eventually('a heartbeat', () => stream.text.includes(new Date(rig.clock.now()).toISOString()))
  t.notMatch(topicsIn(stream).join(), /actions|alerts|approvals|facts|about/)

  await rig.api('DELETE', '/api/sessions/current', undefined, { authorization: `Bearer ${token}` })
  await rig.advance(500)
  await eventually('the end', () => stream.ended)

  const many = []
  while (many.length < 33) many.push(await watch(t, listener.url, OWNER_KEY))
  await eventually('the oldest to be dropped', () => many[0].ended)
  t.equal(many.filter(({ ended }) => ended).length, 1)
})

await t.test('an open page is told when the clock has been set', async t => {
  const rig = await startRig(t, GATEWAY, { synchronised: false })
  const address = { host: '127.0.0.1', port: 0 }
  const listener = await listen(rig.server, rig.runtime.access, address)
  t.teardown(() => listener.close())
  const stream = await watch(t, listener.url, OWNER_KEY)
  rig.clock.setWall(rig.clock.now(), { synchronised: true })
  await rig.advance('5s')
  await eventually('two heartbeats', () => stream.text.match(/heartbeat/g)?.length === 2)
  t.ok(topicsIn(stream).flat().includes('about'))
})

await t.test('a reader that takes nothing is dropped, and with none left nothing is watched', async t => {
  const { records } = (await startRig(t, GATEWAY)).runtime
  let looks = 0
  const changes = new ChangeFeed(records, { devices: { state: () => looks++ } })
  await records.clock.advance('1m')
  t.equal(looks, 0)
  const stream = changes.listen(new AbortController().signal, () => true)
  await records.clock.advance('1m')
  t.ok(stream.destroyed)
  const soFar = looks
  await records.clock.advance('1m')
  t.equal(looks, soFar)
})

await t.test('a HEAD leaves no work behind it', async t => {
  const rig = await startBed(t)
  const head = url => rig.server.inject({ method: 'HEAD', url, headers: { 'x-api-key': OWNER_KEY } })
  const [{ history }, { facts }] = [rig.runtime.control, await rig.runtime.modules.need(memoryOnAgent)]
  const walks = t.capture(history, 'walkAsRecorded', history.walkAsRecorded)
  for (const url of ['/api/history/soil?format=csv', '/api/report'])
    t.has(await head(url), { statusCode: 200, body: '' })
  t.has(await head('/api/events'), { statusCode: 200, headers: { 'content-type': 'text/event-stream' } })
  const looks = t.capture(facts, 'recall', facts.recall)
  await rig.advance('10s')
  t.same([walks().length, looks().length], [0, 0])
  await rig.get('/api/history/soil?format=csv')
  t.ok(walks().length > 0, 'a GET does read the history')
})

await t.test('a hub shows what its fleet does, within its grants and with no words', async t => {
  const hub = await startHub(t)
  const stream = await watch(t, hub.url, hub.ownerKey)
  const granting = { access: { hubs: { all: { logs: true } } } }
  const [north, pharmacy, shy, gone] = await Promise.all([
    join(t, hub, 'north', granting),
    join(t, hub, 'pharmacy', granting, FRIDGE),
    join(t, hub, 'shy', {}, GATEWAY),
    join(t, hub, 'gone'),
  ])
  await eventually('news of the fleet', () => topicsIn(stream).flat().includes('fleet'))
  t.has(await hub.get('/api/about'), { role: 'hub', id: 'hub', simulated: false })
  await Promise.all([north, shy].map(agent => agent.reload({ peers: [pharmacy] })))
  await acquainted(pharmacy, north, shy)
  await gone.stop()

  const question = 'how cold is the fridge?'
  const relay = (id, fields?) => hub.api('POST', `/api/fleet/${id}/intent`, envelopeOf(question, fields))
  const { traceId } = (await relay('north')).body
  const lost = await relay('gone', { traceId: 'lost' })
  t.equal(lost.status, 503)
  await relay('nobody')
  const own = await shy.ask(question)
  await pharmacy.ask('remember that the safe code is marzipan')
  await pharmacy.ask('hello', { intent: 'marzipan' })
  await pharmacy.ask(question, { traceId: 'made of marzipan' })
  await share(pharmacy, 'door', 'Keep the door shut.', { title: 'Doors' })
  for (const agent_id of ['north', 'gone'])
    await viaHub(hub, 'propose_import', { agent_id, skill_id: 'pharmacy/door' })
  const [{ proposal_id }] = (await base(north, 'list_proposals')).proposals
  await base(north, 'reject_import', { proposal_id })

  const paths = ['traffic', 'traces', `traces/${traceId}`, 'skill-use', 'proposals', 'lessons']
  const views = await Promise.all(paths.map(path => hub.get(`/api/${path}`)))
  const [traffic, { traces }, trace, { uses }, { proposals }, { lessons }] = views
  t.notMatch(JSON.stringify(views), /marzipan|how cold/)
  t.strictSame([traffic.missing, traffic.withheld], [['gone'], ['shy']])
  const edge = (from, to) => traffic.edges.find(it => it.from === from && it.to === to)
  for (const [from, to] of [
    ['hub', 'north'],
    ['north', 'pharmacy'],
    ['shy', 'pharmacy'],
  ])
    t.has(edge(from, to), { count: 1, failures: 0 }, `${from} to ${to}`)
  t.has(edge('hub', 'gone'), { count: 1, failures: 1 })
  t.has(edge('(clients)', 'pharmacy'), { count: 3 })
  t.notOk(edge('shy', 'hub'), 'sending records is not asking')
  t.notOk(edge('(clients)', 'shy'))
  t.same(
    traffic.nodes.map(({ id }) => id),
    ['hub', 'gone', 'north', 'pharmacy', 'shy', '(clients)'],
  )

  t.same(
    trace.steps.map(({ caller, agent, callee }) =>
      callee ? `${agent} asks ${callee}` : `${caller} at ${agent}`,
    ),
    [
      'owner at hub',
      'hub asks peer:north',
      'hub:hub at north',
      'north asks peer:pharmacy',
      'peer:north at pharmacy',
    ],
  )
  t.has(
    traces.find(it => it.traceId === traceId),
    { caller: 'owner', status: 'ok', agents: ['hub', 'north', 'pharmacy'] },
  )
  t.match(await hub.get(`/api/traces/${own.traceId}`), {
    steps: { length: 1 },
    missing: { length: 0 },
    withheld: ['shy'],
  })
  t.equal((await hub.api('GET', '/api/traces/unknown')).status, 404)
  t.has(uses[0], { agentId: 'pharmacy', skill: 'read_channel', count: 3, failures: 0 })
  t.same(proposals.map(({ agentId, state, title }) => [agentId, state, title]).sort(), [
    ['gone', 'queued', lessons[0].title],
    ['north', 'rejected', lessons[0].title],
  ])

  const key = await hub.addKey('panel')
  for (const path of paths) t.equal((await hub.api('GET', `/api/${path}`, undefined, key)).status, 403, path)

  await north.set('soil', 42)
  await north.runtime.records.store.flush()
  const soil = await eventually('a sample', async () => {
    const [channel] = (await hub.get('/api/fleet/north')).channels
    return channel?.latest?.value === 42 && channel
  })
  t.same(soil.labels, { en: 'soil moisture', ru: 'влажность почвы' })
  const { buckets } = await hub.get('/api/fleet/north/history/soil/chart?points=1')
  t.ok(buckets[0].min <= 42 && buckets[0].max >= 42)
  t.match(await hub.get('/api/fleet/north/history/soil/chart?from=2020-01-01'), {
    error: { message: '31 days' },
  })
})

t.test("the wiring names a converter's input for its reader", async t => {
  const rig = await startRig(t, 'devices: { soil: { driver: ads1115, input: 2 } }')
  const addressIn = async language =>
    (await rig.api('GET', '/api/wiring', undefined, { 'x-api-key': OWNER_KEY, 'accept-language': language }))
      .body.devices[0].address
  t.strictSame(
    [await addressIn('en'), await addressIn('ru')],
    ['I²C 1, 0x48, input 2', 'I²C 1, 0x48, вход 2'],
  )
})
