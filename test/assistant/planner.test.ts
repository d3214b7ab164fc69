import t from 'tap'
import { startModelServer } from '../support/model-server.ts'
import { startRig } from '../support/rig.ts'
import { decide, startGreenhouse, startWithModel, turn, waiting } from './support.ts'

const ORDER = 'give the plants a little something'
const CHAT = 'tell me about the moon'
const toolResults = request =>
  request.body.messages.filter(it => it.role === 'tool').map(it => JSON.parse(it.content))

for (const dialect of ['openai', 'ollama', 'yandex-native'] as const) {
  t.test(`${dialect}: reads, switches and answers, with arguments as an object or as text`, async t => {
    const { rig, model } = await startWithModel(t, { dialect })
    model.script(
      { call: ['read_channel', '{"channel":"soil"}'] },
      turn('pump', true, { for: '10s', level: null }),
      { text: 'Soil moisture is 45%.' },
    )
    const reply = await rig.ask(ORDER)
    t.has(reply, { status: 'ok', mode: 'direct' })
    t.equal(reply.result.text, 'The pump is now on for 10 s.\nSoil moisture is 45%. (simulated)')
    t.has(rig.actions, [
      { output: 'pump', by: 'owner', byModel: true, reason: ORDER, traceId: reply.traceId },
    ])
    await rig.advance('10s')
    t.strictSame(rig.history('pump'), ['off', 'on', 'off'])
  })
}

t.test('"and turn it off again" reaches the model with the turn before it, for a while', async t => {
  const { rig, model } = await startWithModel(t)
  await rig.say('turn on the pump')
  model.script(turn('pump', false))
  model.always({ text: 'Done.' })
  t.match(await rig.say('and turn it off again'), /^The pump is now off\./)
  t.match(model.requests[0].body.messages.slice(1), [
    { content: 'turn on the pump' },
    { content: /^The pump is now on/ },
    { content: 'and turn it off again' },
  ])
  const messagesSent = async fields => (
    await rig.ask(CHAT, fields),
    model.requests.at(-1).body.messages.length
  )
  t.equal(await messagesSent({ payload: { message: CHAT, context: { conversation: 'other' } } }), 2)
  await rig.restart()
  t.equal(await messagesSent({}), 6)
  await rig.advance('31m')
  t.equal(await messagesSent({}), 2)
})

t.test('an order that the model is still working out gives way to a later "stop"', async t => {
  const { rig, model } = await startWithModel(t)
  model.script(async () => {
    await rig.advance('1s')
    await rig.say('turn off the pump')
    return turn('pump', true)
  })
  model.always({ text: 'Done.' })
  t.match(await rig.say(ORDER), /^I did not turn on the pump: a later command cancelled this one/)
  t.strictSame(rig.history('pump'), ['off'])

  model.script(turn('pump', false), turn('pump', true))
  t.match(await rig.say(ORDER), /The pump is now on/, "a request's own stop does not cancel it")
})

