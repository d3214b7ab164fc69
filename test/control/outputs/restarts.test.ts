import t from 'tap'
import { MINUTE } from '../../../src/base/duration.ts'
import { profileWith, story } from './story.ts'

for (const how of ['kill', 'power-cut']) {
  t.test(
    `after a ${how} the pin is safe before the database is used, and the run is charged in full`,
    async t => {
      const rig = await story(t)
      await rig.attempt('pump', true, '50s')
      await rig.advance('5s')
      let onAtFirstWrite
      const { sync } = rig.options
      rig.options.sync = clock => {
        onAtFirstWrite ??= rig.board.levels(17).at(-1) === 0
        return sync(clock)
      }
      await rig.restart({ how })
      t.equal(onAtFirstWrite, false)
      t.strictSame(await rig.logOf('pump'), ['on', 'off INTERRUPTED'])
      t.has(rig.actions.at(-1), { ranMs: 0, chargedMs: 50_000 })
      t.has((await rig.put('pump', { on: true })).body.error, { code: 'MIN_OFF', retryInMs: 10 * MINUTE })
      await rig.restart({ how })
      t.equal(rig.actions.filter(({ code }) => code === 'INTERRUPTED').length, 1)
    },
  )

  t.test(`a ${how} every few seconds cannot flood a greenhouse`, async t => {
    const pump = '{ driver: relay, gpio: 17, maxOn: 60s, maxOnPerDay: 1m }'
    const rules = 'rules: { water: { during: 00:00-23:59, then: [{ turnOn: pump, for: 20s }] } }'
    const rig = await story(t, profileWith({ pump }, rules))
    for (let n = 0; n < 8; n++) {
      await rig.advance('2s')
      await rig.restart({ how })
    }
    t.equal(rig.history('pump').filter(state => state === 'on').length, 3)
  })
}

t.test('a clean stop ends a run, and charges only what it used', async t => {
  const rig = await story(t)
  await rig.attempt('pump', true)
  await rig.advance('5s')
  await rig.restart({ down: '10m' })
  t.has(rig.actions.at(-1), { code: 'SHUTDOWN', ranMs: 5000 })
  t.equal(await rig.attempt('pump', true), 'done', 'downtime within one boot is proved')
})

t.test('time without power counts as none while the clock is not set', async t => {
  const rig = await story(t, undefined, { synchronised: false })
  await rig.attempt('pump', true, '1s')
  await rig.advance('2s')
  await rig.restart({ how: 'power-cut', down: '3d' })
  t.has((await rig.put('pump', { on: true })).body.error, { code: 'MIN_OFF', retryInMs: 10 * MINUTE })
})

t.test('the forced rest survives a restart', async t => {
  const rig = await story(t)
  await rig.attempt('fan', true)
  await rig.advance('10m')
  await rig.restart({ how: 'kill', down: '30s' })
  t.has((await rig.put('fan', { on: true })).body.error, { code: 'MIN_OFF', retryInMs: 30_000 })
})

const LOSSES = {
  'a damaged page': card => card.damage('output_records'),
  'a deleted database': card => card.deleteDatabase(),
  'a garbled record': card => card.execute(`UPDATE output_records SET record = '{"usage":{"rums":[]}}'`),
}
for (const [name, lose] of Object.entries(LOSSES)) {
  t.test(
    `after ${name}, outputs wait out minOff and the daily limit, and a crash loop alerts once`,
    async t => {
      const rig = await story(t)
      await rig.attempt('pump', true, '1s')
      await rig.advance('1s')
      await rig.restart({ down: '1h', whileDown: () => lose(rig.card) })
      const told = rig.events()
      t.equal(told.at(-1), 'raised guard:no-record')
      for (let n = 0; n < 3; n++) await rig.restart({ how: 'kill', down: '1s' })
      t.strictSame(rig.events(), told)
      t.equal(await rig.attempt('fridge', false), 'MIN_ON')
      t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
      await rig.restart({ down: '1d' })
      t.equal(await rig.attempt('pump', true), 'done')
    },
  )
}

t.test('losing the timeline alone neither frees an output nor locks it for days', async t => {
  const rig = await story(t)
  await rig.restart({ down: '30d' })
  await rig.attempt('pump', true, '1s')
  await rig.advance('1s')
  await rig.restart({ whileDown: () => rig.card.execute("UPDATE heartbeat SET beat = 'garbage'") })
  t.has((await rig.put('pump', { on: true })).body.error, { code: 'MIN_OFF', retryInMs: 10 * MINUTE })
})
