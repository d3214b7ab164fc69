import t from 'tap'
import { reflect, SHED, startShed, textsOf } from './support.ts'
import { ItemStore } from '../../../src/modules/garden/item-store.ts'

const RULES = `
rules:
  aunt-olgas-draught: { when: soil > 60, hold: fan }
  aunt-olgas-warning: { when: soil > 60, then: [{ alert: Wet }] }
`

/** The reading crosses the threshold both ways, `times` over. */
async function hover(rig, times, half = '1m') {
  for (let turn = 0; turn < times; turn++) {
    for (const value of [61, 59]) {
      rig.set('soil', value)
      await rig.advance(half)
    }
  }
}

const stored = ({ runtime }) => new ItemStore(runtime.records).get(runtime.agent.id, 'reflection-chatter-fan')

t.test('names the rules that chatter, with the fix, until a day has passed without', async t => {
  const rig = await startShed(t, RULES)
  await hover(rig, 6)
  t.strictSame((await reflect(rig)).findings, [])
  await hover(rig, 2)

  const { rules, findings } = await reflect(rig)
  t.strictSame(rules, [
    { id: 'aunt-olgas-draught', starts: 8, tooSoon: 7, refused: 0 },
    { id: 'aunt-olgas-warning', starts: 8, tooSoon: 7, refused: 0 },
  ])
  t.strictSame(findings[0], {
    kind: 'rule',
    about: 'aunt-olgas-draught',
    text: 'The rule aunt-olgas-draught chatters: it started 8 times, 7 of them within 10m of the start before.',
    fix: 'Give it an "until" some way from its "when", or make it wait with "for", or give the output a longer rest (minOff).',
  })
  await rig.restart({ down: '2d' })
  t.strictSame((await reflect(rig)).findings, [])
})

t.test('slow cycles, a schedule and a repeat are not chatter', async t => {
  const slow = await startShed(t, RULES)
  await hover(slow, 8, '6m')
  t.has(await reflect(slow), { rules: [{ starts: 8, tooSoon: 0 }] })
  for (const when of ['cron: "*/2 * * * *"', 'when: soil > 10, repeat: 2m']) {
    const rig = await startShed(t, `rules: { puff: { ${when}, then: [{ turnOn: fan, for: 10s }] } }`)
    await rig.advance('21m')
    const { rules, findings } = await reflect(rig)
    t.ok(rules[0].starts >= 10, when)
    t.strictSame(findings, [], when)
  }
})

t.test('tells a dead sensor from an unreliable one', async t => {
  const rig = await startShed(t)
  await rig.advance('15m')
  t.strictSame((await reflect(rig)).sensors, [{ channel: 'soil', status: 'ok', reads: 16, failed: 0 }])
  // A failed read is tried again before the next is due.
  rig.unplug('soil')
  await rig.advance('4m')
  t.strictSame(textsOf(await reflect(rig)), [
    'The channel soil has no value now: 6 of 22 reads failed in 24 hours.',
  ])
  rig.set('soil', 50)
  await rig.advance('5m')
  const report = await reflect(rig)
  t.strictSame(textsOf(report), ['The channel soil is unreliable: 6 of 28 reads failed in 24 hours.'])
  t.match(report.lessons, [{ id: 'reflection-sensor-ads1115', markdown: /failed 6 of 22 reads/ }])
})

t.test(
  "lessons hold none of the owner's words, and stay private until the profile says otherwise",
  async t => {
    const rig = await startShed(t, RULES)
    await hover(rig, 8)
    const { lessons } = await reflect(rig)
    t.strictSame(
      lessons.map(({ id, visibility }) => `${id} ${visibility}`),
      ['reflection-chatter-fan private', 'reflection-chatter-alert private'],
    )
    t.notMatch(JSON.stringify(lessons), /olga|soil|Wet/)
    t.match(stored(rig), { visibility: 'private', text: /started 8 times[^]*on simulated hardware/ })

    await rig.reload(`${SHED}${RULES}reflection: { lessons: hub }`)
    await reflect(rig)
    t.equal(stored(rig).visibility, 'hub')

    const edited = '---\nid: reflection-chatter-fan\nvisibility: private\n---\nMine now.'
    await rig.api('POST', '/api/base/publish_lesson', { lesson: edited })
    await reflect(rig)
    t.has(stored(rig), { visibility: 'private', text: 'Mine now.' })
  },
)

t.test('lessons: none drafts nothing', async t => {
  const rig = await startShed(t, `${RULES}reflection: { lessons: none }`)
  await hover(rig, 8)
  t.strictSame((await reflect(rig)).lessons, [])
  t.equal(stored(rig), undefined)
})
