import t from 'tap'
import { acquainted, envelopeOf, eventually, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { startWebhook } from './doubles.ts'

async function withWebhook(t, settings = {}) {
  const webhook = await startWebhook(t)
  const replyTo = `${webhook.url}/hook/s3cret-path`
  const access = { keys: { panel: { replyTo, outputs: 'all' } } }
  const north = await startAgent(t, 'north', GREENHOUSE, { with: { access, ...settings } })
  const key = await north.addKey('panel')
  const delivered = (count = 1) => eventually('the answer', () => webhook.received.length >= count)
  return { webhook, north, key, replyTo, delivered }
}

t.test('a request is accepted, and its answer follows once', async t => {
  const { webhook, north, key, replyTo, delivered } = await withWebhook(t)
  const envelope = envelopeOf('turn on the pump', { replyTo, traceId: 'the-trace' })
  for (const attempt of ['first', 'repeated'])
    t.match(
      await north.api('POST', '/api/mesh/intent', envelope, key),
      { status: 202, body: { status: 'accepted' } },
      attempt,
    )
  await north.ask('is the fan on?', { key, replyTo })
  await delivered(2)
  t.equal(webhook.received.length, 2)
  t.match(
    webhook.received.find(({ requestId }) => requestId === envelope.requestId),
    {
      path: '/hook/s3cret-path',
      status: 'ok',
      traceId: 'the-trace',
    },
  )
  t.equal(north.actions.length, 1)
})

t.test('an address that is not registered for the caller is refused, and nothing runs', async t => {
  const { webhook, north, key, replyTo } = await withWebhook(t)
  const forbidden = { error: { code: 'FORBIDDEN' } }
  for (const other of [`${replyTo}/more`, `${replyTo}?x`, `${webhook.url}/api/mesh/callback`, 'nonsense', ''])
    t.match(await north.ask('turn on the pump', { key, replyTo: other }), forbidden, other)
  t.match(await north.ask('status', { key: await north.addKey('other'), replyTo }), forbidden)
  t.match(await north.ask('status', { replyTo }), forbidden)
  t.same([webhook.attempts, north.actions], [0, []])
})

t.test('an answer outlasts an outage and a restart, and its address stays out of the log', async t => {
  const { webhook, north, key, replyTo, delivered } = await withWebhook(t)
  webhook.status = 503
  await north.ask('is the pump on?', { key, replyTo })
  await eventually('the failure', () => north.logged.some(({ message }) => /waits to be sent/.test(message)))
  await north.stop()
  webhook.status = 200
  await north.start()
  await delivered()
  t.match(webhook.received, [{ status: 'ok', result: { text: /pump is off/ } }])
  t.notMatch(JSON.stringify([north.logged, north.runtime.records.outbox.status()]), 's3cret')
})

t.test('a revoked key is sent nothing more', async t => {
  const { webhook, north, key, replyTo } = await withWebhook(t)
  webhook.status = 503
  await north.ask('is the pump on?', { key, replyTo })
  await eventually('the failure', () => webhook.attempts > 0)
  await north.api('DELETE', '/api/keys/panel')
  webhook.status = 200
  await north.restart()
  await eventually('the drop', () => north.logged.some(({ why }) => /revoked/.test(why)))
  t.same(webhook.received, [])
})

t.test('a request that a stop cuts short is still answered', async t => {
  const model = await startModelServer(t)
  const { webhook, north, key, replyTo, delivered } = await withWebhook(t, { llm: [model.provider()] })
  model.script({ hang: true })
  const { requestId } = await north.ask('tell me a joke', { key, replyTo })
  await model.received(1)
  await north.restart()
  await delivered()
  t.match(webhook.received, [{ requestId, status: 'error' }])
})

t.test("a peer's answer goes to its own callback, and joins the trace there", async t => {
  const north = await startAgent(t, 'north', GREENHOUSE)
  const other = await startAgent(t, 'other', undefined, { peers: [north] })
  const gateway = await startAgent(t, 'gateway', undefined, { peers: [north] })
  await acquainted(north, gateway, other)
  const send = ({ url }) =>
    gateway
      .peer(north)
      .links[0].send(
        envelopeOf('is the pump on?', { replyTo: `${url}/api/mesh/callback` }),
        AbortSignal.timeout(30_000),
      )
  await t.rejects(send(other), { code: 'FORBIDDEN' })
  const { status, traceId } = await send(gateway)
  t.equal(status, 'accepted')
  const entry = await eventually(
    'the callback',
    async () => (await gateway.get(`/api/audit?traceId=${traceId}`)).entries[0],
  )
  t.match(entry, { caller: 'peer:north', operation: 'callback', status: 'ok', reply: /pump is off/ })
})
