import { once } from 'node:events'
import { createServer } from 'node:http'
import { encode } from 'dns-packet'
import t from 'tap'
import { Mdns } from '../../../src/modules/mesh/mdns/mdns.ts'
import { silentLog } from '../../../src/base/log.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { startModelServer } from '../../support/model-server.ts'
import { doctor, lan } from './examine.ts'

const PLAIN = 'agent: { id: shed }'

async function serve(t, reply) {
  const requests = []
  const server = createServer(({ url, headers }, response) => {
    requests.push({ url, headers: Object.keys(headers).sort() })
    response.end(typeof reply === 'string' ? reply : JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => new Promise(resolve => server.close(resolve).closeAllConnections())
  t.teardown(close)
  const { port } = server.address()
  return { url: `http://127.0.0.1:${port}`, port, requests, close }
}

function advertise(t, network, clock, fields) {
  const mdns = new Mdns({ host: '::', clock, network, log: silentLog })
  mdns.advertise({
    id: 'north',
    role: 'agent',
    port: 8421,
    path: '/agent.manifest.json',
    rev: '1',
    ...fields,
  })
  t.teardown(() => mdns.close())
}

t.test('agents are listed, and a hub that is found is asked for its health', async t => {
  const [{ card }, clock] = [lan(), new SimulatedClock()]
  const hub = await serve(t, { status: 'ok', agentId: 'hub' })
  advertise(t, card('127.0.0.1'), clock, { id: 'hub', role: 'hub', port: hub.port })
  advertise(t, card('127.0.0.3'), clock)
  const found = await doctor(PLAIN, { clock, network: card('127.0.0.2') })
  t.equal(
    found.mdns,
    'ok: Multicast works on eth0.\nok: Visible: hub (hub at 127.0.0.1), north (agent at 127.0.0.3).',
  )
  t.equal(found.hub, `ok: hub answers at ${hub.url}. It was found by mDNS.`)
})

t.test(
  'where multicast is dropped, the empty discovery is explained and a static peer still answers',
  async t => {
    const [{ card }, clock] = [lan({ dropsMulticast: true }), new SimulatedClock()]
    advertise(t, card('10.0.0.2'), clock)
    const north = await serve(t, { status: 'ok', agentId: 'north' })
    const found = await doctor(`mesh: { peers: ["${north.url}"] }`, { clock, network: card('10.0.0.1') })
    t.match(found.mdns, /warning: No other agent.*may drop multicast.*never crosses subnets.*mesh.peers/)
    t.match(found.peers, /^ok: north answers.*mDNS does not reach it/)
  },
)

t.test('a quiet network, a firewall and a taken port are told apart', async t => {
  const { card } = lan()
  const printer = await card('10.0.0.9').open({}, (_, sender) => {
    if (sender.address !== '10.0.0.9') void printer.send(encode({ type: 'response' }))
  })
  const mdns = async network => (await doctor(PLAIN, { network })).mdns
  t.match(await mdns(card('10.0.0.1')), /ok: No other agent.*Other devices are heard/)
  t.match(await mdns(card('10.0.0.1', { deaf: true })), /^failed: .*own multicast on eth0.*firewall/)
  const open = () => Promise.reject(Object.assign(new Error('bind'), { code: 'EADDRINUSE' }))
  t.match(
    await mdns({ ...card('10.0.0.1'), open }),
    /^failed: mDNS does not work on eth0: another program holds/,
  )
})

t.test('peers and the hub are asked with no key, and each fault has its fix', async t => {
  const [degraded, router, gone, hub] = await Promise.all(
    [{ status: 'degraded', agentId: 'north' }, '<html>', '', { status: 'ok' }].map(reply => serve(t, reply)),
  )
  await gone.close()
  const peers = JSON.stringify([degraded.url, router.url, gone.url])
  const env = { HERCULES_API_KEY: 'o'.repeat(32), HERCULES_MESH_KEY: 'm'.repeat(32) }
  const network = { interfaces: () => t.fail('mDNS is off') }
  const found = await doctor(`mesh: { mdns: off, peers: ${peers} }\nhub: { url: "${hub.url}/" }`, {
    env,
    network,
  })
  t.match(found.peers.split('\n'), [
    /^warning: north .*is degraded/,
    /^failed: .*is not Hercules Edge. Check the port/,
    /^failed: .*ECONNREFUSED.*nothing listens on that port/,
  ])
  t.match(found, { mdns: /^skipped/, hub: /^ok/ })
  for (const { requests } of [degraded, hub]) {
    t.strictSame(requests, [{ url: '/api/health', headers: ['connection', 'host'] }])
  }
})

t.test('the model is tried with a tool call', async t => {
  const server = await startModelServer(t)
  const profile = `llm: [{ provider: ollama, url: "${server.url}", model: scripted }]`
  server.script(
    { call: ['read_channel', { channel: 'temperature' }] },
    { text: '23.7 °C.' },
    { text: 'Warm.' },
  )
  t.match((await doctor(profile)).model, /^ok: ollama\/scripted: It called a tool/)
  t.match((await doctor(profile)).model, /^failed: .*Choose a model that is better with tools/)
})
