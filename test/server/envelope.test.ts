import t from 'tap'
import { startGreenhouse, startWithModel, turn } from '../assistant/support.ts'
import { OWNER_KEY } from '../support/rig.ts'

const WATER = { requestId: 'r1', sender: 'test', intent: 'ask', payload: { message: 'pump on for 20 s' } }
const send = (rig, envelope) => rig.api('POST', '/api/mesh/intent', envelope)
const runs = rig => rig.history('pump').filter(state => state === 'on').length

t.test('a reply has the fields of the protocol; unknown ones and the sender change nothing', async t => {
  const rig = await startGreenhouse(t)
  const { status, body } = await send(rig, {
    ...WATER,
    sender: 'rule:x',
    traceId: 'trace-1',
    future: 1,
    payload: { ...WATER.payload, future: 1 },
  })
  t.equal(status, 200)
  t.match(body, {
    requestId: 'r1',
    status: 'ok',
    agent: /^hercules-\w+$/,
    mode: 'skill',
    skill: 'set_output',
    traceId: 'trace-1',
    result: { text: String, confidence: 1 },
  })
  t.equal(rig.actions[0].by, 'owner')
  t.has((await rig.get('/api/audit?traceId=trace-1')).entries, [
    { caller: 'owner', request: 'pump on for 20 s' },
  ])
})

t.test('a named capability cannot be used to switch', async t => {
  const rig = await startGreenhouse(t)
  t.equal((await rig.ask('pump on', { intent: 'read_channel' })).status, 'refused')
  t.equal((await rig.ask('pump on', { intent: 'make_tea' })).status, 'unhandled')
  t.equal(runs(rig), 0)
  t.equal((await rig.ask('pump on', { intent: 'set_output' })).status, 'ok')
})

for (const how of ['stop', 'kill', 'power-cut']) {
  t.test(`a write is not repeated after a ${how}`, async t => {
    const rig = await startGreenhouse(t)
    const { body: first } = await send(rig, WATER)
    await rig.restart({ how })
    await rig.advance('1h')
    t.strictSame((await send(rig, { ...WATER, timeoutMs: 900 })).body, first)
    t.match(await send(rig, { ...WATER, payload: { message: 'pump on' } }), {
      status: 409,
      body: { error: { code: 'CONFLICT', message: /requestId/ } },
    })
    t.equal(runs(rig), 1)
  })
}

t.test('a requestId is remembered for 24 hours, and only for a write', async t => {
  const rig = await startGreenhouse(t)
  t.equal((await send(rig, { ...WATER, payload: { message: 'status' } })).status, 200)
  await send(rig, WATER)
  await rig.advance('23h 59m')
  await send(rig, WATER)
  t.equal(runs(rig), 1)
  await rig.advance('2m')
  await send(rig, WATER)
  t.equal(runs(rig), 2)
})

t.test('a retry may order the keys of its context differently', async t => {
  const rig = await startGreenhouse(t)
  const withContext = context => send(rig, { ...WATER, payload: { ...WATER.payload, context } })
  await withContext({ a: 1, b: 2 })
  t.equal((await withContext({ b: 2, a: 1 })).status, 200)
})

t.test('duplicates that arrive together run once', async t => {
  const rig = await startGreenhouse(t)
  const [one, two, other] = await Promise.all(
    [WATER, WATER, { ...WATER, intent: 'set_output' }].map(it => send(rig, it)),
  )
  t.strictSame(two.body, one.body)
  t.equal(other.status, 409)
  t.equal(rig.actions.length, 1)
})

t.test('a request cut off after its write is not run again', async t => {
  const { rig, model } = await startWithModel(t)
  const envelope = { ...WATER, payload: { message: 'give the plants a little something' } }
  model.script(turn('pump', true), { hang: true })
  void send(rig, envelope)
  await model.received(2)
  await rig.restart({ how: 'kill', down: '1h' })
  t.has((await send(rig, envelope)).body, { status: 'error', result: { data: { code: 'OUTCOME_UNKNOWN' } } })
  t.equal(runs(rig), 1)
})

t.test('bad envelopes are refused with their cause', async t => {
  const rig = await startGreenhouse(t)
  const nested = depth => JSON.parse('['.repeat(depth) + ']'.repeat(depth))
  const saying = (message, context?) => ({ ...WATER, payload: { message, context } })
  for (const [body, status, message] of [
    [undefined, 400, /JSON object/],
    ['{"requestId":', 400, /not valid JSON/],
    ['null', 400, /JSON object/],
    [{ ...WATER, requestId: undefined }, 400, /requestId is missing/],
    [{ ...WATER, requestId: 'r'.repeat(129) }, 400, /requestId.*128/],
    [{ ...WATER, timeoutMs: -1 }, 400, /timeoutMs/],
    [{ ...WATER, origin: { byModel: 'no' } }, 400, /origin/],
    [saying(17), 400, /payload\.message/],
    [saying(' \n'), 400, /empty/],
    [saying('a'.repeat(2001)), 400, /over 2000 characters/],
    [saying('pump on', nested(15)), 400, /nested more than 16/],
    [saying('pump on', 'a'.repeat(65_536)), 413, /65536 bytes/],
  ] as const) {
    const headers = { 'x-api-key': OWNER_KEY, 'content-type': 'application/json' }
    t.match(
      await rig.api('POST', '/api/mesh/intent', body, headers),
      { status, body: { error: { code: String, message } } },
      message.source,
    )
  }
  t.equal(runs(rig), 0)
  t.equal((await send(rig, saying('a'.repeat(2000), nested(14)))).status, 200)
})

t.test('a repeated request shows in the audit log', async t => {
  const rig = await startGreenhouse(t)
  for (const _ of [1, 2]) await rig.ask('turn on the fan', { requestId: 'twice', traceId: 'one-trace' })
  const { entries } = await rig.get('/api/audit?traceId=one-trace')
  t.strictSame(
    entries.map(({ status }) => status),
    ['repeated', 'ok'],
  )
})
