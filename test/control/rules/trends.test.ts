import fc from 'fast-check'
import t from 'tap'
import { AnomalyDetector } from '../../../src/control/expressions/anomaly.ts'
import { SlidingWindow } from '../../../src/control/expressions/window.ts'
import { DAY, HOUR, MINUTE } from '../../../src/base/duration.ts'

function windowOf(samples, options = {}) {
  const window = new SlidingWindow({
    spanMs: 10 * MINUTE,
    longestGapMs: 10 * MINUTE,
    stepped: false,
    ...options,
  })
  for (const [minute, value] of samples) window.add(minute * MINUTE, value)
  return ['avg', 'min', 'max', 'rate'].map(aggregate => window.value(aggregate))
}
const UNKNOWN = [undefined, undefined, undefined, undefined]

t.test('a window is unknown until readings cover half of it', async t => {
  t.strictSame(
    windowOf([
      [0, 10],
      [4, 18],
    ]),
    UNKNOWN,
  )
  t.strictSame(
    windowOf([
      [0, 10],
      [5, 20],
    ]),
    [15, 10, 20, 2],
  )
  t.strictSame(
    windowOf(
      [
        [0, 10],
        [1, 10],
        [9, 20],
      ],
      { longestGapMs: MINUTE },
    ),
    UNKNOWN,
    'a gap covers nothing',
  )
})

t.test("a door's average is the share of time that it was open", async t => {
  t.equal(
    windowOf(
      [
        [0, 0],
        [8, 1],
        [9, 0],
        [10, 0],
      ],
      { stepped: true },
    )[0],
    0.1,
  )
})

t.test('aggregates agree with a plain recount', async t => {
  const property = fc.property(
    fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 11, maxLength: 80, size: 'max' }),
    values => {
      const [avg, min, max, rate] = windowOf(values.entries())
      const [edge, ...inside] = values.slice(-11)
      const area = inside.reduce((sum, value) => sum + value) + (edge - inside.at(-1)) / 2
      const near = (a, b) => Math.abs(a - b) < 1e-9
      return (
        near(avg, area / 10) &&
        min === Math.min(...inside) &&
        max === Math.max(...inside) &&
        near(rate, (inside.at(-1) - edge) / 10)
      )
    },
  )
  t.equal(fc.check(property, { seed: 1, numRuns: 300 }).counterexample, null)
})

t.test('with many samples, a spike leaves within a hundredth of the window', async t => {
  const spikeThen = seconds =>
    windowOf(Array.from({ length: seconds + 1 }, (_, i) => [i / 60, i === 0 ? 99 : 1]))[2]
  t.strictSame([spikeThen(599), spikeThen(607)], [99, 1])
})

const OPTIONS = { learningMs: 7 * DAY, leastMargin: 0.5 }

/** Hourly values that swing between 18 and 22 about `shift`. Returns the days on which there was an anomaly. */
function live(detector, days, shift = 0) {
  const odd = new Set()
  for (let hour = 0; hour < days * 24; hour++) {
    detector.add(20 + shift + 2 * Math.sin((hour * Math.PI) / 12), HOUR)
    if (detector.anomalous) odd.add(Math.floor(hour / 24))
  }
  return odd.size
}

function verdicts(detector, values) {
  return values.map(value => {
    detector.add(value, 0)
    return detector.anomalous
  })
}

t.test(
  'an anomaly is unknown while learning, then needs half the usual width, and ends at half that',
  async t => {
    const detector = new AnomalyDetector(OPTIONS)
    live(detector, 6)
    t.strictSame(verdicts(detector, [90]), [undefined])
    live(detector, 1)
    t.strictSame(
      verdicts(detector, [23.9, 24.1, 23.1, 22.9, 15.9]),
      [false, true, true, false, true],
      'and 90 taught it nothing',
    )
  },
)

t.test('a lasting change becomes normal after a week, in constant memory', async t => {
  const detector = new AnomalyDetector(OPTIONS)
  t.equal(live(detector, 100), 0)
  t.equal(live(detector, 30, 10), 8)
  t.equal(detector.learned.periods.length, 28)
})

t.test('a steady channel may flicker, and what was learned can be stored', async t => {
  const detector = new AnomalyDetector(OPTIONS)
  for (let day = 0; day < 7; day++) detector.add(4, DAY)
  const restored = new AnomalyDetector(OPTIONS, JSON.parse(JSON.stringify(detector.learned)))
  t.strictSame(verdicts(restored, [4.1, 4.6]), [false, true])
})
