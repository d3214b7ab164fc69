import t from 'tap'
import { acquainted, eventually, FRIDGE, GREENHOUSE, startAgent } from '../../support/mesh.ts'

const held = async node =>
  (await node.get('/api/facts')).facts.map(({ text, source }) => [text, source]).sort()
const holds = (node, count) =>
  eventually(`${node.id} to hold ${count} facts`, async () => (await held(node)).length === count)

async function add(node, text, shared = true) {
  const { id } = (await node.api('POST', '/api/facts', { text })).body
  if (shared) await node.api('PUT', `/api/facts/${id}`, { shared })
  return id
}

async function pair(t) {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge] })
  await acquainted(north, fridge)
  return { fridge, north }
}

t.test('a shared fact reaches trusted agents, and a private one does not', async t => {
  const { fridge, north } = await pair(t)
  const stranger = await startAgent(t, 'stranger', FRIDGE, { peers: [north], meshKey: null })
  await eventually('the stranger to be seen', () => north.peer(stranger)?.online)
  await add(north, 'the safe code is 4711', false)
  await add(north, 'запасной ключ в сарае')
  await holds(fridge, 1)
  t.strictSame(await held(fridge), [['запасной ключ в сарае', 'north']])
  t.match((await fridge.ask('что ты помнишь про ключи?')).result.text, '• запасной ключ в сарае [north]')
  t.strictSame(await held(stranger), [])
})

t.test('a deletion reaches an agent that was off, even when it was the last fact', async t => {
  const { fridge, north } = await pair(t)
  await add(north, 'the tap is behind the shed')
  await holds(fridge, 1)
  await fridge.stop()
  await north.ask('forget that the tap is behind the shed')
  await north.restart()
  await fridge.start()
  await holds(fridge, 0)
  t.strictSame(await held(fridge), [])
})

t.test(
  'each fact has one author: contradictions stand side by side, and a copy is forgotten only here',
  async t => {
    const { fridge, north } = await pair(t)
    await add(north, 'deliveries come on Monday')
    await add(fridge, 'deliveries come on Friday')
    await holds(fridge, 2)
    await holds(north, 2)
    const copy = (await fridge.get('/api/facts')).facts.find(fact => fact.source === 'north')
    t.match(await fridge.api('PUT', `/api/facts/${copy.id}`, { shared: false }), { status: 409 })

    await fridge.api('DELETE', `/api/facts/${copy.id}`)
    await add(north, 'the gate sticks')
    await eventually('the next list', async () => (await held(fridge)).flat().includes('the gate sticks'))
    t.strictSame(await held(fridge), [
      ['deliveries come on Friday', null],
      ['the gate sticks', 'north'],
    ])
    t.equal((await held(north)).length, 3)
  },
)

t.test('revoking a peer removes its facts, and a key cannot plant any', async t => {
  const { fridge, north } = await pair(t)
  await add(north, 'the gate sticks')
  await holds(fridge, 1)
  await fridge.api('POST', '/api/peers/north/revoke')
  await holds(fridge, 0)
  const key = await fridge.addKey('tool')
  t.match(await fridge.api('PUT', '/api/mesh/facts', { revision: 1, facts: ['planted'] }, key), {
    status: 403,
  })
  t.strictSame(await held(fridge), [])
})
