import fc from 'fast-check'
import t from 'tap'
import { formatDuration, parseDuration } from '../../src/base/duration.ts'

t.test('durations read as people write them', async t => {
  const spellings = {
    '20s': 20_000,
    ' 30 s ': 30_000,
    '1H 30M': 5_400_000,
    '1.5 hours': 5_400_000,
    '1,5h': 5_400_000,
    '5 мин.': 300_000,
    '250ms': 250,
    '2y': 63_072_000_000,
  }
  for (const [text, ms] of Object.entries(spellings)) t.equal(parseDuration(text), ms, text)
})

t.test('anything else is refused with the fix', async t => {
  t.throws(() => parseDuration('30'), { code: 'BAD_DURATION', message: /has no unit. Write 30s/ })
  for (const text of ['', '-5s', '5 parsecs', '1,000s', '1h30', '101y', '1s'.repeat(40)]) {
    t.throws(() => parseDuration(text), { code: 'BAD_DURATION', message: /is not a duration/ }, text)
  }
})

t.test('a formatted duration reads back exactly', async t => {
  const roundTrip = fc.property(fc.nat(), ms => parseDuration(formatDuration(ms)) === ms)
  t.doesNotThrow(() => fc.assert(roundTrip, { seed: 1 }))
})
