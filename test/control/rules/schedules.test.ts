import t from 'tap'
import { profileWith, story } from './story.ts'

const daily = (time, more = '') => `  job: { at: "${time}", ${more} then: [{ turnOn: fan, for: 10s }] }`
const cron = pattern => `  job: { cron: "${pattern}", then: [{ turnOn: fan, for: 10s }] }`

t.test('a run at 02:30 happens once on both daylight-saving days', async t => {
  for (const [start, run] of [
    ['2027-03-27T23:00Z', '03-28T01:00'],
    ['2026-10-24T23:00Z', '10-25T00:30'],
  ]) {
    const rig = await story(t, daily('02:30'), { start, timezone: 'Europe/Berlin' })
    await rig.advance('135m')
    await rig.restart()
    await rig.advance('3h')
    t.strictSame(rig.starts('fan'), [run])
    t.equal(rig.reasons('fan')[0], 'rule:job: at 02:30')
  }
})

t.test('an every-minute cron runs through the repeated hour', async t => {
  const rig = await story(t, cron('* * * * *'), { start: '2026-10-25T00:00Z', timezone: 'Europe/London' })
  await rig.advance('2h')
  t.equal(rig.starts('fan').length, 120)
})

t.test('neither a crash nor a step back repeats a run', async t => {
  const rig = await story(t, daily('09:05', 'missed: 2h,'))
  await rig.advance('5m 20s')
  await rig.restart({ how: 'kill' })
  rig.clock.setWall('2027-01-04T08:05Z')
  await rig.advance('2h')
  await rig.restart({
    how: 'power-cut',
    whileDown: () => rig.clock.setWall('2027-01-04T09:00Z', { synchronised: false }),
  })
  await rig.advance('25h')
  t.strictSame(rig.starts('fan'), ['01-04T09:05', '01-05T09:05'])
})

t.test('a frequent cron neither repeats after a nudge nor falls silent after a step back', async t => {
  const rig = await story(t, cron('*/10 * * * *'))
  await rig.advance('10m 20s')
  rig.clock.setWall('2027-01-04T09:09Z')
  await rig.advance('5m')
  rig.clock.setWall('2027-01-04T06:05Z')
  await rig.advance('20m')
  t.strictSame(rig.starts('fan'), ['01-04T09:10', '01-04T06:10', '01-04T06:20'])
})

t.test('a step forward makes no burst', async t => {
  const rig = await story(t, cron('*/10 * * * *'))
  rig.clock.setWall('2027-01-07T09:04Z')
  await rig.advance('10m')
  t.strictSame(rig.starts('fan'), ['01-07T09:10'])
})

t.test('a run that a power cut missed is skipped and logged', async t => {
  const rig = await story(t, daily('09:30'))
  await rig.restart({ how: 'power-cut', down: '1h' })
  await rig.advance('1h')
  t.strictSame(rig.starts('fan'), [])
  t.match(rig.rule('job'), {
    missedAt: Date.parse('2027-01-04T09:30Z'),
    nextAt: Date.parse('2027-01-05T09:30Z'),
  })
  t.ok(rig.logged.some(line => line.rule === 'job' && line.message.includes('missed')))
})

t.test('with missed, it is made up once, if it is not too late', async t => {
  const rig = await story(t, daily('09:30', 'missed: 2h, when: soil < 60,'))
  await rig.restart({ how: 'power-cut', down: '3d 1h' })
  await rig.advance('1m')
  await rig.restart({ how: 'power-cut', down: '1d 2h' })
  await rig.advance('1m')
  t.strictSame(rig.starts('fan'), ['01-07T10:00'])
  t.equal(rig.reasons('fan')[0], 'rule:job: at 09:30, soil < 60 (soil = 50 %)')
})

t.test('a time that an edit moves into the past was not missed', async t => {
  const rig = await story(t, daily('12:00', 'missed: 2h,'))
  await rig.advance('1h')
  await rig.reload(profileWith(daily('09:30', 'missed: 2h,')))
  await rig.advance('1h')
  t.strictSame(rig.starts('fan'), [])
})

t.test('an offline Pi whose clock fell to 1970 still runs daily', async t => {
  const rig = await story(t, daily('09:05'))
  await rig.advance('4h')
  await rig.restart({ how: 'power-cut', whileDown: () => rig.clock.setWall(0, { synchronised: false }) })
  await rig.advance('34h')
  t.strictSame(rig.starts('fan'), ['01-04T09:05', '01-01T09:05', '01-02T09:05'])
})

t.test('when decides at the moment of each run, and an alert is announced', async t => {
  const rig = await story(
    t,
    '  job: { cron: "@hourly", when: soil < 30, then: [{ turnOn: fan, for: 10s }, { alert: Watered, severity: info }] }',
  )
  await rig.advance('61m')
  await rig.change('soil', 10, '1h')
  t.strictSame(rig.starts('fan'), ['01-04T11:00'])
  t.strictSame([rig.told.length, rig.raised()], [1, []])
})

t.test('a refused run waits only as long as missed allows', async t => {
  const rules = `
  block: { at: "09:01", then: [{ turnOn: heater, for: 10m }] }
  hasty: { at: "09:02", then: [{ turnOn: fan, for: 1h }] }
  patient: { at: "09:03", missed: 30m, then: [{ turnOn: fan, for: 1m }] }`
  const rig = await story(t, rules)
  await rig.advance('2h')
  t.strictSame(rig.moves('fan'), ['09:11:00 on', '09:12:00 off'])
  t.match(rig.told, [{ key: /refused:fan$/, message: /interlocked with heater/ }])
  t.equal(rig.told.length, 1, 'only the run that was given up is news')
})
