import { once } from 'node:events'
import { createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import t from 'tap'
import { fitOf } from '../../../src/modules/mesh/forwarding/matcher.ts'
import { readCard } from '../../../src/access/identity/card.ts'
import { Contact } from '../../../src/modules/mesh/peers/contact.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import {
  acquainted,
  envelopeOf,
  eventually,
  FRIDGE,
  GATEWAY,
  MESH_KEY,
  startAgent,
} from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { callAs, credentialsOf, manifestOf, offersAt, OTHER_KEY, replyOf, startFakePeer } from './doubles.ts'

t.test(
  'an untrusted address is sent a ping and a request for its manifest, and never anything else',
  async t => {
    const manifest = () =>
      manifestOf('shed', { gateway: true, models: { primary: 'ollama/x', fallback: [] } })
    const shed = await startFakePeer(t, 'shed', { meshKey: OTHER_KEY, manifest })
    const model = await startModelServer(t)
    const fridge = await startAgent(t, 'fridge', FRIDGE, {
      peers: [shed],
      with: { llm: [model.provider()], mesh: { borrowModels: true } },
    })
    await eventually('the stranger', () => fridge.peer(shed)?.online)

    model.script({ call: ['ask_agent', { agent: 'shed', message: 'turn on the pump' }] })
    model.always({ text: 'No idea.' })
    await fridge.ask('turn on the pump')
    await fridge.ask('turn on the pump', { intent: 'set_output' })
    t.equal(
      (await fridge.api('POST', '/api/mesh/fan-out', { message: 'pump?', agents: ['shed'] })).status,
      404,
    )
    t.same((await fridge.api('POST', '/api/mesh/fan-out', { message: 'is the pump on?' })).body.answers, [])
    const replyTo = `${shed.url}/api/mesh/callback`
    t.match(await fridge.ask('status', { replyTo }), { error: { code: 'FORBIDDEN' } })

    t.same(new Set(shed.requests), new Set(['GET /api/mesh/ping', 'GET /agent.manifest.json']))
    t.match(shed.heard, /^GET \/api\/mesh\/ping/)
    for (const secret of [MESH_KEY, fridge.ownerKey, 'pump', 'x-api-key']) t.notMatch(shed.heard, secret)
    t.notMatch(JSON.stringify(model.requests[0].body), /shed/i, "nor does the model see a stranger's words")
  },
)

t.test('a stranger can read the manifest and the health, and every other route turns it away', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const stranger = credentialsOf('shed', OTHER_KEY)
  const { paths } = await fridge.get('/openapi.json')
  const open = []
  for (const [path, methods] of Object.entries(paths).filter(([path]) => path.startsWith('/api/'))) {
    for (const method of Object.keys(methods)) {
      const body = method === 'get' ? undefined : envelopeOf('status')
      const call = callAs(stranger, fridge, method.toUpperCase(), path.replace(/\{\w+\}/g, 'x'), body)
      if ((await call.catch(error => error)).code !== 'UNAUTHORIZED') open.push(path)
    }
  }
  t.same(open.sort(), ['/api/health', '/api/mesh/ping', '/api/sessions'])
  t.match(await callAs(stranger, fridge, 'GET', '/agent.manifest.json'), { agentId: 'fridge' })
  for (const port of ['0', '70000', '1.5', 'x', ''])
    await callAs(stranger, fridge, 'GET', `/api/mesh/ping?port=${port}`)
  t.same(fridge.mesh.contacts.list(), [], 'and what is not a port is not called')
})

t.test('strangers cannot fill the inbox, and deciding on one makes room for another', async t => {
  const peers = await Promise.all(
    Array.from({ length: 12 }, (_, n) => startFakePeer(t, `shed-${n}`, { meshKey: OTHER_KEY })),
  )
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers })
  const found = () => eventually('all', () => peers.every(peer => gateway.peer(peer)))
  await found()
  const offers = await offersAt(gateway)
  t.equal(offers.length, 10)
  await gateway.restart({ peers: peers.toReversed() })
  await found()
  t.same(
    (await offersAt(gateway)).map(({ id }) => id),
    offers.map(({ id }) => id),
  )
  await gateway.api('POST', `/api/approvals/${offers[0].id}`, { decision: 'reject' })
  t.equal((await offersAt(gateway)).length, 10)
})

