import t from 'tap'
import { DAY, HOUR } from '../../../src/base/duration.ts'
import { configOf, countTo, sensor, START, startLog } from './rig.ts'

const sensors = [sensor('fridge', { every: 600_000 })]

t.test('settings have defaults, and sizes read as people write them', async t => {
  t.strictSame(configOf(undefined), { keep: 30 * DAY, keepRollups: 5 * 365 * DAY, maxSize: 2e9 })
  t.has(configOf({ keep: '2y', maxSize: '1,5 ГБ' }), { keep: 730 * DAY, maxSize: 1.5e9 })
  t.equal(configOf({ maxSize: '500mb' }).maxSize, 5e8)
  for (const maxSize of ['500', '0MB', '-1GB', '2 PB']) t.throws(() => configOf({ maxSize }), /such as 500MB/)
})

t.test('samples go first, then their roll-ups and gaps', async t => {
  const rig = await startLog(t, { sensors, keep: { keep: '3h', keepRollups: '12h' } })
  await rig.run('10h', n => (n === 2 || n === 3 ? null : n))
  t.strictSame(
    rig.all().samples.map(sample => sample.seq),
    countTo(60).slice(36),
  )
  t.has(rig.history.summary('fridge', START, START + 10 * HOUR), { count: 58, min: 0, minAt: START })
  t.equal(rig.gaps().length, 1)
  await rig.run('5h')
  t.equal(rig.history.summary('fridge', START, START + HOUR), undefined)
  t.strictSame(rig.gaps(), [])
})

t.test('a clock that jumps deletes nothing, and does not stop pruning', async t => {
  const rig = await startLog(t, { sensors, keep: { keep: '12h' } })
  await rig.run('2h')
  for (const synchronised of [true, false]) {
    for (const year of ['2099', '1970']) {
      rig.clock.setWall(`${year}-01-01T00:00:00Z`, { synchronised })
      await rig.run('2h')
    }
  }
  t.equal(rig.all().samples.length, 60)
  rig.clock.setWall(START + 10 * HOUR, { synchronised: true })
  await rig.run('14h')
  t.equal(rig.all().samples[0].seq, 11 * 6 + 1, 'what is over 12 hours old has gone')
})

t.test('moving the data to a machine that has long been up deletes nothing', async t => {
  const rig = await startLog(t, { sensors, keep: { keep: '12h' } })
  await rig.run('3h')
  await rig.stop()
  rig.clock.reboot()
  await rig.clock.advance('100d')
  rig.clock.setWall(START + 4 * HOUR)
  await rig.start()
  await rig.run('2h')
  t.equal(rig.all().samples.length, 30)
})

t.test('past maxSize the oldest samples go early, and the owner is warned', async t => {
  const many = countTo(80).map(n => sensor(`probe${n}`))
  const rig = await startLog(t, { sensors: many, keep: { maxSize: '1MB' } })
  t.match(rig.warnings, [{ message: /Raise history.maxSize/, keptFor: '10h' }])
  await rig.run('15h')
  t.equal(rig.all().samples.length, 11 * 60)
  t.equal(rig.history.summary('probe1', START, START + DAY).count, 15 * 60)
})

t.test('a shorter keep is told, deletes nothing for a week, and can be taken back', async t => {
  const keep = { keep: '1y' }
  const rig = await startLog(t, { sensors, keep })
  const change = to => rig.configure(sensors, Object.assign(keep, { keep: to }))
  const samplesAfter = async duration => {
    await rig.stop()
    await rig.clock.advance(duration)
    await rig.start()
    await rig.run('2h')
    return rig.all().samples.length
  }
  await rig.run('2h')
  change('1d')
  t.match(rig.notices.told, [{ key: 'retention:history.keep', message: /lowered from 365d to 1d/ }])
  t.equal(await samplesAfter('6d'), 24)
  change('1y')
  t.equal(await samplesAfter('2d'), 36)

  change('1d')
  t.equal(await samplesAfter('165h'), 48)
  t.equal(await samplesAfter('1h'), 30, 'the last four hours, and the hour before the long stop')
})

t.test('a profile that comes back from a restart with less room waits as well', async t => {
  const first = await startLog(t, { sensors })
  await first.run('5h')
  await first.stop()
  const keep = { keep: '1h', keepRollups: '1h', maxSize: '1MB' }
  const rig = await startLog(t, { sensors, keep, folder: first.folder, clock: first.clock })
  await rig.run('5h')
  t.equal(rig.all().samples.length, 60)
  t.strictSame(
    [...rig.notices.active.keys()],
    Object.keys(keep).map(key => `retention:history.${key}`),
  )
})
