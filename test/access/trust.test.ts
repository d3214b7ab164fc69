import t from 'tap'
import { acquainted, eventually, FRIDGE, GATEWAY, GREENHOUSE, MESH_KEY, startAgent } from '../support/mesh.ts'
import { offersAt, OTHER_KEY } from '../modules/mesh/doubles.ts'

const QUESTION = 'how cold is the fridge?'

async function pair(t, options = {}) {
  const fridge = await startAgent(t, 'fridge', FRIDGE, options)
  const north = await startAgent(t, 'north', GREENHOUSE, { ...options, peers: [fridge] })
  await eventually('both to be found', () => north.peer(fridge)?.online && fridge.peer(north)?.online)
  return { fridge, north }
}

async function decide(node, decision) {
  const [{ id }] = await eventually('an offer', async () => {
    const offers = await offersAt(node)
    return offers.length > 0 && offers
  })
  return node.api('POST', `/api/approvals/${id}`, { decision })
}

const standing = (node, other, expected) =>
  eventually(
    `${other.id} to be ${expected} at ${node.id}`,
    () => node.peer(other)?.standing === expected,
    8000,
  )

t.test('one mesh key and one address are all that two agents need', async t => {
  const { fridge, north } = await pair(t)
  await fridge.set('fridge', 4.5)
  t.match(await north.ask(QUESTION), {
    status: 'ok',
    mode: 'skill',
    agent: 'fridge',
    via: ['north'],
    result: { text: /4\.5 °C/ },
  })
  t.match(await fridge.ask('какая влажность почвы?'), { status: 'ok', agent: 'north' })
  t.match((await north.get('/api/peers')).peers, [{ agentId: 'fridge', trusted: true, online: true }])
  t.same(await offersAt(north), [])

  await north.restart({ peers: [] })
  await acquainted(north, fridge)
  t.match(await north.ask(QUESTION), { agent: 'fridge' }, 'a trusted peer is remembered with no discovery')
})

t.test('with no mesh key, each owner must approve the other', async t => {
  const { fridge, north } = await pair(t, { meshKey: null })
  t.match(await north.ask(QUESTION), { status: 'unhandled' })

  const wrong = await north.api('POST', '/api/peers/fridge/approve', { fingerprint: north.fingerprint })
  t.equal(wrong.status, 404)
  await north.api('POST', '/api/peers/fridge/approve', { fingerprint: fridge.fingerprint.slice(0, 16) })
  t.same(await offersAt(north), [], 'the offer is withdrawn')
  for (let turn = 0; turn < 4; turn++)
    t.match(await north.ask(QUESTION), { status: 'refused', result: { text: /approve it on this side too/ } })

  await decide(fridge, 'approve')
  t.match(await north.ask(QUESTION), { status: 'ok', agent: 'fridge' })
  await fridge.restart()
  await acquainted(north, fridge)
  t.match(await north.ask(QUESTION), { status: 'ok', agent: 'fridge' })
})

t.test('a rejected peer is not offered again, and a mesh key given later clears the inbox', async t => {
  const { fridge, north } = await pair(t, { meshKey: null })
  await decide(north, 'reject')
  await north.restart()
  await standing(north, fridge, 'stranger')
  t.same(await offersAt(north), [])

  t.equal((await offersAt(fridge)).length, 1)
  await fridge.restart({ meshKey: MESH_KEY })
  await north.restart({ meshKey: MESH_KEY })
  await acquainted(north, fridge)
  t.same(await offersAt(fridge), [])
})

t.test('a revoked peer neither asks nor is asked, across restarts, until it is approved again', async t => {
  const { fridge, north } = await pair(t)
  await north.ask(QUESTION)
  const { body } = await fridge.api('POST', '/api/peers/north/revoke')
  t.same(body, { revoked: 'north', holdsMeshKey: true })
  t.match(await north.ask(QUESTION), { status: 'refused', result: { data: { code: 'UNAUTHORIZED' } } })
  await fridge.restart()
  t.match(await fridge.ask('is the pump on?'), { status: 'unhandled' })
  t.same(await offersAt(fridge), [])

  await fridge.api('POST', '/api/peers/north/approve', { fingerprint: north.fingerprint })
  north.look()
  await acquainted(north, fridge)
  t.match(await north.ask(QUESTION), { status: 'ok' })
  t.equal((await fridge.api('POST', '/api/peers/nobody/revoke')).status, 404)
})

t.test(
  'a rotation shuts out the old key at once, and each peer is back as soon as it has the new one',
  async t => {
    const { fridge, north } = await pair(t)
    const { key } = (await north.api('PUT', '/api/mesh/key', {})).body
    t.match(await north.ask(QUESTION), { status: 'unhandled' })
    t.not((await fridge.ask('is the pump on?')).agent, 'north')
    await standing(fridge, north, 'stranger')

    await fridge.api('PUT', '/api/mesh/key', { key })
    await standing(north, fridge, 'member')
    await standing(fridge, north, 'member')
    t.match(await north.ask(QUESTION), { status: 'ok', agent: 'fridge' })
    t.same([await offersAt(north), await offersAt(fridge)], [[], []])

    await north.restart()
    await acquainted(north, fridge)
    t.match(
      await north.ask(QUESTION),
      { status: 'ok' },
      'the new key outlives a restart with the old variable',
    )
    t.notMatch(JSON.stringify([north.logged, await north.get('/api/audit')]), key)

    for (const bad of ['short', `${OTHER_KEY} with a space`])
      t.match(await north.api('PUT', '/api/mesh/key', { key: bad }), {
        body: { error: { code: 'BAD_MESH_KEY' } },
      })
    await north.restart({ meshKey: OTHER_KEY })
    await standing(north, fridge, 'stranger')
  },
)

t.test('a member that is off during a rotation is no longer one', async t => {
  const { fridge, north } = await pair(t)
  await fridge.stop()
  await north.restart()
  t.match(north.peer(fridge), { trusted: true, online: false })
  t.match(await north.ask(QUESTION), { status: 'error', result: { data: { code: 'UNREACHABLE' } } })

  await north.api('PUT', '/api/mesh/key', {})
  t.match(north.peer(fridge), { trusted: false, standing: 'stranger' })
  await north.restart()
  t.match((await north.get('/api/peers')).peers, [{ agentId: 'fridge', trusted: false }])
  t.match(await north.ask(QUESTION), { status: 'unhandled' })
})

t.test('a member that restarts with another key is a stranger that can be rejected', async t => {
  const { fridge, north } = await pair(t)
  await fridge.restart({ meshKey: OTHER_KEY })
  t.not((await north.ask(QUESTION)).agent, 'fridge')
  await standing(north, fridge, 'stranger')
  await decide(north, 'reject')
  await north.restart()
  await eventually('it to be seen again', () => north.peer(fridge)?.online)
  t.match(north.peer(fridge), { standing: 'stranger' })
  t.ok(north.access.trust.wasRejected(fridge))
  t.same(await offersAt(north), [])
})

t.test('a mesh key that is too short keeps the agent off the mesh, and says how to make one', async t => {
  const north = await startAgent(t, 'north', GATEWAY, { meshKey: 'secret' })
  t.match(north.runtime.records.notices.active(), [
    { key: 'part:identity', message: /has 6 characters.*openssl rand/ },
  ])
  t.equal(north.mesh.contacts, undefined)
})
