import t from 'tap'
import { vote } from '../../../src/modules/mesh/forwarding/fan-out.ts'
import { acquainted, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'

const QUESTION = 'what is the soil moisture?'

t.test('asking three greenhouses', async t => {
  const access = { peers: { all: { outputs: 'all', memory: 'write', logs: true } } }
  const nodes = []
  for (const [id, soil] of [
    ['east', 90],
    ['north', 41],
    ['south', 40],
  ]) {
    nodes.push(await startAgent(t, id, GREENHOUSE, { with: { access } }))
    await nodes.at(-1).set('soil', soil)
  }
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: nodes })
  await acquainted(gateway, ...nodes)
  const fanOut = async (message, fields) =>
    (await gateway.api('POST', '/api/mesh/fan-out', { message, ...fields })).body

  await t.test('with no model the vote picks the middle reading, and its agent is credited', async t => {
    t.match(await fanOut(QUESTION), { pickedBy: 'vote', winner: { agent: 'north' }, answers: { length: 3 } })
    const { peers } = await gateway.get('/api/peers')
    t.same(
      peers.map(({ results }) => results[0].wins),
      [0, 1, 0],
    )
  })

  await t.test('changes nothing, whatever the grants and the words', async t => {
    const agents = nodes.map(({ id }) => id)
    for (const text of ['turn on the pump', 'remember that it rains', 'acknowledge the alerts']) {
      const { winner, answers } = await fanOut(text, { agents })
      t.same([winner, ...answers.map(({ status }) => status)], [null, 'refused', 'refused', 'refused'], text)
    }
    t.same(await Promise.all(nodes.map(node => node.isOn('pump'))), [false, false, false])
    t.match(await fanOut(QUESTION, { agents: ['west'] }), { error: { code: 'NOT_FOUND' } })
  })

  await t.test('a model judges with no tools, and the vote stands in when it fails', async t => {
    const model = await startModelServer(t)
    await gateway.reload({ with: { llm: [model.provider()] } })
    model.script({ text: 'Number 1.' }, { text: '7' }, { status: 400 })
    t.match(await fanOut(QUESTION), { pickedBy: 'model', winner: { agent: 'east' } })
    t.notOk(model.requests[0].body.tools?.length)
    for (const failure of ['no such answer', 'no model'])
      t.match(await fanOut(QUESTION), { pickedBy: 'vote', winner: { agent: 'north' } }, failure)
  })

  await t.test('an agent that is off is listed as such', async t => {
    await nodes[0].stop()
    const { answers } = await fanOut(QUESTION)
    t.same(
      answers.map(({ status }) => status),
      ['NOT_DELIVERED', 'ok', 'ok'],
    )
  })
})

t.test('the vote', async t => {
  const winner = (...texts) => vote(texts.map(text => ({ agent: text, status: 'ok', text })))?.text
  t.equal(winner(), undefined)
  t.equal(winner('The door is open.', 'The door is closed.', 'The door is closed.'), 'The door is closed.')
  t.equal(winner('Air: 18 °C', 'Air: −18 °C', 'Air: −17 °C', 'Air: -19 °C'), 'Air: −18 °C')
  t.equal(winner('Воздух: 4,9 °C', 'Воздух: 4,1 °C', 'Воздух: 4,5 °C'), 'Воздух: 4,5 °C')
})
