import { once } from 'node:events'
import { createSecureServer } from 'node:http2'
import { connect, createServer } from 'node:net'
import { createServer as createTlsServer } from 'node:tls'
import { credentials, loadPackageDefinition, Metadata, status } from '@grpc/grpc-js'
import { loadSync } from '@grpc/proto-loader'
import t from 'tap'
import { MAX_REPLY_BYTES } from '../../../src/base/protocol/limits.ts'
import { envelopeOf, eventually, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { linkOf, senderOf } from '../mesh/transports/conformance.ts'

const GRPC = { mesh: { grpc: { port: 0 }, prefer: 'grpc' }, access: { peers: { all: { outputs: ['all'] } } } }
const { Agent } = loadPackageDefinition(loadSync('proto/hercules/v1/agent.proto', { enums: String })).hercules
  .v1

async function portOf(agent) {
  const { transports } = await agent.get('/agent.manifest.json')
  return Number(new URL(transports.find(({ type }) => type === 'grpc').url).port)
}

async function pair(t) {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: GRPC })
  const gate = await startAgent(t, 'gate', GATEWAY, { with: GRPC, peers: [north] })
  return { north, gate, send: await senderOf(gate, north, 'grpc') }
}

async function listening(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close())
  return server.address().port
}

/** Has `agent` name another port in its manifest, and resolves to the sender that `gate` makes of it. */
async function redirected(agent, port, gate) {
  const transports = [{ type: 'grpc', url: `grpcs://127.0.0.2:${port}` }]
  agent.runtime.modules.running.at(-1).describe = () => ({ transports })
  agent.runtime.announce()
  gate.look()
  await eventually('the new port', () => linkOf(gate, agent, 'grpc')?.url === `grpcs://127.0.0.1:${port}`)
  return senderOf(gate, agent, 'grpc')
}

await t.test('an outside client needs only the .proto, the certificate and a key', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: GRPC })
  const pinned = credentials.createSsl(Buffer.from(north.access.credentials.certificate))
  const options = { 'grpc.ssl_target_name_override': 'north', 'grpc.enable_http_proxy': 0 }
  const client = new Agent(`127.0.0.1:${await portOf(north)}`, pinned, options)
  t.teardown(() => client.close())
  const { path, requestSerialize, responseDeserialize } = Agent.service.Ask
  const call = (bytes, headers) =>
    new Promise(resolve => {
      const metadata = Metadata.fromHttp2Headers(headers)
      client.makeUnaryRequest(
        path,
        () => bytes,
        responseDeserialize,
        {},
        metadata,
        (error, reply) => resolve(reply ?? [status[error.code], ...error.metadata.get('hercules-code')]),
      )
    })
  const bytesOf = (message, fields?) => requestSerialize(envelopeOf(message, fields))
  const [owner, key] = [{ 'x-api-key': north.ownerKey }, await north.addKey('panel')]
  const [question, command] = [bytesOf('is the pump on?'), bytesOf('turn on the pump')]

  t.match(await call(command, owner), {
    status: 'STATUS_OK',
    mode: 'MODE_SKILL',
    result: { actions: [{ output: 'pump', on: true, outcome: 'OUTCOME_DONE' }] },
  })
  t.match(await call(question, { authorization: `Bearer ${key}` }), { status: 'STATUS_OK' })
  t.match(await call(bytesOf('turn on the fan'), { 'x-api-key': key }), { status: 'STATUS_REFUSED' })
  const field15 = Buffer.from([15 << 3, 1])
  t.match(await call(Buffer.concat([question, field15]), owner), { status: 'STATUS_OK' }, 'a newer field')
  const traceId = '4bf92f3577b34da6a3ce929d0e0e4736'
  const traced = { ...owner, traceparent: `00-${traceId}-00f067aa0ba902b7-01` }
  t.has(await call(question, traced), { traceId })
  t.has(await call(bytesOf('status', { traceId: 'own' }), traced), { traceId: 'own' })

  const invalid = ['INVALID_ARGUMENT', 'BAD_REQUEST']
  t.strictSame(await call(question.subarray(0, 5), owner), invalid, 'cut short')
  t.strictSame(await call(Buffer.alloc(0), owner), invalid, 'empty')
  const badContext = bytesOf('', { payload: { message: 'hello', contextJson: '{😀' } })
  t.strictSame(await call(badContext, owner), invalid, 'a context that is not JSON')

  await north.api('DELETE', '/api/keys/panel')
  for (const headers of [{}, { 'x-api-key': 'wrong' }, { 'x-api-key': key }])
    t.strictSame(await call(question, headers), ['UNAUTHENTICATED', 'UNAUTHORIZED'])

  for (let n = 0; n < 8; n++) await call(question, { 'x-api-key': `wrong-${n}` })
  t.strictSame(await call(question, owner), ['RESOURCE_EXHAUSTED', 'TOO_MANY'], 'ten wrong keys')
  t.equal((await north.api('GET', '/api/devices')).status, 429, 'which count over HTTP too')
})

await t.test('a port that is taken raises an alert that names the setting', async t => {
  const port = await listening(t, createServer())
  const north = await startAgent(t, 'north', GREENHOUSE, { with: { mesh: { grpc: { port } } } })
  t.match(north.runtime.records.notices.active(), [{ key: 'part:grpc', message: /mesh\.grpc\.port/ }])
})

