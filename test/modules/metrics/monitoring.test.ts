import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { createServer } from 'node:http'
import t from 'tap'
import { httpRequest } from '../../../src/base/http-client.ts'
import {
  acquainted,
  envelopeOf,
  eventually,
  GATEWAY,
  GREENHOUSE,
  startAgent,
  startHub,
} from '../../support/mesh.ts'
import { MODEL_KEY, startModelServer } from '../../support/model-server.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'
import { samplesIn } from './scrape.ts'

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736'
const SPAN = '00f067aa0ba902b7'
const traceparent = `00-${TRACE}-${SPAN}-01`
const PASSED_ON = new RegExp(`^00-${TRACE}-(?!${SPAN})[\\da-f]{16}-01$`)
const traced = { 'x-api-key': OWNER_KEY, traceparent }

const PROFILE = `
devices:
  probe: { driver: ds18b20, gpio: 4, every: 10s }
  pump: { driver: relay, gpio: 17, maxOn: 60s, minOff: 10m }
  fridge: { driver: relay, gpio: 22, safe: on, maxOff: 10m }
access:
  keys:
    prometheus: { logs: yes }
    narrow: { capabilities: [read_output] }
`
const scrape = async (rig, key = OWNER_KEY) =>
  samplesIn((await rig.api('GET', '/metrics', undefined, { authorization: `Bearer ${key}` })).body)
const keyOf = async (rig, name) => (await rig.api('POST', '/api/keys', { name })).body.key
const namesIn = samples => [...new Set(Object.keys(samples).map(series => series.split('{')[0]))]

