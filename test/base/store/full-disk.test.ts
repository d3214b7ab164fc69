import t from 'tap'
import { profileWith, story } from '../../control/outputs/story.ts'

const PROFILE = profileWith(
  { temp: '{ driver: ds18b20, every: 10s }', doser: '{ driver: relay, gpio: 5, maxOn: 10s }' },
  `agent: { timezone: UTC }
rules:
  dose: { at: "09:10", missed: 6h, then: [{ turnOn: doser, for: 1s }] }
  hot: { when: temp > 30, then: [{ alert: Hot, severity: critical }] }`,
)
const doses = rig => rig.history('doser').filter(state => state === 'on').length

for (const how of ['stop', 'kill', 'power-cut']) {
  t.test(
    `on a full disk, limits, schedules and alerts outlive each ${how}, and samples give way`,
    async t => {
      const rig = await story(t, PROFILE, { values: { temp: 20 } })
      await rig.advance('2m')
      const filled = rig.clock.now()
      rig.card.full = true
      for (let run = 0; run < 3; run++) {
        t.equal(await rig.attempt('pump', true), 'done')
        await rig.advance('11m')
      }
      rig.set('temp', 35)
      await rig.advance('1m')
      for (let restart = 0; restart < 3; restart++) {
        await rig.restart({ how, down: '20m' })
        await rig.advance('11m')
        t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
      }
      t.equal(doses(rig), 1)
      t.strictSame(
        rig.events().filter(event => /^raised (storage|guard|rule)/.test(event)),
        ['raised storage:failing', 'raised rule:hot'],
      )
      t.has(await rig.get('/api/health'), { status: 'degraded' })
      await t.rejects(
        rig.runtime.records.store.commit(() => {}),
        { code: 'STORAGE' },
      )

      const lastStart = rig.clock.now() - 11 * 60_000
      rig.card.full = false
      await rig.advance('1m')
      t.equal(rig.events().at(-1), 'resolved storage:failing')
      const { samples, gaps } = await rig.get('/api/history/temp')
      const lastSaved = samples.map(({ at }) => Date.parse(at)).findLast(at => at <= filled)
      t.has(gaps, [{ cause: 'storage-failed', to: new Date(lastStart).toISOString() }])
      t.equal(gaps.length, 1)
      t.ok(Math.abs(Date.parse(gaps[0].from) - lastSaved) <= 10_000, 'the gap begins where the samples end')
    },
  )
}

t.test('when actions have used up the reserve, the oldest make way, and that is told', async t => {
  const rig = await story(t, PROFILE, { values: { temp: 20 } })
  const { store } = rig.runtime.records
  const pages = () => store.get('PRAGMA page_count').page_count
  const before = pages()
  rig.card.full = true
  const refusal = {
    output: 'pump',
    on: true,
    outcome: 'refused',
    changed: false,
    by: 'owner',
    reason: 'x'.repeat(200),
  }
  for (let round = 0; round < 60; round++) {
    await Promise.all(Array.from({ length: 100 }, () => rig.runtime.control.actionLog.add(refusal)))
  }
  t.equal(pages(), before, 'the file has not grown')
  const { kept, newest } = store.get('SELECT count(*) AS kept, max(id) AS newest FROM actions')
  t.equal(newest, 6000)
  t.ok(kept > 2000, `${kept} actions fit`)
  rig.card.full = false
  await rig.advance('1m')
  const told = rig.told.filter(({ event }) => event === 'raised')
  t.strictSame(
    told.map(({ key }) => key),
    ['storage:failing', 'storage:displacing', 'storage:lost'],
  )
  t.match(told[2].message, `${6000 - kept} records`)
})

t.test('a schedule does not repeat when not even its progress can be saved', async t => {
  const rig = await story(t, PROFILE, { values: { temp: 20 } })
  rig.card.failing = true
  await rig.advance('11m')
  for (let restart = 0; restart < 3; restart++) {
    await rig.restart({ how: 'power-cut', down: '2m' })
    await rig.advance('1m')
  }
  t.equal(doses(rig), 1)
  await rig.advance('1d')
  t.equal(doses(rig), 2)
})

t.test('a daily limit gains no fresh budget from restarts when nothing can be saved', async t => {
  const rig = await story(t, profileWith({ pump: '{ driver: relay, gpio: 17, maxOn: 1m, maxOnPerDay: 1m }' }))
  rig.card.failing = true
  await rig.until(rig.runtime.records.store.flush())
  t.equal(await rig.attempt('pump', true), 'done')
  for (const down of [0, '20m', '2h']) {
    await rig.advance('2m')
    await rig.restart({ how: 'power-cut', down })
    await rig.advance('2m')
    t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
  }
})
