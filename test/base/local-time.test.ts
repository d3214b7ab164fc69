import fc from 'fast-check'
import t from 'tap'
import { instantOf, inWindow, localTime } from '../../src/base/local-time.ts'

const instant = (zone, year, month, day, minutes) =>
  new Date(instantOf({ year, month, day, minutes }, zone)).toISOString()

t.test('shows the date, weekday and minute of the zone', async t => {
  t.strictSame(localTime(Date.parse('2026-10-25T21:30:59Z'), 'Europe/Moscow'), {
    year: 2026,
    month: 10,
    day: 26,
    weekday: 1,
    minutes: 30,
    offsetMs: 3 * 3_600_000,
  })
  t.has(localTime(Date.parse('2026-12-27T12:00Z'), 'America/St_Johns'), { weekday: 7, minutes: 510 })
  t.strictSame(localTime(0, 'UTC').offsetMs, 0)
})

t.test('the offset changes at the very millisecond', async t => {
  const change = Date.parse('2027-03-28T01:00Z')
  t.equal(localTime(change - 1, 'Europe/Berlin').minutes, 119)
  t.equal(localTime(change, 'Europe/Berlin').minutes, 180)
})

t.test('a skipped time is the moment of the jump, and a repeated one is the first', async t => {
  t.equal(instant('Europe/Berlin', 2027, 3, 28, 150), '2027-03-28T01:00:00.000Z')
  t.equal(instant('Europe/Berlin', 2026, 10, 25, 150), '2026-10-25T00:30:00.000Z')
  t.equal(instant('Europe/Berlin', 2026, 10, 25, 180), '2026-10-25T02:00:00.000Z')
  t.equal(instant('America/Santiago', 2026, 9, 6, 0), '2026-09-06T04:00:00.000Z', 'a day with no midnight')
  t.equal(instant('Pacific/Apia', 2011, 12, 30, 720), '2011-12-30T10:00:00.000Z', 'a day that never was')
})

t.test('days overflow into the next month and year', async t => {
  t.equal(instant('Europe/Moscow', 2026, 12, 32, 0), '2026-12-31T21:00:00.000Z')
  t.equal(instant('UTC', 2027, 3, 0, 60), '2027-02-28T01:00:00.000Z')
})

t.test('a window includes its start, excludes its end and can span midnight', async t => {
  const inside = (window, times) =>
    times.map(time => inWindow(window, Date.parse(`2026-06-01T${time}Z`), 'UTC'))
  t.strictSame(inside({ from: 60, to: 120 }, ['00:59', '01:00', '01:59', '02:00']), [
    false,
    true,
    true,
    false,
  ])
  t.strictSame(inside({ from: 1320, to: 420 }, ['21:59', '22:00', '06:59', '07:00']), [
    false,
    true,
    true,
    false,
  ])
})

t.test('agrees with Intl in any zone, and converts back to the same clock face', async t => {
  const zone = fc.constantFrom(...Intl.supportedValuesOf('timeZone'))
  const property = fc.property(zone, fc.integer({ min: 0, max: 35_000_000 }), (timeZone, minute) => {
    const ms = minute * 60_000
    const local = localTime(ms, timeZone)
    const [, month, day, hour, minutes] = new Date(ms)
      .toLocaleString('sv', { timeZone })
      .split(/\D/)
      .map(Number)
    const back = localTime(instantOf(local, timeZone), timeZone)
    return [local, back].every(
      it => it.month === month && it.day === day && it.minutes === hour * 60 + minutes,
    )
  })
  t.equal(fc.check(property, { seed: 1, numRuns: 300 }).counterexample, null)
})