await t.test('another identity at the port is sent not one byte, even a trusted one', async t => {
  const { north, gate } = await pair(t)
  const { privateKey, certificate } = (await startAgent(t, 'south', GREENHOUSE)).access.credentials
  const received = []
  const other = createTlsServer({ key: privateKey, cert: certificate, ALPNProtocols: ['h2'] }, socket =>
    socket.on('data', data => received.push(data)).on('error', () => {}),
  )
  const closed = once(other, 'connection').then(([socket]) => new Promise(done => socket.on('close', done)))
  const send = await redirected(north, await listening(t, other), gate)
  await t.rejects(send(envelopeOf('turn on the pump')), { code: 'NOT_DELIVERED' })
  await closed
  t.strictSame(received, [])
  t.equal((await gate.ask('turn on the pump')).status, 'ok', 'the retry takes HTTPS')
})

await t.test('a call that is given up resets its connection, and the next makes a new one', async t => {
  const { north, gate } = await pair(t)
  const port = await portOf(north)
  let accepted
  const relay = createServer(socket => {
    const onward = connect(port, '127.0.0.1').on('error', () => {})
    accepted = socket.on('error', () => {}).on('close', () => onward.destroy())
    socket.pipe(onward).pipe(socket)
  })
  const send = await redirected(north, await listening(t, relay), gate)
  t.equal((await send(envelopeOf('is the pump on?'))).status, 'ok')

  const patience = new AbortController()
  accepted.unpipe()
  accepted.on('data', data => data.length > 100 && patience.abort()).resume()
  const broken = once(accepted, 'error')
  await t.rejects(send(envelopeOf('turn on the pump'), patience.signal), { code: 'NO_REPLY' })
  t.match(await broken, [{ code: 'ECONNRESET' }])
  await t.rejects(send(envelopeOf('turn on the pump'), patience.signal), { code: 'NOT_DELIVERED' })
  t.equal((await send(envelopeOf('is the pump on?'))).status, 'ok')
  t.equal(await north.isOn('pump'), false)
})

await t.test(
  "the client of grpc-js cannot do that, which is why the agent's calls do not use it",
  async t => {
    const north = await startAgent(t, 'north', GREENHOUSE, { with: GRPC })
    const port = await portOf(north)
    const relay = createServer()
    const pinned = credentials.createSsl(Buffer.from(north.access.credentials.certificate))
    const options = { 'grpc.ssl_target_name_override': 'north', 'grpc.enable_http_proxy': 0 }
    const client = new Agent(`127.0.0.1:${await listening(t, relay)}`, pinned, options)
    const ready = new Promise(resolve => client.waitForReady(Infinity, resolve))
    const [socket] = await once(relay, 'connection')
    const onward = connect(port, '127.0.0.1').on('error', () => {})
    t.teardown(() => onward.destroy())
    socket.pipe(onward).pipe(socket)
    await ready
    onward.unpipe()
    socket.unpipe()

    const call = client.Ask(envelopeOf('turn on the pump'), () => {})
    const giveUp = () => (call.cancel(), client.close())
    socket.on('data', data => data.length > 100 && giveUp()).resume()
    await t.resolves(once(socket, 'end'), 'it ends in order, behind all that the kernel has yet to deliver')
  },
)

await t.test('only one whole reply within the limit counts', async t => {
  const { north, gate } = await pair(t)
  const { privateKey, certificate } = north.access.credentials
  let answer
  const server = createSecureServer({ key: privateKey, cert: certificate }).on('stream', stream => {
    stream.on('error', () => {}).resume()
    stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true })
    stream.on('wantTrailers', () => stream.sendTrailers(answer.trailers))
    if (answer.body) stream.end(answer.body)
    else answer.patience.abort()
  })
  const send = await redirected(north, await listening(t, server), gate)
  const ok = { 'grpc-status': '0' }
  for (const [body, trailers, message] of [
    [Buffer.of(0, 0, 0, 0, 9, 1), ok, /no whole reply/],
    [Buffer.of(1, 0, 0, 0, 0), ok, /no whole reply/],
    [Buffer.alloc(10), ok, /no whole reply/],
    [Buffer.alloc(0), ok, /no whole reply/],
    [Buffer.alloc(5), {}, /no whole reply/],
    [Buffer.alloc(5), { 'grpc-status': '13', 'grpc-message': '%D0%BD%D0%B5%D1%82 100%' }, /нет 100%/],
    [Buffer.alloc(MAX_REPLY_BYTES + 6), ok, /reply is over/],
    [undefined, ok, /did not answer in time/],
  ]) {
    answer = { body, trailers, patience: new AbortController() }
    await t.rejects(send(envelopeOf('is the pump on?'), answer.patience.signal), {
      code: 'NO_REPLY',
      message,
    })
  }
})

await t.test('a stopped peer is NOT_DELIVERED, and is followed to its new port', async t => {
  const { north, gate, send } = await pair(t)
  await north.stop()
  await t.rejects(send(envelopeOf('turn on the pump')), { code: 'NOT_DELIVERED' })
  await north.start()
  gate.look()
  t.equal((await (await senderOf(gate, north, 'grpc'))(envelopeOf('turn on the pump'))).status, 'ok')
  t.equal(gate.peer(north).links.filter(link => link.transport === 'grpc').length, 1)
})

await t.test('open connections follow a rotation of the mesh key', async t => {
  const { north, gate, send } = await pair(t)
  t.equal((await send(envelopeOf('is the pump on?'))).status, 'ok')
  const { key } = (await north.api('PUT', '/api/mesh/key', {})).body
  await t.rejects(send(envelopeOf('is the pump on?')), { code: /UNAUTHORIZED|NOT_DELIVERED/ })
  await gate.api('PUT', '/api/mesh/key', { key })
  await eventually('trust under the new key', () => gate.sees(north))
  t.equal((await (await senderOf(gate, north, 'grpc'))(envelopeOf('is the pump on?'))).status, 'ok')
})
