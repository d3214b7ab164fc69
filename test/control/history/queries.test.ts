import fc from 'fast-check'
import t from 'tap'
import { HOUR, MINUTE } from '../../../src/base/duration.ts'
import { countTo, minute, sensor, START, startLog } from './rig.ts'

const wave = n => (n >= 200 && n < 230 ? null : ((n * 37) % 101) - 20)
const rig = await startLog(t, { sensors: [sensor('fridge'), sensor('room')] })
await rig.run('10h', wave)

t.test('pages hold each sample and gap once, and the last has no next', async t => {
  for (const limit of [1, 60, 200, 599, 600]) {
    const { pages, samples, gaps } = rig.all({ limit })
    t.strictSame(
      samples.map(sample => sample.seq),
      countTo(600),
    )
    t.equal(gaps.length, 1)
    t.equal(pages.length, Math.ceil(600 / limit))
  }
})

t.test('a summary from roll-ups equals one from the samples, for any period', async t => {
  const agrees = fc.property(fc.nat(599), fc.integer({ min: 1, max: 600 }), (first, length) => {
    const end = Math.min(first + length, 600)
    const values = countTo(end - first).map(n => wave(first + n - 1))
    const good = values.filter(value => value !== null)
    const summary = rig.history.summary('room', minute(first), minute(end))
    if (good.length === 0) return summary === undefined
    return (
      summary.count === good.length &&
      summary.minAt === minute(first + values.indexOf(Math.min(...good))) &&
      summary.max === Math.max(...good) &&
      Math.abs(summary.mean - good.reduce((a, b) => a + b) / good.length) < 1e-9 &&
      summary.coverage === good.length / values.length
    )
  })
  t.doesNotThrow(() => fc.assert(agrees, { seed: 1, numRuns: 300 }))
})

t.test('a chart keeps the extremes, and has no bucket inside a gap', async t => {
  for (const [points, buckets] of [
    [5, 5],
    [60, 57],
    [5000, 570],
  ]) {
    const chart = rig.history.chart('fridge', START, START + 10 * HOUR, points)
    t.equal(chart.buckets.length, buckets)
    t.equal(Math.min(...chart.buckets.map(bucket => bucket.min)), -20)
    t.equal(Math.max(...chart.buckets.map(bucket => bucket.max)), 80)
    t.has(chart.gaps, [{ from: minute(200), to: minute(230) }])
  }
})

t.test('a coarse chart counts the cut hours at both ends, and nothing beyond them', async t => {
  const { buckets } = rig.history.chart('fridge', minute(30), minute(570), 1)
  const { mean } = rig.history.summary('fridge', minute(30), minute(570))
  t.has(buckets, [{ from: minute(30), to: minute(569) }])
  t.equal(buckets[0].mean.toFixed(9), mean.toFixed(9))
})

t.test('recent values leave out failed reads', async t => {
  const recent = [...rig.history.recent('fridge', minute(199))].flat()
  t.strictSame(
    recent.slice(0, 2),
    [199, 230].map(n => ({ at: minute(n), value: wave(n) })),
  )
  t.equal(recent.length, 371)
})

t.test('a mean is weighted by time, so a chattering door counts for as long as it was open', async t => {
  const rig = await startLog(t, { sensors: [sensor('door', { binary: true })] })
  for (const [value, ms] of [
    [1, 1000],
    [0, 1000],
    [1, 5000],
    [0, MINUTE - 7000],
  ]) {
    rig.read('door', value)
    await rig.clock.advance(ms)
  }
  await rig.store.flush()
  t.has(rig.history.summary('door', START, minute(1)), { mean: 0.1, coverage: 1 })
})

t.test('bad requests are refused with the fix', async t => {
  const page = request => () => rig.history.page({ channel: 'fridge', from: 0, to: 1, ...request })
  t.throws(page({ from: 2 }), { code: 'BAD_PERIOD' })
  t.throws(page({ to: NaN }), { code: 'BAD_PERIOD' })
  t.throws(page({ after: 'soon' }), { code: 'BAD_CURSOR' })
  t.throws(page({ limit: 10_001 }), { message: /from 1 to 10000/ })
  t.throws(() => rig.history.chart('fridge', 0, 1, 0), { message: /from 1 to 5000/ })
  t.throws(() => rig.history.channel('frige'), { code: 'UNKNOWN_CHANNEL', message: /Did you mean fridge/ })
})
