import { forwardingPart } from '../../../src/modules/mesh/api.ts'
import t from 'tap'
import { OWNER } from '../../../src/access/caller.ts'
import { Effects } from '../../../src/assistant/tools/tool.ts'
import { acquainted, eventually, FRIDGE, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { manifestOf, MAY_SWITCH, replyOf, startFakePeer } from './doubles.ts'

const ORDER = 'make the garden ready for summer'
const tell = (agent, message) => ({ call: ['ask_agent', { agent, message }] })
const lastSeenBy = model => JSON.stringify(model.requests.at(-1).body.messages)

async function withModel(t, peers, settings = {}) {
  const model = await startModelServer(t)
  model.always({ text: 'That is all.' })
  const gateway = await startAgent(t, 'gateway', GATEWAY, {
    peers,
    with: { llm: [model.provider()], ...settings },
  })
  await eventually('the peers', () => peers.every(peer => gateway.peer(peer)?.online))
  return { model, gateway }
}

t.test('a planner among its peers', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: MAY_SWITCH })
  const fridge = await startAgent(t, 'fridge', FRIDGE, { with: MAY_SWITCH })
  const { model, gateway } = await withModel(t, [north, fridge])

  await t.test('combines their readings', async t => {
    await Promise.all([north.set('soil', 41), fridge.set('fridge', 4.5)])
    model.script(tell('north', 'what is the soil moisture?'), tell('fridge', 'how cold is the fridge?'))
    t.match(await gateway.ask('is all well with the plants and the medicine?'), {
      status: 'ok',
      mode: 'direct',
    })
    t.match(lastSeenBy(model), /41 ?%.*4\.5 °C/)
  })

  await t.test("has only its caller's rights", async t => {
    model.script(tell('north', 'turn on the pump'), { text: 'The pump is on.' })
    const { status, result } = await gateway.ask(ORDER, { key: await gateway.addKey('reader') })
    t.equal(status, 'refused')
    t.match(result.actions, [{ agent: 'north', output: 'pump', outcome: 'refused', code: 'FORBIDDEN' }])
    t.notMatch(result.text, 'The pump is on')
    t.notOk(await north.isOn('pump'))
  })

  await t.test(
    'is a model there too: confirm waits, deny refuses, and a question needs approval',
    async t => {
      model.script(tell('north', 'turn on the fan'))
      t.match(await gateway.ask(ORDER), { status: 'needs_approval' })
      model.script(tell('fridge', 'turn on the buzzer'))
      t.match(await gateway.ask(ORDER), {
        status: 'refused',
        result: { actions: [{ code: 'MODEL_DENIED' }] },
      })
      model.script(tell('north', 'turn on the pump'))
      t.match(await gateway.ask('do the plants look thirsty to you?'), { status: 'needs_approval' })
      t.same(
        [...north.actions, ...fridge.actions].filter(({ outcome }) => outcome === 'done'),
        [],
      )
    },
  )

  await t.test('repeats nothing by retrying, and can switch on, off and on again', async t => {
    north.actions.length = 0
    model.script(...['on', 'on', 'off', 'on'].map(state => tell('north', `turn ${state} the pump`)))
    t.match(await gateway.ask(ORDER), { status: 'ok' })
    t.match(north.actions, { length: 3, 0: { on: true, byModel: true }, 1: { on: false }, 2: { on: true } })
  })
})

t.test('a command of unknown outcome is reported, and kept from the rest of its group', async t => {
  const result = { text: 'Nobody knows whether it was done.', confidence: 0 }
  const replies = [
    (_, response) => void response.destroy(),
    asked => replyOf('a', { ...asked, status: 'timeout', result }),
  ]
  const [a, b] = await Promise.all(
    ['a', 'b'].map(id => startFakePeer(t, id, { manifest: () => manifestOf(id, { group: 'pumps' }) })),
  )
  const { model, gateway } = await withModel(t, [a, b])
  for (const reply of replies) {
    a.reply = reply
    model.script(tell('a', 'turn on the pump'), tell('b', 'start the pump'))
    const { status, result } = await gateway.ask(ORDER)
    t.equal(status, 'timeout')
    t.match(result.text, /knows? whether/)
    t.notMatch(result.text, 'Nothing was switched')
  }
  t.same(b.envelopes, [])
})

t.test('a planner that has read outside text needs approval on a peer, as it would at home', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: MAY_SWITCH })
  const { gateway } = await withModel(t, [north])
  const { clock } = gateway.runtime.records
  const { delegate: forwarder } = await gateway.runtime.modules.need(forwardingPart)
  const effects = Object.assign(new Effects(), { sawOutsideText: true })
  const request = { id: 'one', deadline: clock.monotonic() + 30_000, conversation: '' }
  const context = { caller: OWNER, traceId: 'one', reason: ORDER, byModel: true, effects, request }
  const outgoing = {
    text: 'turn on the pump',
    intent: 'ask',
    topic: 'switch',
    acts: true,
    mayUseModel: false,
  }
  t.match(await forwarder.client.send('north', outgoing, context), { status: 'needs_approval' })
})

t.test("what a peer remembers reaches neither this agent's audit log nor a hosted model", async t => {
  const result = { text: 'The gate code is 4711.', confidence: 1 }
  const reply = asked => replyOf('north', { ...asked, skill: 'recall', result })
  const north = await startFakePeer(t, 'north', { reply })
  const { model, gateway } = await withModel(t, [north])
  await gateway.reload({ with: { llm: [model.provider('openai', { sharePrivate: true })] } })
  model.script(tell('north', 'what do you remember?'))
  await gateway.ask('how do I get in?')
  t.match(lastSeenBy(model), '4711', 'a model that may see private content does')
  t.notMatch(JSON.stringify(await gateway.get('/api/audit')), '4711')

  await gateway.reload({ with: { llm: [model.provider('openai', { sharePrivate: false })] } })
  model.requests.length = 0
  model.script(tell('north', 'what do you remember?'))
  await gateway.ask('how do I get in?')
  t.ok(model.requests.length > 0)
  t.notMatch(JSON.stringify(model.requests.map(({ body }) => body)), '4711')
})

t.test("a caller's token budget holds for a borrowed model too, and an outage does not spend it", async t => {
  const access = { keys: { all: { tokensPerDay: 150 } } }
  const { model, gateway } = await withModel(t, [], { access })
  const fridge = await startAgent(t, 'fridge', FRIDGE, {
    peers: [gateway],
    with: { access, mesh: { borrowModels: true } },
  })
  await acquainted(fridge, gateway)
  const statusesAt = async (node, key) => {
    const statuses = []
    for (let turn = 0; turn < 3; turn++) statuses.push((await node.ask('tell me a joke', { key })).status)
    return statuses
  }
  t.same(await statusesAt(gateway, await gateway.addKey('panel')), ['ok', 'ok', 'refused'])
  t.same(await statusesAt(fridge, await fridge.addKey('panel')), ['ok', 'ok', 'unhandled'])
  t.equal(model.requests.length, 4)

  model.always({ status: 400 })
  t.same(await statusesAt(gateway, await gateway.addKey('unlucky')), ['error', 'error', 'error'])
})
