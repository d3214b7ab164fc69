import t from 'tap'
import { cronSchedule, dailySchedule, isOpen, within } from '../../../src/control/rules/calendar.ts'

const HOUR = 3_600_000

/** The runs in the hours after `from`, in UTC. */
function runs(schedule, from, hours) {
  const found = []
  const start = Date.parse(from)
  for (let run = schedule.next(start - 1); run < start + hours * HOUR; run = schedule.next(run)) {
    found.push(new Date(run).toISOString().slice(5, 16))
  }
  return found
}

for (const [form, schedule] of Object.entries({
  at: dailySchedule(['14:30', '02:30'], 'Europe/Berlin'),
  cron: cronSchedule('30 2,14 * * *', 'Europe/Berlin'),
})) {
  t.test(`${form} runs once on both daylight-saving days`, async t => {
    t.strictSame(runs(schedule, '2027-03-27T23:00Z', 23), ['03-28T01:00', '03-28T12:30'])
    t.strictSame(runs(schedule, '2026-10-24T22:00Z', 25), ['10-25T00:30', '10-25T13:30'])
    t.strictSame(runs(schedule, '2026-10-25T01:10Z', 13), ['10-25T13:30'], 'asked in the repeated hour')
  })
}

t.test('a run whose gap ends at midnight is not lost', async t => {
  t.strictSame(runs(cronSchedule('30 23 * * *', 'America/Nuuk'), '2024-03-30T12:00Z', 24), ['03-31T01:00'])
})

t.test('a pattern for every hour follows real time', async t => {
  t.equal(runs(cronSchedule('* * * * *', 'Europe/London'), '2026-10-24T23:00Z', 25).length, 1500)
  t.equal(runs(cronSchedule('* * * * *', 'Europe/London'), '2027-03-28T00:00Z', 23).length, 1380)
  t.strictSame(runs(cronSchedule('30 * * * *', 'Europe/Berlin'), '2027-03-28T00:00Z', 2), [
    '03-28T00:30',
    '03-28T01:30',
  ])
  t.strictSame(runs(cronSchedule('@hourly', 'Europe/Berlin'), '2026-10-25T00:00Z', 3), [
    '10-25T00:00',
    '10-25T01:00',
    '10-25T02:00',
  ])
  t.equal(runs(cronSchedule('*/10 * * * *', 'Australia/Lord_Howe'), '2027-04-03T12:00Z', 6).length, 36)
  t.strictSame(runs(cronSchedule('0 * 1 7 *', 'Europe/Berlin'), '2027-01-01T00:00Z', 181 * 24 - 1), [
    '06-30T22:00',
  ])
})

t.test('days and hours narrow a schedule', async t => {
  const hours = { days: ['fri'], during: [{ from: 23 * 60, to: 60 }] }
  const schedule = within(hours, cronSchedule('*/30 * * * *', 'UTC'), 'UTC')
  t.strictSame(runs(schedule, '2027-01-04T00:00Z', 7 * 24), [
    '01-08T23:00',
    '01-08T23:30',
    '01-09T00:00',
    '01-09T00:30',
  ])
  t.equal(within({ days: ['tue'] }, cronSchedule('0 6 * * mon', 'UTC'), 'UTC').next(0), Infinity)
})

t.test('hours that span midnight belong to the day they start on', async t => {
  const open = time =>
    isOpen({ days: ['sun'], during: [{ from: 22 * 60, to: 6 * 60 }] }, Date.parse(time), 'UTC')
  t.strictSame(
    ['2027-01-03T05:00Z', '2027-01-03T22:00Z', '2027-01-04T05:59Z', '2027-01-04T22:00Z'].map(open),
    [false, true, true, false],
  )
})

t.test('a bad pattern is explained', async t => {
  for (const pattern of [
    '* * * *',
    '* * * * * *',
    '61 * * * *',
    '2027-01-01T06:00:00',
    '@reboot',
    '*/0 * * * *',
  ]) {
    t.throws(() => cronSchedule(pattern, 'UTC'), { code: 'BAD_CRON', message: 'Write five fields' }, pattern)
  }
  t.throws(() => cronSchedule('0 0 30 2 *', 'UTC'), { message: 'never comes' })
})
