import { join } from 'node:path'
import fc from 'fast-check'
import t from 'tap'
import { History } from '../../../src/control/history/queries.ts'
import { HOUR, MINUTE } from '../../../src/base/duration.ts'
import { Connection } from '../../../src/base/store/connection.ts'
import { DATABASE_NAME } from '../../../src/base/store/database-file.ts'
import { countTo, minute, sensor, START, startLog } from './rig.ts'
import { inEnglish } from '../../../src/base/messages.ts'

t.test('a failed read is a fault with no value, outside minimum and maximum, and not a gap', async t => {
  const rig = await startLog(t)
  await rig.feed([4, null, 4.1])
  const { samples, gaps } = rig.all()
  const common = { epoch: samples[0].epoch, clockSynced: true }
  t.strictSame(samples, [
    { ...common, seq: 1, at: minute(0), value: 4, status: 'ok' },
    { ...common, seq: 2, at: minute(1), value: null, status: 'failed' },
    { ...common, seq: 3, at: minute(2), value: 4.1, status: 'ok' },
  ])
  t.strictSame(gaps, [])
  t.has(rig.history.summary('fridge', START, minute(3)), {
    count: 2,
    faults: 1,
    min: 4,
    max: 4.1,
    coverage: 2 / 3,
  })
})

t.test('an unplugged probe is one gap with its cause, open until the probe is back', async t => {
  const rig = await startLog(t)
  await rig.run('10m')
  await rig.run('30m', null)
  t.strictSame(rig.gaps(), [['probe-failed', 10, null]])
  await rig.run('10m')
  t.strictSame(rig.gaps(), [['probe-failed', 10, 40]])
  const { samples, gaps } = rig.all({ from: minute(10), to: minute(40) })
  t.equal(gaps[0].detail, 'The probe does not answer.')
  t.strictSame(new Set(samples.map(sample => sample.value)), new Set([null]))
})

t.test('a channel that falls silent has a gap from the read that was due', async t => {
  const rig = await startLog(t)
  await rig.run('5m')
  await rig.clock.advance('2m')
  rig.recorder.record({ channel: 'fridge', reading: { status: 'stale', reason: 'Nothing for 3m.' } })
  await rig.clock.advance('13m')
  await rig.run('5m')
  t.strictSame(rig.gaps(), [['probe-failed', 5, 20]])
  t.equal(rig.all().samples.length, 10)
})

t.test('a frozen agent leaves a gap', async t => {
  const rig = await startLog(t)
  await rig.run('5m')
  await rig.clock.advance('10m')
  await rig.run('1m')
  t.strictSame(rig.gaps(), [['agent-stopped', 5, 15]])
})

t.test('a stop, a kill and a power cut are told apart, and the sequence carries on', async t => {
  const rig = await startLog(t)
  for (const goDown of [
    () => rig.stop().then(() => rig.clock.advance('5m')),
    () => rig.kill().then(() => rig.clock.advance('5m')),
    () => rig.kill().then(() => rig.clock.reboot(5 * MINUTE)),
  ]) {
    await rig.run('5m')
    await goDown()
    await rig.start()
  }
  await rig.run('5m')
  t.strictSame(rig.gaps(), [
    ['agent-stopped', 5, 10],
    ['agent-stopped', 15, 20],
    ['power-lost', 25, 30],
  ])
  const { samples, gaps } = rig.all()
  t.match(
    gaps.map(gap => inEnglish(gap.detail)),
    [/was stopped/, /killed/, /lost power/],
  )
  t.strictSame(
    samples.map(sample => sample.seq),
    countTo(20),
  )
  t.equal(new Set(samples.map(sample => sample.epoch)).size, 1)
  t.equal(rig.history.summary('fridge', START, minute(35)).coverage, 20 / 35)
})

t.test('a power cut loses under a minute of samples, and the gap covers them', async t => {
  const rig = await startLog(t, { sensors: [sensor('fridge', { every: 1000 })] })
  for (let second = 0; second < 109; second++) {
    rig.read('fridge', 5)
    await rig.clock.advance(1000)
  }
  await rig.kill()
  rig.clock.reboot(HOUR)
  await rig.start()
  const { samples, gaps } = rig.all()
  t.equal(samples.length, 55)
  t.match(gaps, [{ cause: 'power-lost', from: START + 55_000, to: START + 109_000 + HOUR }])
})

t.test('a stopped agent shows as an open gap on a read-only connection', async t => {
  const rig = await startLog(t)
  await rig.feed([5, null, null])
  await rig.stop()
  const connection = Connection.readOnly(join(rig.folder, DATABASE_NAME))
  t.teardown(() => connection.close())
  rig.history = new History({
    get: (sql, ...parameters) => connection.statement(sql).get(...parameters),
    all: (sql, ...parameters) => connection.statement(sql).all(...parameters),
  })
  t.strictSame(rig.gaps(), [
    ['probe-failed', 1, 3],
    ['agent-stopped', 3, null],
  ])
  t.equal(rig.all().samples.length, 3)
})

t.test('a removed channel stays readable, and has one gap until it comes back', async t => {
  const both = [sensor('fridge'), sensor('room')]
  const rig = await startLog(t, { sensors: both })
  await rig.run('5m')
  rig.configure([sensor('fridge', { limits: { max: 6 } })])
  await rig.run('5m')
  t.has(rig.history.channels(), [
    { id: 'fridge', removed: false, limits: { max: 6 }, unit: '°C', every: MINUTE },
    { id: 'room', removed: true },
  ])
  await rig.stop()
  await rig.start()
  await rig.run('5m')
  rig.configure(both)
  await rig.run('5m')
  t.strictSame(rig.gaps('room'), [['channel-removed', 5, 15]])
  t.strictSame(
    rig.all({ channel: 'room' }).samples.map(sample => sample.seq),
    countTo(10),
  )
})

t.test(
  'after any history, each minute has a sample or lies in a gap, and never both a value and a gap',
  async t => {
    const steps = fc.array(fc.constantFrom('good', 'good', 'fail', 'stop', 'kill', 'cut', 'remove'), {
      maxLength: 12,
    })
    const accounted = fc.asyncProperty(steps, async steps => {
      const rig = await startLog()
      const sensors = rig.sensors
      for (const step of [...steps, 'good']) {
        if (step === 'good' || step === 'fail') await rig.run('9m', step === 'good' ? 5 : null)
        else if (step === 'remove') {
          rig.configure([])
          await rig.clock.advance('7m')
          rig.configure(sensors)
          await rig.store.flush()
        } else {
          await (step === 'stop' ? rig.stop() : rig.kill())
          if (step === 'cut') rig.clock.reboot(23 * MINUTE)
          else await rig.clock.advance('11m')
          await rig.start()
        }
      }
      const { samples, gaps } = rig.all({ limit: 7 })
      await rig.kill()
      for (let at = START; at < rig.clock.now(); at += MINUTE) {
        const values = samples.filter(sample => sample.at === at && sample.status === 'ok')
        if (values.length + gaps.filter(gap => gap.from <= at && at < gap.to).length !== 1) return false
      }
      return samples.every((sample, index) => sample.seq === index + 1)
    })
    await t.resolves(fc.assert(accounted, { seed: 3, numRuns: 25 }))
  },
)
