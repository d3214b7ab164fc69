/** What a real agent meets on a bad day, all on loopback: a peer that misbehaves, a line that fails, a webhook. */
import { once } from 'node:events'
import { createServer as createHttpServer } from 'node:http'
import { connect, createServer as createTcpServer } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { createServer as createTlsServer } from 'node:tls'
import { newIdentity } from '../../../src/access/data-folder.ts'
import { Credentials } from '../../../src/access/identity/credentials.ts'
import { SecureChannel } from '../../../src/access/secure-channel.ts'
import { silentLog } from '../../../src/base/log.ts'
import { MESH_KEY, type MeshNode } from '../../support/mesh.ts'

export const OTHER_KEY = 'another-mesh-key-altogether-0123456789'
export const MAY_SWITCH = { access: { peers: { all: { outputs: ['all'] } } } }

async function listening(t, server, port = 0) {
  const sockets = new Set()
  server.on('connection', socket => sockets.add(socket.on('error', () => {})))
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const close = () => {
    server.close()
    for (const socket of sockets) socket.destroy()
  }
  t.teardown(close)
  return { port: server.address().port, url: `http://127.0.0.1:${server.address().port}`, close }
}

/** The manifest of an agent with one pump. */
export function manifestOf(agentId: string, fields = {}) {
  return {
    agentId,
    version: '0.1.0',
    displayName: 'Shed',
    description: '',
    endpoint: '',
    health: '',
    transport: 'http',
    protocol: 1,
    fingerprint: '',
    transports: [],
    auth: { type: 'apikey', header: 'X-Api-Key' },
    capabilities: [],
    models: { primary: null, fallback: [] },
    vocabulary: {
      places: [agentId],
      sensors: [],
      outputs: [{ id: 'pump', names: ['pump'], kind: 'pump', dimmable: false }],
    },
    ...fields,
  }
}

export function credentialsOf(id: string, meshKey = MESH_KEY) {
  return new Credentials({ id, role: 'agent', meshKey, log: silentLog, ...newIdentity() })
}

/** Calls a node over TLS with a card, as a peer does. */
export function callAs(credentials: Credentials, node: MeshNode, method: string, path: string, body?) {
  const channel = new SecureChannel({ host: '127.0.0.1', port: node.port }, credentials)
  const call = channel.call({ method, path, body, signal: AbortSignal.timeout(30_000), accept: () => true })
  return call.finally(() => channel.reset())
}

/**
 * A peer whose answers a test decides. `manifest` and `reply` get the body and the response, and what they
 * return is sent: text as it is, undefined not at all. `heard` is every byte that reached it, decrypted.
 */
export async function startFakePeer(t, id: string, options = {}) {
  const credentials = options.credentials ?? credentialsOf(id, options.meshKey)
  const peer = {
    credentials,
    fingerprint: credentials.fingerprint,
    heard: '',
    requests: [],
    envelopes: [],
    rev: 'first',
    manifest: () => manifestOf(id),
    reply: ({ requestId, traceId }) => replyOf(id, { requestId, traceId }),
    ...options,
  }
  const http = createHttpServer(async (request, response) => {
    const body = JSON.parse((await readText(request)) || 'null')
    const [path] = request.url.split('?')
    peer.requests.push(`${request.method} ${path}`)
    if (body) peer.envelopes.push(body)
    const answers = {
      '/api/mesh/ping': () => ({ rev: peer.rev, load: 0 }),
      '/agent.manifest.json': peer.manifest,
    }
    const answer = await (answers[path] ?? peer.reply)(body, response)
    if (answer !== undefined) response.end(typeof answer === 'string' ? answer : JSON.stringify(answer))
  })
  const tls = createTlsServer({ key: credentials.privateKey, cert: credentials.certificate }, socket => {
    http.emit('connection', socket)
    socket.on('data', bytes => (peer.heard += bytes))
  })
  return Object.assign(peer, await listening(t, tls, options.port))
}

export function replyOf(agent: string, fields) {
  return { status: 'ok', agent, mode: 'skill', result: { text: 'Done.', confidence: 1 }, ...fields }
}

/**
 * The only way to a node. While `losses` is above 0, the next bytes that the node sends are lost with their
 * connection, and it counts down.
 */
export async function behindProxy(t, node: MeshNode) {
  // Calling back would tell the other side the node's own port.
  node.mesh.greet = () => {}
  const proxy = { losses: 0, connections: 0 }
  const server = createTcpServer(near => {
    proxy.connections++
    const far = connect(node.port, '127.0.0.1').on('error', () => {})
    near.pipe(far)
    near.on('close', () => far.destroy())
    far.on('close', () => near.destroy())
    far.on('data', bytes => {
      if (proxy.losses === 0) return void near.write(bytes)
      proxy.losses--
      near.destroy()
    })
  })
  return Object.assign(proxy, await listening(t, server))
}

/** Keeps what is posted to it while `status` is 200. */
export async function startWebhook(t) {
  const webhook = { status: 200, attempts: 0, received: [] }
  const server = createHttpServer(async (request, response) => {
    const body = JSON.parse(await readText(request))
    webhook.attempts++
    if (webhook.status === 200) webhook.received.push({ path: request.url, ...body })
    response.writeHead(webhook.status).end()
  })
  return Object.assign(webhook, await listening(t, server))
}

/** The peers that wait in a node's inbox. */
export async function offersAt(node: MeshNode) {
  // Saving one offer can lead to the next.
  for (let round = 0; round < 3; round++) await node.runtime.records.store.flush()
  return (await node.get('/api/approvals')).approvals.filter(({ kind }) => kind === 'peer')
}
