import t from 'tap'
import { startModelServer } from '../../support/model-server.ts'
import { feedback, reflect, repeat, startShed, textsOf } from './support.ts'

const SOIL = 'what is the soil moisture?'

t.test('counts who answered and what it cost, and asks no model to do so', async t => {
  const server = await startModelServer(t)
  const rig = await startShed(t, `llm: [${JSON.stringify(server.provider())}]`)
  server.script({ text: 'Basil.', tokens: 400 }, { text: 'In May.', tokens: 600 })
  await rig.ask('which herb suits a windowsill?')
  await rig.ask('when should tomatoes be planted?')
  await repeat(rig, 5, SOIL)
  await repeat(rig, 1, SOIL, 'bad')

  const { answers, tokens, skills, findings } = await reflect(rig)
  t.strictSame(answers, {
    total: 8,
    by: { skill: 6, model: 2, peer: 0, nobody: 0 },
    hitRate: 0.75,
    failures: {},
    good: 0,
    bad: 1,
  })
  t.strictSame(tokens, { spent: 1000, perRequest: 500, saved: 2500 })
  t.strictSame(skills, [{ name: 'read_channel', runs: 6, failed: 0, excused: 0, good: 0, bad: 1 }])
  t.strictSame(findings, [])
  t.equal(server.requests.length, 2)

  await repeat(rig, 3, 'tell a story about moles')
  t.strictSame(textsOf(await reflect(rig)), ['The model was down, late or out of budget for 3 requests.'])
})

t.test(
  'with no model it tells what was not understood, guesses no savings, and keeps no sentence',
  async t => {
    const rig = await startShed(t)
    await repeat(rig, 3, 'where did grandmother hide the marmalade?')
    await rig.ask(SOIL)
    await rig.restart()

    const report = await reflect(rig)
    t.strictSame(report.tokens, { spent: 0, perRequest: null, saved: null })
    t.strictSame(report.answers.failures, { unhandled: 3 })
    t.strictSame(textsOf(report), ['3 of 4 requests were not understood.'])
    t.strictSame(await rig.get('/api/reflection'), report)
    const kept = ['counts', 'answers', 'notes'].map(it =>
      rig.runtime.records.store.all(`SELECT * FROM reflection_${it}`),
    )
    t.notMatch(JSON.stringify(kept), /marmalade|moisture/)
  },
)

t.test(
  "feedback is the owner's, about their own last request, and a second verdict replaces the first",
  async t => {
    const rig = await startShed(t)
    t.match(await feedback(rig, 'bad'), { status: 404, body: { error: { message: /Ask first/ } } })
    const guest = { 'x-api-key': (await rig.api('POST', '/api/keys', { name: 'guest' })).body.key }
    const first = await rig.ask('is the fan on?')
    const last = await rig.ask(SOIL)
    const envelope = {
      requestId: 'r1',
      sender: 'guest',
      intent: 'ask',
      payload: { message: 'is the fan on?' },
    }
    t.equal((await rig.api('POST', '/api/mesh/intent', envelope, guest)).status, 200)

    t.strictSame((await feedback(rig, 'bad')).body, {
      traceId: last.traceId,
      verdict: 'bad',
      source: 'skill',
      name: 'read_channel',
    })
    await feedback(rig, 'good')
    await feedback(rig, 'good')
    await feedback(rig, 'bad', first.traceId)
    await rig.restart({ how: 'kill' })
    t.has((await reflect(rig)).answers, { total: 3, good: 1, bad: 1 })

    t.equal((await feedback(rig, 'bad', 'unknown')).status, 404)
    t.equal((await feedback(rig, 'meh')).status, 400)
    t.equal((await rig.api('POST', '/api/feedback', { verdict: 'bad' }, guest)).status, 403)
    t.equal((await rig.api('POST', '/api/reflection', undefined, guest)).status, 403)
    t.equal((await rig.api('GET', '/api/reflection', undefined, guest)).status, 403)
  },
)

t.test('the record stays small, the report covers a week, and old days are dropped', async t => {
  const rig = await startShed(t)
  const rows = table => rig.runtime.records.store.all(`SELECT * FROM reflection_${table}`).length
  await repeat(rig, 130, 'is the fan on?')
  await rig.restart({ down: '7d' })
  t.equal((await reflect(rig)).answers.total, 130)
  t.strictSame([rows('answers'), rows('counts')], [100, 2])
  await rig.restart({ down: '1d' })
  t.has((await reflect(rig)).answers, { total: 0, hitRate: null })
  await rig.restart({ down: '83d' })
  await reflect(rig)
  t.strictSame([rows('answers'), rows('counts')], [0, 0])
})