async function startReceiver(t) {
  const heard = []
  const server = createServer((request, response) => {
    heard.push({ path: request.url, traceparent: request.headers.traceparent })
    response.end('{}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return { heard, url: `http://127.0.0.1:${server.address().port}` }
}

t.test('a sensor that fails loses its value, and shows its status and age', async t => {
  const rig = await startRig(t, PROFILE, { values: { probe: 4.5 } })
  const value = 'hercules_channel_value{channel="probe",quantity="temperature",unit="°C"}'
  t.has(await scrape(rig), {
    [value]: 4.5,
    'hercules_channel_status{channel="probe",status="ok"}': 1,
    hercules_simulated: 1,
  })
  rig.unplug('probe')
  await rig.advance('10m')
  const samples = await scrape(rig)
  t.notOk(value in samples)
  t.has(samples, {
    'hercules_channel_status{channel="probe",status="ok"}': 0,
    'hercules_channel_status{channel="probe",status="failed"}': 1,
    'hercules_channel_age_seconds{channel="probe"}': 600,
    [`hercules_alerts{severity="${rig.alerts()[0].severity}"}`]: 1,
  })
})

t.test('on-time, refusals and requests are counted from the start, not from the first scrape', async t => {
  const rig = await startRig(t, PROFILE)
  await rig.say('turn on the pump for 20 seconds')
  await rig.advance('5s')
  t.has(await scrape(rig), {
    'hercules_output_on{output="pump"}': 1,
    'hercules_output_on_seconds_total{output="pump"}': 5,
  })
  await rig.advance('55s')
  await rig.put('pump', { on: true })
  await rig.put('fridge', { on: false, for: '30s' })
  await rig.advance('40s')
  await rig.reload(PROFILE.replace('60s', '50s'))
  t.has(await scrape(rig), {
    'hercules_output_on{output="pump"}': 0,
    'hercules_output_on_seconds_total{output="pump"}': 20,
    'hercules_output_on_seconds_total{output="fridge"}': 70,
    'hercules_output_switches_total{output="pump"}': 2,
    'hercules_output_refusals_total{output="pump",code="MIN_OFF"}': 1,
    'hercules_output_refusals_total{output="pump",code="DAILY_LIMIT"}': 0,
    'hercules_requests_total{mode="skill",status="ok"}': 1,
    'hercules_requests_total{mode="tool",status="refused"}': 1,
    'hercules_request_duration_seconds_bucket{mode="tool",le="+Inf"}': 2,
    'hercules_request_duration_seconds_count{mode="tool"}': 2,
  })
})

t.test('a key sees what its rights allow, and its scrapes do not flood the audit log', async t => {
  const rig = await startRig(t, PROFILE)
  t.equal((await rig.api('GET', '/metrics', undefined, {})).status, 401)
  const open = ['hercules_info', 'hercules_simulated', 'hercules_storage_failing', 'hercules_peers_untrusted']
  const channels = ['hercules_channel_value', 'hercules_channel_status', 'hercules_channel_age_seconds']
  t.same(namesIn(await scrape(rig, await keyOf(rig, 'narrow'))), [...open, 'hercules_output_on'])
  t.same(namesIn(await scrape(rig, await keyOf(rig, 'plain'))), [...open, ...channels, 'hercules_output_on'])
  const key = await keyOf(rig, 'prometheus')
  t.same(namesIn(await scrape(rig, key)), namesIn(await scrape(rig)))
  await scrape(rig, key)
  await rig.advance('61m')
  await scrape(rig, key)
  const { entries } = await rig.get('/api/audit')
  t.equal(entries.filter(({ caller }) => caller === 'key:prometheus').length, 2)
})

t.test('an agent and a hub count their answers, and whom they turn away', async t => {
  const options = { with: { access: { keys: { slow: { requestsPerMinute: 1 } } } } }
  for (const node of [
    await startAgent(t, 'north', GATEWAY, options),
    await startHub(t, 'hub', 'hub', options),
  ]) {
    const slow = await node.addKey('slow')
    for (const key of [null, 'wrong', slow, slow]) await node.api('GET', '/api/peers', undefined, key)
    await node.api('GET', '/nowhere')
    const samples = samplesIn(await node.get('/metrics'))
    const countOf = code => samples[`hercules_http_responses_total{code="${code}"}`]
    t.same([200, 401, 404, 429, 500].map(countOf), [2, 2, 1, 1, 0])
  }
})

t.test('the log has a line for what mattered, under its trace, and no words', async t => {
  const rig = await startRig(t, PROFILE)
  await rig.ask('is the pump on?')
  await rig.api('PUT', '/api/outputs/pump', { on: true }, traced)
  await rig.ask('remember that the safe code is marmalade')
  await rig.ask('sing of marmalade', { intent: 'marmalade' })
  t.match(
    rig.logged.filter(({ message }) => message === 'Answered'),
    [
      { traceId: TRACE, caller: 'owner', operation: 'set_output', status: 'ok', actions: 1 },
      { traceId: /^[\da-f]{32}$/, operation: 'ask', status: 'ok' },
      { operation: 'ask', status: 'unhandled' },
    ],
  )
  t.has(
    rig.logged.find(({ message }) => message === 'pump on'),
    { traceId: TRACE },
  )
  t.notMatch(JSON.stringify([rig.logged, await scrape(rig)]), /marmalade/)
})

t.test('a trace reaches every kind of model, a declared tool and a callback', async t => {
  const [model, receiver] = [await startModelServer(t), await startReceiver(t)]
  const dialects = ['ollama', 'yandex-native', 'yandex-openai', 'openai']
  const rig = await startRig(
    t,
    JSON.stringify({
      llm: dialects.map(dialect => model.provider(dialect)),
      tools: { forecast: { kind: 'http', description: 'The forecast.', url: `${receiver.url}/forecast` } },
      access: { owner: { replyTo: [`${receiver.url}/hook`] } },
    }),
  )
  model.script(
    { status: 401 },
    { status: 401 },
    { status: 401 },
    { call: ['forecast', {}] },
    { text: 'Rain.' },
  )
  const envelope = envelopeOf('will it rain?', { replyTo: `${receiver.url}/hook` })
  t.has((await rig.api('POST', '/api/mesh/intent', envelope, traced)).body, { traceId: TRACE })
  await eventually('the callback', () => rig.advance(0).then(() => receiver.heard.length === 2))
  t.same(
    model.requests.map(({ dialect }) => dialect),
    [...dialects, 'openai'],
  )
  const sent = [...model.requests.map(({ headers }) => headers), ...receiver.heard].map(
    each => each.traceparent,
  )
  for (const header of sent) t.match(header, PASSED_ON)
  t.equal(new Set(sent).size, 7, 'each has a span of its own')
  t.has(
    rig.logged.find(({ message }) => message === 'A model request failed'),
    { traceId: TRACE },
  )
  t.has(
    rig.logged.find(({ message }) => message === 'Answered'),
    { traceId: TRACE, mode: 'direct', tokens: 200 },
  )
  t.notMatch(JSON.stringify(rig.logged), MODEL_KEY)
  t.has(await scrape(rig), {
    'hercules_model_up{model="ollama/scripted",position="1"}': 0,
    'hercules_model_requests_total{model="ollama/scripted",position="1",outcome="failed"}': 1,
    'hercules_model_requests_total{model="openai/scripted",position="4",outcome="answered"}': 2,
    'hercules_model_tokens_total{model="openai/scripted",position="4"}': 200,
    'hercules_requests_total{mode="direct",status="ok"}': 1,
  })

  for (const traceId of ['след\r\nx-extra: 1', '0'.repeat(32), `${TRACE}\n`]) {
    model.script({ text: 'Rain.' })
    t.has(await rig.ask('will it rain?', { traceId }), { status: 'ok', traceId })
    t.equal(model.requests.at(-1).headers.traceparent, undefined)
  }
})

t.test('a trace crosses peers and the hub, and both sides report their links', async t => {
  const hub = await startHub(t)
  const north = await startAgent(t, 'north', GREENHOUSE, { hub })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { hub, peers: [north] })
  await acquainted(gateway, north)
  const introduced = async () => (await hub.api('POST', '/api/hub/list_agents')).body.agents.length === 2
  await eventually('both to link', introduced)
  const post = async (node, path, body) => {
    const request = {
      method: 'POST',
      headers: { 'x-api-key': node.ownerKey, traceparent, connection: 'close' },
    }
    const signal = AbortSignal.timeout(60_000)
    return JSON.parse(
      (await httpRequest(node.url + path, { ...request, body: JSON.stringify(body), signal })).body,
    )
  }
  const toNorth = []
  const overhear = ({ request }) =>
    request.socket.localPort === north.port && request.method === 'POST' && toNorth.push(request.headers)
  subscribe('http.server.request.start', overhear)
  t.teardown(() => void unsubscribe('http.server.request.start', overhear))
  const question = 'what is the soil moisture?'
  t.has(await post(gateway, '/api/mesh/intent', envelopeOf(question)), { agent: 'north', traceId: TRACE })
  t.has(
    gateway.logged.find(({ message }) => message === 'Answered'),
    { traceId: TRACE, forwards: 1 },
  )
  t.match(toNorth, [{ traceparent: PASSED_ON }])
  t.has(await post(hub, '/api/fleet/north/intent', envelopeOf(question)), { traceId: TRACE })
  await post(gateway, '/api/hub/proxy_query', { target: 'north', mode: 'ask-base', query: question })
  t.has(
    hub.logged.find(({ message }) => message === 'Passed a question on'),
    { traceId: TRACE, answered: 0 },
  )
  const { entries } = await north.get(`/api/audit?traceId=${TRACE}`)
  t.same(
    entries.map(({ operation }) => operation),
    ['proxy_query ask-base', 'ask', 'ask'],
  )
  t.has(await gateway.ask(question, { traceId: 'след\n1' }), { status: 'ok', traceId: 'след\n1' })

  t.has(samplesIn(await gateway.get('/metrics')), {
    'hercules_peer_online{peer="north",role="agent"}': 1,
    hercules_sync_linked: 1,
    'hercules_sync_lost_total{kind="samples"}': 0,
  })
  await north.stop()
  const fleet = async (key?) => samplesIn(await hub.get('/metrics', key))
  await eventually(
    'north to be offline',
    async () => (await fleet())['hercules_fleet_online{agent="north"}'] === 0,
  )
  t.has(await fleet(), { hercules_fleet_agents: 2, 'hercules_fleet_online{agent="gateway"}': 1 })
  t.has(await fleet(), { 'hercules_fleet_simulated{agent="north"}': 1 })
  t.notMatch(namesIn(await fleet(await hub.addKey('plain'))).join(), /fleet/)
})
