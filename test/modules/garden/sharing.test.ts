import t from 'tap'
import { eventually, FRIDGE, startHub } from '../../support/mesh.ts'
import { base, inbox, join, lesson, linksOf, share, viaHub } from './support.ts'

const DAWN = 'Run the pump at dawn, so that less water evaporates.'

t.test('a lesson travels from one agent to another, and both sides log it', async t => {
  const hub = await startHub(t)
  const [north, south, pharmacy] = await Promise.all([
    join(t, hub, 'north'),
    join(t, hub, 'south'),
    join(t, hub, 'pharmacy', {}, FRIDGE),
  ])
  await share(north, 'dawn', DAWN, { topic: 'watering', source_agent: 'pharmacy' })
  await share(north, 'ru', 'Клапаны в теплице заедают зимой.', { topic: 'клапан', safe_to_import: false })

  const found = async params => linksOf((await viaHub(south, 'search_lessons', params)).lessons)
  t.strictSame(await found({ query: 'evaporating pumps?' }), ['north/dawn'])
  t.strictSame(await found({ query: 'заедает клапан' }), ['north/ru'])
  t.strictSame(await found({ topic: 'Watering' }), ['north/dawn'])
  t.strictSame(await found({ source: 'north' }), ['north/ru', 'north/dawn'])
  t.strictSame(await found({ source: 'pharmacy' }), [], 'the source is the publisher, not who the text names')

  t.strictSame((await base(pharmacy, 'fetch_digest')).proposals, [], 'a fridge has no use for it')
  t.strictSame(linksOf((await viaHub(hub, 'get_daily_digest', { agent_id: 'south' })).items), [
    'north/dawn',
    'north/ru',
  ])
  const { proposals } = await base(south, 'fetch_digest')
  t.match(
    proposals,
    { length: 1, 0: { skill_id: 'north/dawn', state: 'pending' } },
    'only what is safe to import',
  )
  t.strictSame((await base(south, 'list_lessons')).lessons, [], 'nothing changes until it is accepted')

  const [approval] = await inbox(south)
  t.match(approval, { kind: 'import', summary: /lesson north\/dawn/ })
  await south.api('POST', `/api/approvals/${approval.id}`, { decision: 'approve' })
  t.match((await base(south, 'list_lessons', { query: 'dawn' })).lessons, [
    { source_agent: 'north', excerpt: DAWN },
  ])
  t.match((await base(south, 'list_proposals')).proposals, [{ state: 'accepted', decided_at: String }])
  await eventually('the hub to log it', async () => (await viaHub(hub, 'list_imports')).imports.length > 0)
  t.match((await viaHub(north, 'list_imports')).imports, [
    { source: 'north', target: 'south', skill: 'north/dawn' },
  ])
  t.strictSame((await viaHub(pharmacy, 'list_imports')).imports, [])
  t.strictSame(linksOf((await viaHub(south, 'get_daily_digest', { agent_id: 'south' })).items), ['north/ru'])
  t.match(
    await viaHub(pharmacy, 'proxy_query', { target: 'south', mode: 'ask-base', query: 'dawn' }),
    { status: 'nothing-found' },
    'an import is not passed on',
  )
})