t.test('wrong calls switch nothing and go back to the model as errors', async t => {
  const { rig, model } = await startWithModel(t)
  const wrong = [
    { output: 'gpio17', on: true },
    { output: 'pump', on: 'maybe' },
    { output: 'pump', on: true, for: 20 },
    { output: 'pump', on: true, for: '-5s' },
    { output: 'pump', on: true, duration: '5s' },
    { output: 'pump', on: true, level: 0.5 },
    '{"output":',
  ]
  model.script(
    { calls: [...wrong.map(input => ['set_output', input]), ['run_shell', {}]] },
    { text: 'Done.' },
  )
  t.match(await rig.say(ORDER), /Nothing was switched\.$/)
  t.strictSame(
    toolResults(model.requests[1]).map(it => it.error),
    [...wrong.map(() => 'BAD_REQUEST'), 'UNKNOWN_TOOL'],
  )
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('endless calls are stopped, and what they did is told', async t => {
  const { rig, model } = await startWithModel(t)
  model.script(turn('pump', true))
  model.always({ call: ['get_status', {}] })
  t.match(await rig.ask(ORDER), {
    status: 'error',
    result: { text: /^The pump is now on[^]*so I stopped it/, data: { code: 'TOO_MANY_STEPS' } },
  })
  t.equal(model.requests.length, 6)
})

t.test('a silent model is given up at timeoutMs', async t => {
  const { rig, model } = await startWithModel(t)
  model.always({ hang: true })
  const reply = rig.ask('расскажи про луну', { timeoutMs: 5000 })
  await model.received(1)
  await rig.advance('5s')
  t.match(await reply, { status: 'timeout', result: { text: /^Модель не ответила вовремя/ } })
})

t.test('a spent budget outlasts a restart, and leaves skills working', async t => {
  const { rig, model } = await startWithModel(t, { more: 'budget: { tokensPerDay: 10000 }' })
  model.always({ text: 'It is round.', tokens: 10_000 })
  t.equal(await rig.say(CHAT), 'It is round.')
  await rig.restart({ how: 'kill' })
  t.has(await rig.ask(CHAT), { status: 'refused', result: { data: { code: 'BUDGET_SPENT' } } })
  t.equal((await rig.ask('status')).status, 'ok')
  t.equal(model.requests.length, 1)
})

t.test('a refused key is not tried again and again, and gives one alert', async t => {
  const { rig, model } = await startWithModel(t)
  model.always({ status: 401 })
  for (let times = 0; times < 5; times++)
    t.has(await rig.ask(CHAT), { status: 'error', result: { data: { code: 'MODEL_UNAVAILABLE' } } })
  t.equal(model.requests.length, 1)
  t.equal(rig.alerts().length, 1)
})

t.test('a day of rules and everyday sentences asks the model nothing', async t => {
  const { rig, model } = await startWithModel(t)
  rig.set('soil', 10)
  await rig.advance('24h')
  await rig.say('why did the pump run?')
  t.ok(rig.history('pump').includes('on'))
  t.strictSame(model.requests, [])
})

t.test('a write after a question, a negation or a "later" only asks for approval', async t => {
  const { rig, model } = await startWithModel(t)
  for (const said of [
    'should I water?',
    "don't turn on the pump",
    'don’t turn on the pump',
    'не включай насос',
    'может, полить?',
    'turn on the pump tomorrow',
  ]) {
    model.script(turn('pump', true), { text: 'Done.' })
    t.has(
      await rig.ask(said),
      { status: 'needs_approval', result: { actions: [{ output: 'pump', on: true, outcome: 'pending' }] } },
      said,
    )
  }
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('approvals', async t => {
  async function held(t) {
    const { rig, model } = await startWithModel(t)
    model.script(turn('fan', true, { for: '1m' }), { text: '' })
    const { result } = await rig.ask('make it cooler in here')
    return { rig, model, id: result.data.approvals[0] }
  }

  t.test('bind the arguments and run once, after a restart too', async t => {
    const { rig, id } = await held(t)
    t.match(await waiting(rig), [{ id, kind: 'action', summary: /fan for 1m/ }])
    await rig.restart({ how: 'kill' })
    t.strictSame(rig.history('fan'), ['off'])
    const altered = { decision: 'approve', output: 'pump', for: '1h' }
    t.equal((await rig.api('POST', `/api/approvals/${id}`, altered)).status, 400)
    const both = await Promise.all([decide(rig, id), decide(rig, id)])
    t.strictSame(
      both.map(it => it.status),
      [200, 409],
    )
    await rig.advance('1m')
    t.strictSame([rig.history('fan'), rig.history('pump')], [['off', 'on', 'off'], ['off']])
    t.strictSame(await waiting(rig), [])
  })

  t.test('expire, or are rejected for good', async t => {
    const [late, rejected] = [await held(t), await held(t)]
    await late.rig.advance('10m')
    t.has(await decide(late.rig, late.id), { status: 409, body: { error: { code: 'EXPIRED' } } })
    t.equal((await decide(rejected.rig, rejected.id, 'reject')).status, 200)
    t.equal((await decide(rejected.rig, rejected.id)).status, 409)
    for (const { rig } of [late, rejected])
      t.strictSame([rig.history('fan'), await waiting(rig)], [['off'], []])
  })

  t.test('pass the guard again', async t => {
    const { rig, id } = await held(t)
    await rig.say('turn on the heater')
    t.has((await decide(rig, id)).body, { status: 'refused', result: { actions: [{ code: 'INTERLOCKED' }] } })
    t.strictSame(rig.history('fan'), ['off'])
  })

  t.test('do not lift a later deny', async t => {
    const { rig, id } = await held(t)
    await rig.reload('extends: greenhouse\ndevices: { fan: { byModel: deny } }')
    t.has((await decide(rig, id)).body, {
      status: 'refused',
      result: { actions: [{ code: 'MODEL_DENIED' }] },
    })
    t.strictSame(rig.history('fan'), ['off'])
  })
})

t.test('deny holds in both directions', async t => {
  const { rig, model } = await startWithModel(t)
  for (const on of [true, false]) {
    model.script(turn('heater', on), { text: 'Done.' })
    t.has(await rig.ask('make it cosy'), {
      status: 'refused',
      result: { actions: [{ on, code: 'MODEL_DENIED' }] },
    })
    t.equal(rig.isOn('heater'), !on)
    await rig.say('turn on the heater')
  }
  t.strictSame(await waiting(rig), [])
})

t.test('a sentence that a model wrote elsewhere is held to byModel too', async t => {
  const rig = await startGreenhouse(t, 'devices: { heater: { byModel: deny } }')
  const statusOf = async output =>
    (await rig.ask(`turn on the ${output}`, { origin: { caller: 'owner', byModel: true } })).status
  t.strictSame(
    [await statusOf('pump'), await statusOf('fan'), await statusOf('heater')],
    ['ok', 'needs_approval', 'refused'],
  )
  t.strictSame(
    ['pump', 'fan', 'heater'].map(id => rig.isOn(id)),
    [true, false, false],
  )
})

t.test('an approval says how long the run can last, also when no time was asked for', async t => {
  const model = await startModelServer(t)
  const rig = await startRig(
    t,
    `llm: [${JSON.stringify(model.provider('openai'))}]
devices:
  pump: { driver: relay, gpio: 17 }
  fan: { driver: relay, gpio: 22, maxOn: 2h }
  lamp: { driver: relay, gpio: 23 }
  fridge: { driver: relay, gpio: 24, safe: on, maxOff: 1h }`,
  )
  for (const [call, summary] of [
    [turn('pump', true), 'Turn on pump for up to 30m'],
    [turn('pump', true, { for: '20s' }), 'Turn on pump for 20s'],
    [turn('fan', true), 'Turn on fan for up to 2h'],
    [turn('fan', false), 'Turn off fan'],
    [turn('lamp', true), 'Turn on lamp with no time limit'],
    [turn('fridge', false), 'Turn off fridge for up to 1h'],
  ]) {
    model.script(call, { text: 'Asked.' })
    await rig.ask('see to things, old friend')
    t.equal((await waiting(rig)).at(-1).summary, summary)
  }
})