t.test('a manifest that cannot be read is explained, and its agent is not listed', async t => {
  const manifests = [
    [() => manifestOf('shed', { padding: 'x'.repeat(300_000) }), /over 262144 bytes/],
    [() => manifestOf('shed', { displayName: 'x'.repeat(201) }), /displayName/],
    [() => '<html>', /not JSON/],
    [() => 'null', /./],
    [() => '['.repeat(100_000), /not JSON/],
    [() => manifestOf('north'), /another agent/],
    [(_, response) => void response.writeHead(302, { location: '/elsewhere' }).end('{}'), /HTTP 302/],
    [(_, response) => void response.destroy(), /./],
  ]
  const peers = await Promise.all(manifests.map(([manifest]) => startFakePeer(t, 'shed', { manifest })))
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers })
  const view = await eventually('every problem', async () => {
    const view = await gateway.get('/api/peers')
    return view.silent.every(({ problem }) => problem) && view
  })
  t.match(
    view.silent,
    manifests.map(([, problem]) => ({ problem })),
  )
  t.same(view.peers, [])
})

t.test("a stranger's large manifest is read only once it is trusted", async t => {
  const manifest = () => manifestOf('shed', { padding: 'x'.repeat(100_000) })
  const shed = await startFakePeer(t, 'shed', { meshKey: OTHER_KEY, manifest })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [shed] })
  await eventually('the stranger', () => gateway.peer(shed)?.online)
  t.equal(gateway.peer(shed).manifest, undefined)
  const [{ id }] = await offersAt(gateway)
  await gateway.api('POST', `/api/approvals/${id}`, { decision: 'approve' })
  gateway.look()
  t.has(await eventually('its manifest', () => gateway.peer(shed).manifest), { agentId: 'shed' })
})

t.test('strangers can have only so many addresses called back, and a member still is', async t => {
  const { mesh } = await startAgent(t, 'gateway', GATEWAY)
  const { port } = await startFakePeer(t, 'shed', { meshKey: OTHER_KEY })
  const [stranger, member] = [OTHER_KEY, MESH_KEY].map(key =>
    readCard(credentialsOf('barn', key).certificate),
  )
  for (let n = 2; n < 100; n++) mesh.greet(stranger, { host: `127.0.0.${n}`, port })
  t.equal(mesh.contacts.list().length, 32)
  mesh.greet(member, { host: '127.0.0.100', port })
  t.equal(mesh.contacts.list().length, 33)
})

t.test('an address that is dropped takes its unfinished handshake with it', async t => {
  const silent = createServer().listen(0, '127.0.0.1')
  t.teardown(() => silent.close())
  await once(silent, 'listening')
  const { mesh } = await startAgent(t, 'gateway', GATEWAY)
  const contact = mesh.contacts.add({ host: '127.0.0.1', port: silent.address().port }, 'inbound')
  const [socket] = await once(silent, 'connection')
  socket.on('error', () => {}).resume()
  contact.close()
  t.ok(await eventually('the connection to end', () => socket.destroyed, 5000))
})

t.test(
  'a slow peer is waited for when it is first met, and one that then trickles is offline in 30 s',
  async t => {
    const slowly = async () => {
      await clock.advance('20s')
      return manifestOf('shed')
    }
    const shed = await startFakePeer(t, 'shed', { manifest: slowly })
    const clock = new SimulatedClock()
    let probes = 0
    const trust = { isFamiliar: () => true }
    const options = {
      credentials: credentialsOf('north'),
      trust,
      clock,
      ownPort: 1,
      onChange: () => probes++,
    }
    const contact = new Contact({ host: '127.0.0.1', port: shed.port }, options)
    t.teardown(() => contact.close())
    contact.probe()
    await eventually('the first probe', () => contact.online)

    Object.assign(shed, { rev: 'second', manifest: (_, response) => void response.write(' ') })
    for (const pause of [10_000, 500, 1000]) {
      const [asked, done] = [shed.requests.length, probes]
      t.ok(contact.online)
      await clock.advance(pause)
      await eventually('the request', () => shed.requests.length === asked + 2)
      await clock.advance(5000)
      await eventually('the probe to fail', () => probes > done)
    }
    t.match(contact, { online: false, problem: /in time/ })
  },
)