t.test('visibility governs results, counts, digests and errors', async t => {
  const hub = await startHub(t)
  const [north, friend, other] = await Promise.all(['north', 'friend', 'other'].map(id => join(t, hub, id)))
  const key = await hub.addKey('visitor')
  await base(north, 'publish_lesson', {
    lesson: lesson('mine', 'The pump sticks.', { visibility: 'private' }),
  })
  for (const visibility of ['public', 'hub', 'friends'])
    await share(north, visibility, 'The pump sticks.', {
      visibility,
      friends: visibility === 'friends' ? ['friend', 'absent'] : [],
    })

  const views = [
    [friend, undefined, ['friends', 'hub', 'public']],
    [other, undefined, ['hub', 'public']],
    [hub, undefined, ['hub', 'public']],
    [hub, key, ['public']],
  ]
  for (const [node, as, ids] of views) {
    const links = ids.map(id => `north/${id}`)
    const call = (method, params) => viaHub(node, method, params, as)
    t.strictSame(linksOf((await call('search_lessons', { query: 'pump' })).lessons), links)
    t.equal(
      (await call('list_agents', {})).agents.find(agent => agent.agent_id === 'north').lessons,
      ids.length,
    )
    for (const mode of ['search-only', 'ask-base'])
      t.strictSame((await call('proxy_query', { target: 'north', query: 'pump', mode })).links, links, mode)
  }
  t.strictSame(linksOf((await viaHub(friend, 'get_daily_digest', { agent_id: 'friend' })).items), [
    'north/friends',
    'north/hub',
    'north/public',
  ])
  t.strictSame(linksOf((await viaHub(other, 'get_daily_digest', { agent_id: 'other' })).items), [
    'north/hub',
    'north/public',
  ])
  t.strictSame(
    (await viaHub(friend, 'get_shared', { skill_id: 'friends' })).friends,
    [],
    'friends do not learn of each other',
  )

  const attempts = [
    id => viaHub(other, 'get_shared', { skill_id: `north/${id}` }),
    id => viaHub(other, 'propose_import', { agent_id: 'friend', skill_id: id }),
    id => viaHub(friend, 'propose_import', { agent_id: 'other', skill_id: id }),
    id => viaHub(other, 'record_accepted_import', { source: 'north', target: 'other', skill: id }),
  ]
  for (const attempt of attempts) {
    const missing = await attempt('never-written')
    t.equal(missing.error.code, 'NOT_FOUND')
    t.strictSame(
      [await attempt('friends'), await attempt('mine')],
      [missing, missing],
      'hidden is the same as missing',
    )
  }
  const forbidden = { error: { code: 'FORBIDDEN' } }
  t.match(await viaHub(other, 'get_daily_digest', { agent_id: 'friend' }), forbidden)
  t.match(
    await viaHub(other, 'record_accepted_import', { source: 'north', target: 'friend', skill: 'hub' }),
    forbidden,
  )
  t.match(await viaHub(hub, 'propose_import', { agent_id: 'other', skill_id: 'public' }, key), forbidden)
  t.strictSame(
    await viaHub(other, 'record_accepted_import', { source: 'north', target: 'other', skill: 'hub' }),
    { source: 'north', target: 'other', skill: 'north/hub' },
  )
})

t.test('a withdrawn lesson leaves the hub, stays at home, and can no longer be accepted', async t => {
  const hub = await startHub(t)
  const [north, south] = await Promise.all(['north', 'south'].map(id => join(t, hub, id)))
  await share(north, 'dawn', DAWN)
  await share(north, 'dusk', 'Or at dusk.')
  const { proposal_id } = await viaHub(hub, 'propose_import', { agent_id: 'south', skill_id: 'dawn' })
  await base(north, 'withdraw', { id: 'dawn' })
  await base(north, 'publish_lesson', {
    lesson: lesson('dusk', 'Or at dusk.', { contains_private_context: true }),
  })
  await eventually('both to go', async () => (await viaHub(hub, 'search_lessons')).lessons.length === 0)

  t.match((await base(north, 'list_lessons')).lessons, [{ visibility: 'private' }, { visibility: 'private' }])
  t.match(await base(south, 'accept_import', { proposal_id }), { error: { message: /no longer shares/ } })
  t.equal((await base(south, 'get_proposal', { proposal_id })).state, 'withdrawn')
  t.strictSame(await inbox(south), [])
})

t.test('an offer waits for an agent that is off, and a publication for a hub that is', async t => {
  const hub = await startHub(t)
  const [north, south] = await Promise.all(['north', 'south'].map(id => join(t, hub, id)))
  await share(north, 'dawn', DAWN)
  await south.stop()
  t.match(await viaHub(north, 'propose_import', { agent_id: 'south', skill_id: 'dawn' }), { state: 'queued' })
  await hub.stop()
  t.match(await base(north, 'publish_lesson', { lesson: lesson('later', 'Written offline.') }), {
    shared: true,
  })
  await hub.start()
  await Promise.all([south.start(), north.restart()])
  await eventually('the offer', async () => (await inbox(south)).length === 1)
  t.match((await base(south, 'list_proposals')).proposals, [
    { skill_id: 'north/dawn', reason: 'Proposed by north' },
  ])
  await eventually(
    'the lesson',
    async () => (await viaHub(hub, 'search_lessons', { query: 'offline' })).lessons.length === 1,
  )
})

t.test('digests add a few proposals each, and never fill the inbox', async t => {
  const hub = await startHub(t)
  const [north, south] = await Promise.all(['north', 'south'].map(id => join(t, hub, id)))
  for (let n = 0; n < 13; n++)
    await base(north, 'publish_lesson', { lesson: lesson(`l${n}`, `Pump tip ${n}.`) })
  await share(north, 'last', 'The last pump tip.')
  const take = async () => (await base(south, 'fetch_digest')).proposals
  const sizes = []
  for (let n = 0; n < 5; n++) sizes.push((await take()).length)
  t.strictSame(sizes, [3, 3, 3, 1, 0])

  for (const { proposal_id } of (await base(south, 'list_proposals')).proposals)
    await base(south, 'reject_import', { proposal_id })
  t.strictSame(
    [(await take()).length, (await take()).length, (await take()).length],
    [3, 1, 0],
    'the rest follow, and none comes twice',
  )
  t.equal((await inbox(south)).length, 4)
})
