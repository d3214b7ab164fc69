import t from 'tap'
import { acquainted, eventually, FRIDGE, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { MAY_SWITCH } from './doubles.ts'

/** Each agent may ask only the next. */
async function chain(t, ids, last) {
  const nodes = [last]
  for (const id of ids.toReversed()) {
    const [next] = nodes
    nodes.unshift(await startAgent(t, id, GATEWAY, { peers: [next], with: { mesh: { ask: [next.id] } } }))
    await acquainted(nodes[0], next)
  }
  return nodes
}

t.test('two greenhouses', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: MAY_SWITCH })
  const south = await startAgent(t, 'south', GREENHOUSE, {
    peers: [north],
    with: { ...MAY_SWITCH, agent: { names: ['южная теплица'] } },
  })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [north, south] })
  await acquainted(gateway, north, south)
  await acquainted(north, south)
  const ambiguous = { status: 'ambiguous', result: { data: { agents: ['north', 'south'] } } }

  await t.test('a name that fits both switches nothing', async t => {
    for (const text of ['turn on the pump', 'включи насос', 'turn on the pump in the greenhouse'])
      t.match(await gateway.ask(text), ambiguous, text)
    t.same([north.actions, south.actions], [[], []])
    t.match((await gateway.api('POST', '/api/mesh/explain', { message: 'turn on the pump' })).body, {
      outcome: 'ambiguous',
      reasons: [{ id: 'north', why: /so does another/ }, { id: 'south' }],
    })
  })

  await t.test('a place settles it, and an agent that has the device itself asks nobody', async t => {
    t.match(await gateway.ask('turn on the pump in the north greenhouse'), { status: 'ok', agent: 'north' })
    t.match(await gateway.ask('включи вентилятор в южной теплице'), { status: 'ok', agent: 'south' })
    t.match(await north.ask('turn on the pump in the south greenhouse'), { status: 'ok', agent: 'south' })
    t.match(await north.ask('turn on the fan'), { status: 'ok', agent: 'north' })
    t.match(await gateway.ask('turn off the pump in the west greenhouse'), { status: 'unhandled' })
    const done = node => node.actions.map(({ output, by }) => `${output} ${by}`)
    t.same(done(north), ['pump peer:gateway', 'fan owner'])
    t.same(done(south), ['fan peer:gateway', 'pump peer:north'])
  })

  await t.test('either may answer a question, and says which it is', async t => {
    const { agent, result } = await gateway.ask('what is the soil moisture?')
    t.match(result.text, new RegExp(`^Greenhouse \\(${agent}\\): Soil`))
  })

  await t.test('with one of them off, a command stays ambiguous and a question fails over', async t => {
    await north.stop()
    t.match(await gateway.ask('turn off the pump'), ambiguous)
    for (let turn = 0; turn < 3; turn++)
      t.match(await gateway.ask('is the pump on?'), { status: 'ok', agent: 'south' })
    await gateway.restart()
    await acquainted(gateway, south)
    t.match(await gateway.ask('turn off the pump'), ambiguous, 'after a restart too')
    t.match(await gateway.ask('turn off the pump in the north greenhouse'), {
      status: 'error',
      result: { text: /north\) cannot be reached/ },
    })
    t.ok(await south.isOn('pump'))

    await gateway.api('DELETE', '/api/peers/north')
    t.match(await gateway.ask('turn off the pump'), { status: 'ok', agent: 'south' }, 'until it is forgotten')
  })
})

