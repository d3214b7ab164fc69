import t from 'tap'
import { decide, startGreenhouse, startWithModel } from '../../assistant/support.ts'
import { OWNER_KEY } from '../../support/rig.ts'
import { base, inbox, lesson, linksOf } from './support.ts'

const TIP = 'Mulch keeps tomato roots moist.'

const offer = (rig, id, text = TIP, fields = {}) =>
  base(rig, 'receive_proposal', {
    proposal: { lesson: lesson(id, text, { source_agent: 'north', ...fields }) },
  })
const held = async rig => linksOf((await base(rig, 'list_lessons')).lessons)
const queued = rig => rig.runtime.records.store.all('SELECT * FROM sync_publications')
const states = async rig => (await base(rig, 'list_proposals')).proposals.map(({ state }) => state)

t.test('with no hub, a base keeps, finds and cites lessons across a power cut', async t => {
  const rig = await startGreenhouse(t)
  await base(rig, 'publish_lesson', { lesson: `# Mulch\n${TIP} The gate password is hunter2.` })
  await base(rig, 'publish_lesson', { lesson: lesson('marked', TIP, { contains_private_context: true }) })
  t.strictSame(queued(rig), [], 'nothing private enters the queue')
  const { skill_id } = await base(rig, 'publish_lesson', { lesson: lesson('tip', TIP) })
  t.equal(queued(rig).length, 1)
  await rig.restart({ how: 'power-cut' })

  t.equal((await base(rig, 'list_lessons', { query: 'mulching "tomatoes" OR NOT (' })).lessons.length, 3)
  t.strictSame(
    (await base(rig, 'answer_proxy_query', { query: 'mulch' })).links,
    [skill_id],
    'not even its owner gets private ones in a proxied answer',
  )
  t.match((await base(rig, 'get_lesson', { id: 'tip' })).lesson, /^---\nid: tip\n[^]*---\n\nMulch/)
  await base(rig, 'remove_lesson', { id: 'tip' })
  t.match(await base(rig, 'get_lesson', { id: 'tip' }), { error: { code: 'NOT_FOUND' } })
  t.match(await base(rig, 'fetch_digest'), { error: { code: 'NO_HUB' } })
})

t.test('a secret blocks publication, and the error says where', async t => {
  const rig = await startGreenhouse(t)
  const { error } = await base(rig, 'publish_lesson', {
    lesson: lesson('x', `Log in.\nThe password is hunter2\n${OWNER_KEY}`),
  })
  t.match(error, {
    code: 'LOOKS_SECRET',
    message: /line 7, column 5 looks like a password; line 8 holds one of this machine's keys/,
  })
  t.notMatch(error.message, /hunter2|test-rig/)
  const escaped = '---\nvisibility: hub\ntopic: "pass\\x77ord: hunter2"\n---\nText.'
  t.match(await base(rig, 'publish_lesson', { lesson: escaped }), { error: { message: /in topic/ } })
  t.strictSame([await held(rig), queued(rig)], [[], []])
})

t.test('only the owner publishes, decides or reads the base', async t => {
  const rig = await startGreenhouse(t)
  const headers = { 'x-api-key': (await rig.api('POST', '/api/keys', { name: 'visitor' })).body.key }
  const paths = Object.keys((await rig.get('/openapi.json')).paths).filter(path =>
    /^\/api\/(base|hub)\//.test(path),
  )
  const open = []
  for (const path of paths) if ((await rig.api('POST', path, {}, headers)).status !== 403) open.push(path)
  t.strictSame(open, ['/api/base/answer_proxy_query', '/api/base/list_capabilities'])
  t.match(await base(rig, 'accept_import', { id: 'x' }), { error: { message: /proposal_id is missing/ } })
})

t.test('a proposal is decided once, expires, and gives way to a newer text', async t => {
  const rig = await startGreenhouse(t)
  const first = await offer(rig, 'tip')
  t.strictSame(await offer(rig, 'tip'), first, 'the same offer is one proposal')
  const second = await offer(rig, 'tip', 'Straw is better.')
  t.strictSame(await states(rig), ['pending', 'replaced'])
  t.match(await base(rig, 'accept_import', { proposal_id: first.proposal_id }), {
    error: { code: 'ALREADY_DECIDED' },
  })
  t.match(await inbox(rig), { length: 1, 0: { summary: /Straw/ } })

  await rig.restart({ how: 'power-cut' })
  t.match(await base(rig, 'accept_import', { proposal_id: second.proposal_id }), { state: 'accepted' })
  t.strictSame([await held(rig), await inbox(rig), queued(rig)], [['north/tip'], [], []])

  await offer(rig, 'no')
  await decide(rig, (await inbox(rig))[0].id, 'reject')
  await offer(rig, 'late')
  await rig.restart({ down: '15d' })
  t.strictSame(
    [await states(rig), await held(rig), await inbox(rig)],
    [['expired', 'rejected', 'accepted', 'replaced'], ['north/tip'], []],
  )

  for (let n = 0; n < 20; n++) await offer(rig, `l${n}`)
  t.match(await offer(rig, 'one-more'), { error: { code: 'TOO_MANY' } })
})

t.test('approval is waived only if both the publisher and the owner say so', async t => {
  const rig = await startGreenhouse(t, 'garden: { autoAccept: [north] }')
  t.match(await offer(rig, 'a', TIP, { safe_to_import: false, requires_approval: false }), {
    error: { message: /safe_to_import/ },
  })
  t.equal((await offer(rig, 'b')).state, 'pending')
  t.equal((await offer(rig, 'c', TIP, { requires_approval: false, source_agent: 'east' })).state, 'pending')
  t.equal((await offer(rig, 'd', TIP, { requires_approval: false })).state, 'accepted')
})

t.test("a model's publish_lesson and accept_import wait for the owner", async t => {
  const { rig, model } = await startWithModel(t)
  const { proposal_id } = await offer(rig, 'tip')
  const calls = [
    ['publish_lesson', { lesson: lesson('own', 'Shade helps.') }],
    ['accept_import', { proposal_id }],
  ]
  model.script({ calls }, { text: 'Asked.' })
  t.equal((await rig.ask('take care of the lessons')).status, 'needs_approval')
  t.strictSame([await held(rig), queued(rig)], [[], []])
  const actions = (await inbox(rig)).filter(({ kind }) => kind === 'action')
  t.match(actions, [{ summary: /Shade helps/ }, { summary: proposal_id }])
  for (const { id } of actions) await decide(rig, id)
  t.match([await held(rig), await inbox(rig)], [['north/tip', /\/own$/], { length: 0 }])
})

t.test('a private lesson does not keep the others from a hosted model', async t => {
  const { rig, model } = await startWithModel(t)
  await base(rig, 'publish_lesson', { lesson: 'Mulch is behind the blue shed.' })
  await base(rig, 'accept_import', { proposal_id: (await offer(rig, 'tip')).proposal_id })
  model.script({ call: ['search_lessons', { query: 'mulch' }] }, { text: 'Use mulch.' })
  await rig.ask('any advice?')
  const sent = JSON.stringify(model.requests.map(({ body }) => body))
  t.match(sent, TIP)
  t.notMatch(sent, 'blue shed')
})
