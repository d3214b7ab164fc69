/** What every transport must do alike. The caller is a peer, sending through the link that its table holds. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { envelopeOf, eventually, GREENHOUSE, GATEWAY, startAgent } from '../../../support/mesh.ts'

export function linkOf(from, to, transport) {
  const { instance } = to.access.credentials
  const fits = link => link.transport === transport && link.online && link.card.instance === instance
  return from.peer(to)?.links.find(fits)
}

/** Resolves to a function that sends an envelope from one agent to the other, once they have met. */
export async function senderOf(from, to, transport) {
  const link = await eventually(`a ${transport} link to ${to.id}`, () => linkOf(from, to, transport))
  return (envelope, signal = AbortSignal.timeout(30_000)) => link.send(envelope, signal)
}

/** Without undefined fields, and without the times that differ from one reading to the next. */
const asJson = value =>
  JSON.parse(JSON.stringify(value, (key, field) => (key === 'at' || key === 'ageMs' ? undefined : field)))
const nested = depth => (depth === 0 ? 'x' : [nested(depth - 1)])
const inContext = context => envelopeOf('', { payload: { message: 'is the pump on?', context } })
const EVERYTHING = { capabilities: 'all', outputs: 'all', memory: 'write', conversations: true, logs: true }

/** `mesh` is the profile's section for both agents. Over NATS they are told nothing else of each other. */
export async function conformance(t, transport, mesh = {}) {
  const callback = createServer().listen(0, '127.0.0.1')
  await once(callback, 'listening')
  t.teardown(() => callback.close().closeAllConnections())
  const replyTo = `http://127.0.0.1:${callback.address().port}/answers`
  const granting = more => ({
    with: { mesh, access: { peers: { gate: { outputs: ['pump'], replyTo: [replyTo], ...more } } } },
  })
  const north = await startAgent(t, 'north', GREENHOUSE, granting({ requestsPerMinute: 1000 }))
  const gate = await startAgent(t, 'gate', GATEWAY, {
    with: { mesh },
    peers: transport === 'nats' ? [] : [north],
  })
  const send = await senderOf(gate, north, transport)
  const ask = (message, fields?) => send(envelopeOf(message, fields))
  const codeFor = envelope =>
    send(envelope).then(
      ({ status }) => status,
      ({ code }) => code,
    )
  await north.set('soil', 42)

  await t.test('a reading comes back exactly as the owner gets it over plain HTTP', async t => {
    const fields = { requestId: 'read', traceId: 'trace-1' }
    const reply = await ask('what is the soil moisture?', fields)
    t.match(reply, { ...fields, status: 'ok', agent: 'north', mode: 'skill', result: { text: /42/ } })
    t.strictSame(asJson(reply), asJson(await north.ask('what is the soil moisture?', fields)))
  })

  await t.test('Russian survives both ways', async t => {
    t.match((await ask('какая влажность почвы?')).result.text, /влажность почвы.*42/i)
  })

  await t.test('a granted output is switched, and the reply lists the action', async t => {
    for (const on of [true, false]) {
      const { result } = await ask(`turn ${on ? 'on' : 'off'} the pump`)
      t.strictSame(asJson(result.actions), [{ output: 'pump', on, outcome: 'done' }])
      t.equal(await north.isOn('pump'), on)
    }
  })

  await t.test('any other output is refused, whoever the sender says it is', async t => {
    t.equal((await ask('turn on the fan', { sender: 'owner' })).status, 'refused')
    t.equal(await north.isOn('fan'), false)
  })

  await t.test('a repeated requestId gets the first reply, and a reused one a conflict', async t => {
    const envelope = envelopeOf('turn on the pump')
    const first = await send(envelope)
    await north.ask('turn off the pump')
    t.strictSame(asJson(await send(envelope)), asJson(first))
    t.equal(await codeFor({ ...envelope, payload: { message: 'turn the pump on' } }), 'CONFLICT')
    t.equal(await north.isOn('pump'), false)
  })

  await t.test('a retry over HTTPS is known for the same request', async t => {
    const origin = { caller: 'owner', byModel: false, via: ['gate'], rights: EVERYTHING }
    const payload = { message: 'turn on the pump', context: { conversation: 'c' } }
    const envelope = envelopeOf('', { payload, origin })
    const first = await send(envelope)
    await north.ask('turn off the pump')
    gate.mesh.contacts.add({ host: '127.0.0.1', port: north.port }, 'static')
    const overHttps = await senderOf(gate, north, 'https')
    t.strictSame(asJson(await overHttps(envelope)), asJson(first))
    t.equal(await north.isOn('pump'), false)
  })

  await t.test('unknown fields are ignored', async t => {
    const payload = { message: 'is the pump on?', colour: 'green' }
    t.equal(await codeFor(envelopeOf('', { payload, priority: 9 })), 'ok')
  })

  await t.test('origin takes rights away and never adds any', async t => {
    const from = rights => ({ origin: { caller: 'owner', byModel: false, via: ['gate'], rights } })
    t.equal((await ask('turn on the fan', from(EVERYTHING))).status, 'refused')
    t.equal((await ask('turn on the pump', from({ ...EVERYTHING, outputs: [] }))).status, 'refused')
    t.equal((await ask('turn off the pump', from({ ...EVERYTHING, outputs: ['north/pump'] }))).status, 'ok')
    const doubtful = { origin: { caller: 'owner', byModel: true, doubtful: true } }
    t.equal((await ask('turn on the pump', doubtful)).status, 'needs_approval')
    t.equal(await north.isOn('pump'), false)
  })

  await t.test('length, nesting and size have the same limits', async t => {
    const cases = [
      ['2000 characters', envelopeOf('я'.repeat(2000)), 'unhandled'],
      ['2001 characters', envelopeOf('я'.repeat(2001)), 'BAD_REQUEST'],
      ['no words', envelopeOf(' '), 'BAD_REQUEST'],
      ['no requestId', envelopeOf('hello', { requestId: '' }), 'BAD_REQUEST'],
      ['too long a timeout', envelopeOf('hello', { timeoutMs: 300_001 }), 'BAD_REQUEST'],
      ['16 levels', inContext(nested(14)), 'ok'],
      ['17 levels', inContext(nested(15)), 'BAD_REQUEST'],
      ['63 KiB', inContext('x'.repeat(63 * 1024)), 'ok'],
      ['65 KiB', inContext('x'.repeat(65 * 1024)), 'TOO_LARGE'],
    ]
    for (const [name, envelope, expected] of cases) t.equal(await codeFor(envelope), expected, name)
  })

  await t.test('replyTo is accepted for a registered address only, and the answer follows', async t => {
    t.equal(await codeFor(envelopeOf('is the pump on?', { replyTo: `${replyTo}/other` })), 'FORBIDDEN')
    const posted = once(callback, 'request')
    t.equal((await ask('what is the soil moisture?', { requestId: 'later', replyTo })).status, 'accepted')
    const [request, response] = await posted
    t.match(await json(request), { requestId: 'later', status: 'ok', result: { text: /42/ } })
    response.end()
  })

  await t.test('the audit log names the caller by its credential', async t => {
    await ask('is the pump on?', { sender: 'owner', traceId: 'audited' })
    t.match((await north.get('/api/audit?traceId=audited')).entries, [{ caller: 'peer:gate', status: 'ok' }])
  })

  await t.test('a caller past its rate is turned away', async t => {
    await north.reload(granting({ requestsPerMinute: 0 }))
    t.equal(await codeFor(envelopeOf('is the pump on?')), 'TOO_MANY')
    const { entries } = await north.get('/api/audit')
    t.match(
      entries.filter(({ status }) => /429|TOO_MANY/.test(status)),
      [{ caller: 'peer:gate' }],
    )
    await north.reload(granting({ requestsPerMinute: 1000 }))
  })

  await t.test('a sender that is no longer trusted gets nothing', async t => {
    await north.access.trust.revoke('gate')
    t.equal(await codeFor(envelopeOf('turn on the pump')), 'UNAUTHORIZED')
    t.equal(await north.isOn('pump'), false)
  })

  await t.test('a peer that is no longer trusted is sent nothing', async t => {
    await gate.access.trust.revoke('north')
    t.equal(await codeFor(envelopeOf('is the pump on?')), 'NOT_DELIVERED')
  })
}

/** How often the guard has been asked to switch something on, by all of `agents` together. */
export function switchedOn(...agents) {
  return agents.flatMap(agent => agent.actions).filter(action => action.on).length
}
