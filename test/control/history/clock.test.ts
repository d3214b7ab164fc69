import t from 'tap'
import { DAY, HOUR, MINUTE } from '../../../src/base/duration.ts'
import { countTo, minute, START, startLog } from './rig.ts'
import { inEnglish } from '../../../src/base/messages.ts'

/** Ten minutes of log, a power cut of twenty, and ten samples on a clock that is wrong by `errorMs`. */
async function bootWrong(t, errorMs) {
  const rig = await startLog(t)
  await rig.run('10m', 4)
  await rig.kill()
  rig.clock.reboot(20 * MINUTE)
  rig.clock.setWall(minute(30) + errorMs, { synchronised: false })
  await rig.start()
  await rig.run('10m', 6)
  return rig
}

for (const [name, errorMs] of Object.entries({
  behind: -3 * HOUR,
  'in 1970': -minute(30),
  ahead: 9000 * DAY,
})) {
  t.test(`times from a clock that came back ${name} are marked, then corrected`, async t => {
    const rig = await bootWrong(t, errorMs)
    const before = rig.all({ limit: 4 })
    t.strictSame(
      before.samples.map(sample => sample.seq),
      countTo(20),
    )
    t.strictSame(
      before.samples.map(sample => sample.clockSynced),
      countTo(20).map(seq => seq <= 10),
    )
    t.has(before.gaps, [{ cause: 'power-lost', from: minute(10), to: minute(10), clockSynced: false }])
    const wrong = { from: minute(30) + errorMs, to: minute(40) + errorMs }
    t.equal(rig.all(wrong).gaps.length, 1, 'the outage shows beside the samples that follow it')
    t.strictSame(
      [...rig.history.recent('fridge', 0)].flat().map(sample => sample.value),
      Array(10).fill(4),
    )

    rig.clock.setWall(minute(40), { synchronised: true })
    await rig.run('5m', 5)
    const { samples, gaps } = rig.all()
    t.strictSame(
      samples.slice(10).map(sample => sample.at),
      countTo(15).map(n => minute(29 + n)),
    )
    t.strictSame(samples.filter(sample => sample.clockCorrected && sample.clockSynced).length, 10)
    t.has(gaps, [{ from: minute(10), to: minute(30), clockSynced: true, clockCorrected: true }])
    t.has(rig.history.summary('fridge', START, minute(45)), { max: 6, maxAt: minute(30), coverage: 25 / 45 })
    t.equal(rig.history.summary('fridge', wrong.from, wrong.to), undefined)
  })
}

t.test('times are corrected when the clock was set while the agent was down', async t => {
  const rig = await bootWrong(t, -3 * HOUR)
  await rig.stop()
  await rig.clock.advance('5m')
  rig.clock.setWall(minute(45), { synchronised: true })
  await rig.start()
  t.has(rig.all().samples.at(-1), { at: minute(39), clockSynced: true, clockCorrected: true })
  t.strictSame(rig.gaps(), [
    ['power-lost', 10, 30],
    ['agent-stopped', 40, 45],
  ])
})

t.test('a gap that is found after the correction begins at the corrected time', async t => {
  const rig = await bootWrong(t, -3 * HOUR)
  await rig.feed([null])
  rig.clock.setWall(minute(41), { synchronised: true })
  await rig.clock.advance('10s')
  await rig.feed([null])
  t.strictSame(rig.gaps().at(-1), ['probe-failed', 40, null])
})

t.test(
  'times of a boot that was never set stay marked, and its outage does not swallow the past',
  async t => {
    const rig = await bootWrong(t, -minute(30))
    await rig.kill()
    rig.clock.reboot()
    await rig.clock.advance('1m')
    rig.clock.setWall(minute(60), { synchronised: true })
    await rig.start()
    await rig.run('5m')
    const { samples, gaps } = rig.all()
    t.strictSame(
      samples.filter(sample => !sample.clockSynced).map(sample => sample.seq),
      countTo(20).slice(10),
    )
    t.has(gaps[1], { cause: 'power-lost', from: minute(59), to: minute(60), clockSynced: false })
    t.strictSame(rig.history.gaps('fridge', START, minute(10)), [])
  },
)

t.test('order is by sequence when a trusted clock steps back', async t => {
  const rig = await startLog(t)
  await rig.run('20m', n => n)
  rig.clock.setWall(minute(10))
  await rig.run('20m', n => 20 + n)
  const { samples, gaps } = rig.all({ from: minute(18), to: minute(21), limit: 2 })
  t.strictSame(
    samples.map(sample => sample.value),
    [18, 19, 28, 29, 30],
  )
  t.strictSame(gaps, [])
})

for (const [when, next] of Object.entries({
  'the next read': () => {},
  'a reload': rig => rig.configure(rig.sensors),
  'a restart': rig => rig.stop().then(() => rig.start()),
})) {
  t.test(`a set clock that jumps forward just before ${when} leaves a gap`, async t => {
    const rig = await startLog(t)
    await rig.run('5m')
    rig.clock.setWall(rig.clock.now() + 3 * 24 * 3_600_000)
    await next(rig)
    await rig.run('5m')
    t.strictSame(rig.gaps()[0], ['clock-jumped', 5, 5 + 3 * 24 * 60])
    t.match(inEnglish(rig.all().gaps[0].detail), /forward by 3d/)
  })
}

t.test('a clock that is nudged, or goes back, leaves no gap', async t => {
  const rig = await startLog(t)
  for (const ms of [30_000, -3_600_000, 0]) {
    await rig.run('5m')
    rig.clock.setWall(rig.clock.now() + ms)
  }
  t.strictSame(rig.gaps(), [])
})
