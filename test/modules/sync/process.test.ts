import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { newIdentity } from '../../../src/access/data-folder.ts'
import { dialWithKey } from '../../../src/modules/sync/link/dial.ts'
import { selfSigned } from '../../../src/access/identity/certificate.ts'
import { envelopeOf, eventually, MESH_KEY, startHub } from '../../support/mesh.ts'
import { runCli, spawnCli, startAgent } from '../../support/process.ts'
import { scratchFolder } from '../../support/storage.ts'
import { fridge, recordsAt } from './site.ts'

t.setTimeout(180_000)

const KEY = 'the-owner-key-of-both'
const NO_MDNS = 'mesh: { mdns: false }'

function fileOf(name, text) {
  const file = join(scratchFolder(), name)
  writeFileSync(file, text)
  return file
}

/** As nginx does it: ends TLS, strips `/edge`, and passes the upgrade on in clear. */
async function startProxy(t, port) {
  const { privateKey: key } = newIdentity()
  const cert = selfSigned(key, { CN: 'localhost' }, '41')
  const requests = []
  const server = createServer({ key, cert }).on('upgrade', ({ url, headers }, socket) => {
    requests.push(url)
    if (!url.startsWith('/edge/')) return void socket.end('HTTP/1.1 404 Not Found\r\n\r\n')
    const hub = connect(port, '127.0.0.1')
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`)
    hub.write(`GET ${url.slice('/edge'.length)} HTTP/1.1\r\n${lines.join('')}\r\n`)
    socket.on('error', () => hub.destroy()).pipe(hub)
    hub.on('error', () => socket.destroy()).pipe(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => void server.close())
  return {
    url: `https://localhost:${server.address().port}/edge/`,
    authority: fileOf('ca.pem', cert),
    requests,
  }
}

t.test('an agent links with a key through an HTTPS proxy, whose certificate it checks', async t => {
  const hub = await startHub(t)
  const proxy = await startProxy(t, hub.port)
  const key = await hub.addKey('agent-fridge')
  await t.rejects(dialWithKey(hub.access, proxy.url, key), /self.signed/)
  t.same(proxy.requests, [], 'the key did not go to a proxy that nobody vouches for')

  const profile = fileOf('fridge.yaml', fridge({ hub: `url: "${proxy.url}", apiKey: ${key}`, more: NO_MDNS }))
  const agent = await startAgent(t, profile, { env: { NODE_EXTRA_CA_CERTS: proxy.authority } })
  await agent.api('PUT', '/api/outputs/fan', { on: true })
  await eventually(
    'the action at the hub',
    async () => (await hub.get('/api/fleet/fridge/actions')).actions?.length,
  )
  const { body } = await hub.api('POST', '/api/fleet/fridge/intent', envelopeOf('is the fan on?'))
  t.match(body, { status: 'ok', agent: 'fridge', result: { text: /\bon\b/ } })

  const { stdout } = await runCli(['fleet', '--url', hub.url], { env: { HERCULES_API_KEY: hub.ownerKey } })
  t.match(stdout, /^AGENT +LINK.*\nfridge +up +\S+Z +\d\S+ +\d+ +0 +0 +none\n$/)
})

t.test('killing either process in mid-flow loses and repeats nothing', async t => {
  const env = { HERCULES_MESH_KEY: MESH_KEY, HERCULES_API_KEY: KEY }
  const [hubFolder, folder] = [scratchFolder(), scratchFolder()]
  const hubProfile = fileOf('hub.yaml', NO_MDNS)
  const runHub = async port => {
    const child = spawnCli(['hub', hubProfile, '--host', '127.0.0.1', '--port', port, '--data', hubFolder], {
      env,
    })
    t.teardown(child.kill)
    return { ...child, url: (await child.printed(/"url":"(http:[^"]+)"/))[1] }
  }
  let hub = await runHub('0')
  const profile = fileOf('fridge.yaml', fridge({ hub: `url: "${hub.url}"`, every: '1s', more: NO_MDNS }))
  let agent = await startAgent(t, profile, { folder, env })

  let acknowledged = 0
  const work = async () => {
    for (let n = 0; n < 100; n++) {
      const response = await agent.api('PUT', '/api/outputs/fan', { on: n % 2 === 0 }).catch(() => undefined)
      if (!response) return
      acknowledged++
      await sleep(5)
    }
  }
  for (const victim of ['hub', 'agent']) {
    await eventually('a link', async () => (await agent.api('GET', '/api/sync')).body.linked, 60_000)
    const goal = acknowledged + 20
    const working = work()
    await eventually('some actions', () => acknowledged >= goal)
    await (victim === 'hub' ? hub : agent).kill()
    await working
    if (victim === 'hub') hub = await runHub(new URL(hub.url).port)
    else agent = await startAgent(t, profile, { folder, env })
  }

  // With no sensors it records nothing more, so the two can be compared.
  writeFileSync(profile, `agent: { id: fridge }\nhub: { url: "${hub.url}" }\n${NO_MDNS}`)
  await agent.api('POST', '/api/reload')
  const client = ({ url }) => ({
    get: async path => (await fetch(url + path, { headers: { 'x-api-key': KEY } })).json(),
  })
  const atAgent = await recordsAt(client(agent), '/api')
  await eventually('the queue to drain', async () => {
    const { linked, waiting } = await client(agent).get('/api/sync')
    return linked && waiting.samples + waiting.records === 0
  })
  t.ok(atAgent.actions.length >= acknowledged)
  t.strictSame(await recordsAt(client(hub), '/api/fleet/fridge'), atAgent)
})