t.test('a request makes three hops and no more, and its trace shows them', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const [tooFar, first, second, third] = await chain(t, ['far', 'first', 'second', 'third'], fridge)
  t.match(await tooFar.ask('how cold is the fridge?'), { status: 'unhandled', agent: 'far' })
  t.same((await fridge.get('/api/audit')).entries, [])

  const { via, agent, traceId } = await first.ask('how cold is the fridge?')
  t.same([...via, agent], ['first', 'second', 'third', 'fridge'])
  for (const node of [first, second, third, fridge]) {
    const { entries } = await node.get(`/api/audit?traceId=${traceId}`)
    t.equal(entries.length, node === fridge ? 1 : 2)
    t.match(entries[0], { request: 'how cold is the fridge?', status: 'ok', reply: /°C/ })
  }
  const path = async () => {
    const { steps, missing } = await first.get(`/api/mesh/traces/${traceId}`)
    return [
      ...steps.map(step =>
        step.callee ? `${step.agent} → ${step.callee}` : `${step.agent} ← ${step.caller}`,
      ),
      ...missing,
    ]
  }
  const start = ['first ← owner', 'first → peer:second', 'second ← peer:first', 'second → peer:third']
  t.same(await path(), [...start, 'third ← peer:second', 'third → peer:fridge', 'fridge ← peer:third'])
  await third.stop()
  t.same(await path(), [...start, 'third'])
})

t.test('gateways that know each other neither loop nor flood', async t => {
  const nodes = []
  for (let n = 0; n < 6; n++) nodes.push(await startAgent(t, `gateway-${n}`, GATEWAY, { peers: [...nodes] }))
  for (const [n, node] of nodes.entries()) await acquainted(node, ...nodes.slice(0, n))
  const { status, traceId } = await nodes[0].ask('what is the meaning of life?')
  t.equal(status, 'unhandled')
  const logs = await Promise.all(nodes.map(node => node.get(`/api/audit?traceId=${traceId}`)))
  t.equal(logs.flatMap(({ entries }) => entries.filter(({ callee }) => callee)).length, 3 + 9 + 27)

  const origin = { caller: 'owner', byModel: false, via: ['gateway-0', 'gateway-1'] }
  t.match(await nodes[0].ask('status', { origin }), {
    status: 'unhandled',
    result: { data: { code: 'LOOP' } },
  })
})

t.test('consent, and the order of last resorts: a skill, a peer, the model', async t => {
  const model = await startModelServer(t)
  model.always({ text: 'I cannot tell.' })
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const settings = { llm: [model.provider()] }
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge], with: settings })
  await acquainted(north, fridge)
  t.match(await north.ask('how cold is the fridge?'), { mode: 'skill', agent: 'fridge' })
  t.match(await fridge.ask('tell me a joke'), { status: 'unhandled' })
  t.equal(model.requests.length, 0, "a peer's model is not borrowed unasked")

  await fridge.reload({ with: { mesh: { borrowModels: true } } })
  t.match(await fridge.ask('tell me a joke'), { status: 'ok', mode: 'direct', agent: 'north' })

  await north.reload({ with: { ...settings, mesh: { ask: 'none' } } })
  t.match(await north.ask('how cold is the fridge?'), { mode: 'direct', agent: 'north' })

  await north.reload({ with: settings })
  await fridge.stop()
  t.match(await north.ask('how cold is the fridge?'), {
    mode: 'direct',
    result: { text: /fridge\) cannot be reached.*\nI cannot tell/ },
  })
})

t.test('a changed manifest is read again', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [fridge] })
  await acquainted(gateway, fridge)
  await fridge.reload({ with: { devices: { fridge: { names: ['vaccines'] } } } })
  gateway.look()
  const answered = async () => (await gateway.ask('how cold are the vaccines?')).agent === 'fridge'
  t.ok(await eventually('the new name to work', answered))
})

t.test('what is not measured here is asked of an agent that measures it', async t => {
  const probe = 'devices: { bed: { driver: ds18b20, names: [soil temperature] } }'
  const beds = await startAgent(t, 'beds', probe)
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [beds] })
  await acquainted(north, beds)
  t.match(await north.ask('how warm is the soil?'), { status: 'ok', agent: 'beds' })
  t.match(await beds.ask('what is the soil moisture?'), { status: 'ok', agent: 'north' })
})
