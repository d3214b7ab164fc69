// The most memory that callers with no key can make an agent and a hub take, and whether the owner is served.
// npm run bench -- strangers [CONNECTIONS]
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { httpRequest } from '../src/base/http-client.ts'
import { credentialsOf, OTHER_KEY } from '../test/modules/mesh/doubles.ts'
import { spawnCli } from '../test/support/process.ts'
import { scratchFolder } from '../test/support/storage.ts'
import {
  GET_PAGE,
  openConnection,
  ownCertificate,
  unfinishedCalls,
  unfinishedPost,
} from '../test/support/strangers.ts'
import { memory, printTable, profileFile, withCleanUp } from './support.ts'

const CONNECTIONS = Number(process.argv[2] ?? 2000)
const AT_ONCE = 50
const ADDRESSES = 8
const MOST_MB = 160
const CHUNKED = 'POST /api/sessions HTTP/1.1\r\nhost: localhost\r\ntransfer-encoding: chunked\r\n\r\n'
/** Empty messages that each claim to be compressed. */
const GRPC_MESSAGES = Buffer.alloc(15_000, Buffer.from([1, 0, 0, 0, 0]))

const sending =
  (bytes, listener = 'http', tls = listener !== 'http') =>
  async (t, ports, from) =>
    void (await openConnection(t, ports[listener], { from, tls })).write(bytes)

/** They accept a connection and say nothing. There are more than an agent keeps addresses. */
const silentPorts = await Promise.all(
  Array.from({ length: 400 }, async () => {
    const server = createServer(socket =>
      socket
        .on('error', () => {})
        .resume()
        .unref(),
    ).unref()
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return server.address().port
  }),
)
const { privateKey, certificate } = credentialsOf('stranger', OTHER_KEY)
let invented = 0

async function inventPeer(t, { http }) {
  const socket = await openConnection(t, http, { tls: true, key: privateKey, cert: certificate })
  const port = silentPorts[invented++ % silentPorts.length]
  socket.write(`GET /api/mesh/ping?port=${port} HTTP/1.1\r\nhost: localhost\r\n\r\n${GET_PAGE}`)
}

const LOADS = {
  '3,000 unread pages each': sending(GET_PAGE.repeat(3000)),
  'Two unread pages each': sending(GET_PAGE.repeat(2)),
  'The same over HTTPS': sending(GET_PAGE.repeat(2), 'https'),
  'Unfinished sign-ins': sending(unfinishedPost('/api/sessions', 2000)),
  'Oversized sign-ins': sending(unfinishedPost('/api/sessions', 65_000)),
  'Sign-ins in one-byte chunks': sending(CHUNKED + '1\r\nx\r\n'.repeat(2000)),
  'Unfinished headers over TLS': sending(`GET / HTTP/1.1\r\nx: ${'x'.repeat(16_000)}`, 'http', true),
  'Unfinished gRPC calls': (t, { grpc }, from) =>
    grpc && unfinishedCalls(t, grpc, 8, GRPC_MESSAGES, { from }),
  'Invented peers that never answer': inventPeer,
}

async function start(t, command, profile) {
  const folder = scratchFolder()
  const where = ['--host', '127.0.0.1', '--port', '0', '--data', folder]
  const node = spawnCli([...command, profileFile(JSON.stringify(profile)), ...where], { lifeMs: 900_000 })
  t.teardown(node.kill)
  const [, url] = await node.printed(/"url":"(http:[^"]+)"/)
  const portFor = async name => Number((await node.printed(new RegExp(`for ${name}","port":(\\d+)`)))[1])
  const [https, grpc] = await Promise.all([portFor('HTTPS'), profile.mesh.grpc && portFor('gRPC')])
  const key = readFileSync(join(folder, 'owner.key'), 'utf8').trim()
  return { pid: node.child.pid, url, key, ports: { http: Number(new URL(url).port), https, grpc } }
}

async function ownerIsServed({ url, key }) {
  const headers = { 'x-api-key': key, connection: 'close' }
  const asking = httpRequest(`${url}/api/keys`, { headers, signal: AbortSignal.timeout(10_000) })
  return asking.then(
    ({ status }) => status === 200,
    () => false,
  )
}

/** The owner asks, on a new connection from the first of the strangers' addresses, amid each batch. */
async function bear(t, node, load) {
  let served = 0
  for (let opened = 0; opened < CONNECTIONS; opened += AT_ONCE) {
    const batch = Array.from({ length: AT_ONCE }, (_, n) =>
      load(t, node.ports, `127.0.0.${1 + (n % ADDRESSES)}`),
    )
    served += Number(await ownerIsServed(node))
    await Promise.all(batch)
  }
  await sleep(1000)
  return served
}

const rows = [['', 'Peak so far, MB', `Owner served, of ${CONNECTIONS / AT_ONCE}`]]
const dashboard = { tls: { ...ownCertificate(), port: 0 } }
for (const [role, command, profile] of [
  [
    'Agent',
    ['run', '--simulate'],
    { extends: 'greenhouse', dashboard, mesh: { mdns: false, grpc: { port: 0 } } },
  ],
  ['Hub', ['hub'], { extends: 'hub', dashboard, mesh: { mdns: false } }],
] as const) {
  await withCleanUp(async t => {
    const node = await start(t, command, profile)
    const peak = () => Math.round(memory(node.pid, 'VmHWM') * 1.048576)
    rows.push([`${role}, started`, peak()])
    for (const [name, load] of Object.entries(LOADS)) {
      const served = await withCleanUp(t => bear(t, node, load))
      rows.push([`  ${name}`, peak(), served])
      if (peak() > MOST_MB || served < CONNECTIONS / AT_ONCE) process.exitCode = 1
    }
  })
}
printTable(rows)