t.test('two agents that cannot read each other do not probe each other without pause', async t => {
  const gateway = await startAgent(t, 'gateway')
  const shed = await startFakePeer(t, 'shed', { manifest: () => 'null' })
  for (let call = 0; call < 20; call++) {
    await callAs(shed.credentials, gateway, 'GET', `/api/mesh/ping?port=${shed.port}`)
    await sleep(5)
  }
  await eventually('a probe', () => shed.requests.length > 0)
  const probes = shed.requests.filter(request => request.endsWith('ping')).length
  t.ok(probes < 15, `${probes} probes for 20 calls`)
})

t.test("a peer's broken reply is a failed question, or a command whose outcome is unknown", async t => {
  const replies = {
    'not JSON': () => '<html>',
    'not a reply': () => ({ status: 'fine' }),
    oversized: envelope => replyOf('shed', { ...envelope, padding: 'x'.repeat(300_000) }),
    'for another request': envelope => replyOf('shed', { ...envelope, requestId: 'another' }),
    'accepted for later': envelope => replyOf('shed', { ...envelope, status: 'accepted' }),
    'an error of its own': (_, response) => void response.writeHead(500).end('{"error":{"code":"INTERNAL"}}'),
    'never finished': (_, response) => void response.write('{'),
  }
  const shed = await startFakePeer(t, 'shed')
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [shed] })
  await eventually('the peer', () => gateway.peer(shed)?.online)
  const good = shed.reply
  t.match(await gateway.ask('turn on the pump'), { status: 'ok' })
  for (const [what, reply] of Object.entries(replies)) {
    shed.reply = reply
    const [command, question] = await Promise.all(
      ['turn on the pump', 'is the pump on?'].map(text => gateway.ask(text, { timeoutMs: 600 })),
    )
    t.match(command, { status: 'timeout', result: { data: { code: 'OUTCOME_UNKNOWN' } } }, what)
    t.match(question, { status: 'timeout', result: { data: { code: 'UNREACHABLE' } } }, what)
  }
  shed.reply = good
  t.match(await gateway.ask('is the pump on?'), { status: 'ok' }, 'and haste has not opened the breaker')
})

t.test('no names in a manifest can break the router', async t => {
  const name = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('', ' ', 'on', 'the', '<x>', '(a|b', 'pump', '__proto__', 'constructor', 'насос'),
  )
  const named = { id: name, names: fc.array(name, { maxLength: 3 }) }
  const channel = fc.record({
    ...named,
    quantity: fc.constantFrom('temperature', 'other'),
    binary: fc.boolean(),
  })
  const vocabulary = fc.record({
    places: fc.array(name, { maxLength: 3 }),
    sensors: fc.array(fc.record({ ...named, channels: fc.array(channel, { maxLength: 2 }) }), {
      maxLength: 2,
    }),
    outputs: fc.array(fc.record({ ...named, kind: fc.constant('switch'), dimmable: fc.boolean() }), {
      maxLength: 2,
    }),
  })
  const leavesAlone = fc.property(vocabulary, vocabulary => {
    const wanted = { text: 'turn on the sprinkler', intent: 'ask', mayUseModel: false }
    return fitOf(manifestOf('shed', { vocabulary }), wanted).match === undefined
  })
  t.doesNotThrow(() => fc.assert(leavesAlone, { seed: 4, numRuns: 150 }))
})

t.test('an agent with more names than a manifest holds is still found', async t => {
  const names = Array.from({ length: 40 }, (_, n) => `store number ${n}`)
  const devices = { fridge: { names: ['fridge', ...names] } }
  const fridge = await startAgent(t, 'fridge', FRIDGE, { with: { agent: { names }, devices } })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [fridge] })
  await acquainted(gateway, fridge)
  t.match(await gateway.ask('how cold is the fridge?'), { status: 'ok', agent: 'fridge' })
})
