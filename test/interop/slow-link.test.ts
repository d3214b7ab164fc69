/** Every outgoing client, across a relay that delays each packet by a second, to hosts with one dead address. */
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { parse } from 'yaml'
import { GREENHOUSE, MESH_KEY } from '../support/mesh.ts'
import { addHost, eventually } from '../support/namespaces.ts'
import { CLI, spawnCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
import { ownCertificate } from '../support/strangers.ts'
import { TOKEN } from '../modules/telegram/bot-server.ts'

const FAR = '10.9.0.2'
/** The first has no IPv6 route. The second's IPv6 address is tried first, and never answers. */
const HOSTS = `127.0.0.1 localhost
${FAR} unrouted.test silent.test
2001:db8:2::2 unrouted.test
2001:db8:1::99 silent.test
`
const KEY = 'the-owner-key-of-the-slow-link'
const PROXY = ownCertificate('silent.test')
const PATIENCE_MS = 90_000

t.setTimeout(300_000)
// Debian installs both brokers in /usr/sbin.
process.env.PATH += ':/usr/sbin'

const here = path => fileURLToPath(new URL(path, import.meta.url))

function fileOf(text: string) {
  const file = join(scratchFolder(), 'file.yaml')
  writeFileSync(file, text)
  return file
}

const [near, far] = [await addHost(t), await addHost(t)]
await once(near.spawn('/usr/bin/python3', [here('slow-link/relay.py'), '1']).stdout, 'data')
await near.ip(`link set far netns ${far.name}`)
for (const address of ['10.9.0.1/24', '2001:db8:1::1/64']) await near.ip(`address add ${address} dev near`)
await far.ip(`address add ${FAR}/24 dev far`)
await Promise.all([near.ip('link set near up'), far.ip('link set far up')])

function cliOn(host, args) {
  const withHosts = ['unshare', '-m', 'sh', '-c', 'mount --bind "$0" /etc/hosts && exec "$@"', fileOf(HOSTS)]
  const command = ['ip', 'netns', 'exec', host.name, ...withHosts, ...CLI]
  const env = { HERCULES_API_KEY: KEY, HERCULES_MESH_KEY: MESH_KEY, NODE_EXTRA_CA_CERTS: PROXY.cert }
  const started = spawnCli(args, { command, env, lifeMs: 280_000 })
  t.teardown(started.kill)
  return started
}

async function startNode(host, command, port, profile) {
  const where = [
    '--host',
    host === far ? FAR : '127.0.0.1',
    '--port',
    String(port),
    '--data',
    scratchFolder(),
  ]
  const node = cliOn(host, [...command, fileOf(profile), ...where])
  await node.printed(/"url":"http/)
  const api = async (path, body?) => {
    const data = body ? ['-d', JSON.stringify(body)] : []
    const url = `http://${where[1]}:${port}${path}`
    return JSON.parse(
      await host.run('curl', ['-s', '--noproxy', '*', '-H', `x-api-key: ${KEY}`, ...data, url]),
    )
  }
  return { ...node, api }
}

let served = ''
far.spawn(process.execPath, [here('slow-link/services.mjs'), FAR]).stdout.on('data', text => (served += text))
far.spawn('mosquitto', ['-c', fileOf(`listener 1883 ${FAR}\nallow_anonymous true\n`)], { stdio: 'ignore' })
const secured = `openssl-listen:8443,fork,verify=0,cert=${PROXY.cert},key=${PROXY.key}`
far.spawn('socat', [secured, `tcp:${FAR}:8420`], { stdio: 'ignore' })
far.spawn('nats-server', ['-a', FAR], { stdio: 'ignore' })
const [hub] = await Promise.all([
  startNode(far, ['hub'], 8420, 'extends: hub\nmesh: { mdns: false }'),
  startNode(far, ['run', '--simulate'], 8421, `${GREENHOUSE}mesh: { mdns: false, grpc: { port: 8422 } }`),
])
const { key: apiKey } = await hub.api('/api/keys', { name: 'agent-silent' })

t.jobs = 2
for (const [id, port, prefer, link] of [
  ['unrouted', 8431, 'https', {}],
  ['silent', 8432, 'grpc', { url: 'https://silent.test:8443', apiKey }],
] as const) {
  t.test(`every client reaches ${id}.test`, { timeout: 280_000 }, async t => {
    const host = `${id}.test`
    const services = `http://${host}:8000`
    const profile = {
      agent: { id },
      devices: { probe: { driver: 'ds18b20' } },
      rules: parse('always: { when: probe > -50, then: [{ alert: It is warm }] }'),
      alerts: { webhook: { url: `${services}/hook` } },
      llm: [{ provider: 'openai', url: services, model: 'scripted' }],
      telegram: { token: TOKEN, url: services },
      mqtt: { url: `mqtt://${host}` },
      hub: { url: `http://${host}:8420`, ...link },
      mesh: {
        mdns: false,
        peers: [`http://${host}:8421`],
        prefer,
        grpc: { port: 0 },
        nats: { servers: [`nats://${host}`] },
      },
    }
    const agent = await startNode(near, ['run', '--simulate'], port, JSON.stringify(profile))
    const ask = message =>
      agent.api('/api/mesh/intent', {
        requestId: message,
        sender: 'test',
        intent: 'ask',
        payload: { message },
      })
    const isOnline = ({ online, role, agentId }) =>
      online && role === 'agent' && !['unrouted', 'silent'].includes(agentId)
    const reached = {
      'the webhook': () => served.includes(`${host}:8000 /hook`),
      Telegram: async () => (await agent.api('/api/telegram')).bot,
      MQTT: () => agent.output.stdout.includes('Connected to the MQTT broker'),
      NATS: () => agent.output.stdout.includes('Connected to NATS'),
      'the hub': async () => (await agent.api('/api/sync')).linked,
      'the peer': async () => (await agent.api('/api/peers')).peers.some(isOnline),
    }
    for (const [name, check] of Object.entries(reached))
      t.ok(await eventually(name, check, PATIENCE_MS), name)
    t.match(await ask('tell me about marigolds'), { result: { text: /^They like sun/ } })
    t.match(await ask('is the pump on?'), { status: 'ok', via: [id] })
    const warnings = agent.output.stdout.split('\n').filter(line => /"level":"(warn|error)"/.test(line))
    t.strictSame(
      warnings.filter(line => !line.includes('It is warm')),
      [],
      'each at its first attempt',
    )
  })
}
