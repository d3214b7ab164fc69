import { parse } from 'csv-parse/sync'
import t from 'tap'
import { buildReport, reportCsv, reportHtml, samplesCsv } from '../../../src/control/history/report/index.ts'
import { HOUR } from '../../../src/base/duration.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { minute, sensor, START, startLog } from './rig.ts'

async function piecesOf(output) {
  const pieces = []
  for await (const piece of output) pieces.push(piece)
  return pieces
}

function reportOf({ history, clock }, request) {
  const now = clock.now()
  return buildReport(history, { from: START, to: now, timezone: 'UTC', title: 'Pharmacy', now, ...request })
}

const csvOf = async (rig, request, options) =>
  (await piecesOf(reportCsv(reportOf(rig, request), options))).join('')
const rowsOf = (csv, options) => parse(csv, { bom: true, columns: true, ...options })
const pageOf = async (rig, request) => (await piecesOf(reportHtml(reportOf(rig, request)))).join('')
const figure = (page, name) => new RegExp(`<dt>${name}</dt><dd>([^<]*)`).exec(page)?.[1]

/** The rows of the table under a heading, with times cut down to hours and minutes. */
function tableOf(page, heading) {
  const table = page.split(`<h3>${heading}`)[1].split('<h3>')[0]
  const cellsOf = row =>
    [...row.matchAll(/<td>(.*?)<\/td>/g)].map(([, cell]) => cell.replace(/^\S+ (\d\d:\d\d):.*/, '$1'))
  return table
    .split('\n')
    .map(cellsOf)
    .filter(cells => cells.length > 0)
}

for (const [day, from, hours, repeated] of [
  ['2026-10-25', '2026-10-24T23:00:00Z', 25, ['01:30:00+01:00', '01:30:00+00:00']],
  ['2027-03-28', '2027-03-28T00:00:00Z', 23, []],
]) {
  t.test(`${String(day)} in London has ${hours * 60} rows, each with its offset`, async t => {
    const start = Date.parse(from)
    const rig = await startLog(t, { clock: new SimulatedClock(start - HOUR) })
    await rig.run('27h')
    const report = reportOf(rig, { from: start, to: start + hours * HOUR, timezone: 'Europe/London' })
    const pieces = await piecesOf(reportCsv(report))
    const times = rowsOf(pieces.join('')).map(row => row.time)
    t.equal(times.length, hours * 60)
    t.ok(times.every((time, index) => time.startsWith(day) && Date.parse(time) === start + index * 60_000))
    t.strictSame(
      times.filter(time => time.includes('T01:30')).map(time => time.slice(11)),
      repeated,
    )
    t.ok(pieces.length > 2, 'it comes in pieces')
  })
}

t.test('the CSV has gaps in their places, and labels simulated values', async t => {
  const rig = await startLog(t, { simulated: true })
  await rig.feed([-18.5, null, null, 0.1 + 4.2])
  const csv = await csvOf(rig, { timezone: 'America/St_Johns' })
  t.equal(csv[0], '\uFEFF')
  t.strictSame(
    rowsOf(csv).map(row => [row.time.slice(11), row.value, row.status, row.limit || row.cause, row.source]),
    [
      ['05:30:00-03:30', '-18.5', 'ok', 'below', 'simulated'],
      ['05:31:00-03:30', '', 'gap', 'probe-failed', ''],
      ['05:31:00-03:30', '', 'failed', '', 'simulated'],
      ['05:32:00-03:30', '', 'failed', '', 'simulated'],
      ['05:33:00-03:30', '4.3', 'ok', '', 'simulated'],
    ],
  )
  const single = await piecesOf(samplesCsv(rig.history, { channel: 'fridge', from: 0, to: Infinity }))
  t.equal(single.join(''), await csvOf(rig))
  t.match(await csvOf(rig, {}, { separator: ';' }), ';fridge;-18,5;°C;')
  t.match(await pageOf(rig), 'SIMULATED DATA')
})

t.test('text never becomes a formula, whichever separator the spreadsheet expects', async t => {
  const reasons = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', ' =1', 'a;=1', 'a,=1', 'a\r\n=1', 'a;"=1"', '＝1']
  const rig = await startLog(t, { sensors: [sensor('холодильник', { unit: '=cmd' })] })
  for (const reason of reasons) {
    rig.recorder.record({ channel: 'холодильник', reading: { status: 'stale', reason } })
    await rig.feed([5])
  }
  for (const separator of [',', ';']) {
    const csv = await csvOf(rig, {}, { separator })
    t.strictSame(
      csv.split(/[,;\r\n]/).filter(cell => /^[\s"]*[-=+@＝]/.test(cell)),
      [],
    )
    const gaps = rowsOf(csv, { delimiter: separator }).filter(row => row.status === 'gap')
    t.equal(gaps.length, reasons.length)
    t.has(gaps[0], { channel: 'холодильник', detail: "'=1+1" })
  }
})

t.test('the page lists every excursion and gap, with the figures', async t => {
  const rig = await startLog(t)
  await rig.feed([5, 8, 9, 11, null, 9, 5, 1.5, 8.04, null, null, null, 10, 2, 9])
  const page = await pageOf(rig)
  t.strictSame(tableOf(page, 'Excursions: 5'), [
    ['09:02', '09:06', '4m', '11.0 °C', 'Too high.'],
    ['09:07', '09:08', '1m', '1.5 °C', 'Too low.'],
    ['09:08', '09:09', '1m', '8.04 °C', 'Too high. Ends at a gap, and may have lasted longer.'],
    ['09:12', '09:13', '1m', '10.0 °C', 'Too high. May have begun earlier.'],
    ['09:14', '09:15', '1m', '9.0 °C', 'Too high. Not over at the last reading.'],
  ])
  t.strictSame(tableOf(page, 'Gaps: 1'), [
    ['09:09', '09:12', '3m', 'Probe failed', 'The probe does not answer.'],
  ])
  t.strictSame(
    ['Minimum', 'Maximum', 'Mean', 'Coverage'].map(name => figure(page, name)),
    ['1.5 °C', '11.0 °C', '7.0 °C', '73.33%'],
  )
  t.match(page, /class="band".*class="gap"/s)
  t.equal(/class="mean" d="(.*?)"/.exec(page)[1].split('M').length - 1, 2, 'the line breaks at the gap')
  t.notMatch(page, /simulated data/i)
})

t.test('mean kinetic temperature is weighted by time, in °C and °F, and only for temperatures', async t => {
  // 10000 / -ln(0.75 e^(-10000/278.15) + 0.25 e^(-10000/298.15)) K
  for (const [channel, cold, warm, expected] of [
    [{ unit: '°C' }, 5, 25, '15.13 °C'],
    [{ unit: '°F' }, 41, 77, '59.24 °F'],
    [{ unit: '%', quantity: 'humidity' }, 5, 25, undefined],
  ]) {
    const rig = await startLog(t, { sensors: [sensor('probe', { decimals: 2, ...channel })] })
    await rig.run('45m', cold)
    rig.configure([sensor('probe', { decimals: 2, every: 10_000, ...channel })])
    await rig.run('15m', warm)
    t.equal(figure(await pageOf(rig), 'Mean kinetic temperature'), expected)
  }
})

t.test('an agent that died and has not come back is an open gap', async t => {
  const rig = await startLog(t)
  await rig.run('30m')
  t.match(await pageOf(rig, { to: minute(600) }), /100%.*Gaps: none/s)
  const page = await pageOf(rig, { to: minute(600), now: minute(120) })
  t.has(tableOf(page, 'Gaps: 1'), [['09:30', 'Not over', '≥ 1h 30m', 'Agent stopped']])
  t.equal(figure(page, 'Coverage'), '25%')
})

t.test('hours left only as roll-ups still show their excursions, and say what they are', async t => {
  const rig = await startLog(t, { keep: { keep: '1h' } })
  await rig.run('5h', n => (n === 70 ? 12 : 5))
  const page = await pageOf(rig)
  t.strictSame(tableOf(page, 'Excursions'), [['10:00', '11:00', '1h', '12.0 °C', 'Too high. To the hour.']])
  t.match(page, /100%.*120 samples are kept only as hourly roll-ups/s)
  const row = rowsOf(await csvOf(rig))[1]
  t.has(row, { status: 'hourly-mean', limit: 'above', detail: '60 values from 5 to 12, 0 failed reads' })
})

t.test('times in doubt are marked in both forms', async t => {
  const clock = new SimulatedClock()
  clock.setWall(START, { synchronised: false })
  const rig = await startLog(t, { clock })
  await rig.run('3m')
  t.match(await pageOf(rig), '3 samples were taken while the clock was not set')
  t.equal(rowsOf(await csvOf(rig))[0].clock, 'unsynced')
  clock.setWall(minute(63), { synchronised: true })
  await rig.run('1m')
  t.match(await pageOf(rig), 'their times were corrected')
  t.strictSame(
    rowsOf(await csvOf(rig)).map(row => row.clock),
    ['corrected', 'corrected', 'corrected', 'synced'],
  )
})

t.test('text stays text in the page, which loads nothing', async t => {
  const text = '"><script>alert(1)</script>'
  const rig = await startLog(t, {
    sensors: [sensor('fridge', { unit: text, names: [text], limits: { max: 1 } })],
  })
  rig.recorder.record({ channel: 'fridge', reading: { status: 'stale', reason: text } })
  await rig.run('2m')
  const page = await pageOf(rig, { title: text })
  t.match(page, '<h1>&#34;&#62;&#60;script')
  t.notMatch(page, /<script|src=|href=|NaN|Infinity/)
})

t.test('a period with no data says so, and a bad request fails before any output', async t => {
  const rig = await startLog(t)
  await rig.run('2m')
  t.match(await pageOf(rig, { from: 0, to: HOUR }), 'No values in this period')
  t.throws(() => reportOf(rig, { channels: ['freezer'] }), { code: 'UNKNOWN_CHANNEL' })
  t.throws(() => reportOf(rig, { timezone: 'Mars/Olympus' }), { code: 'BAD_TIMEZONE' })
  t.throws(() => reportOf(rig, { to: START }), { code: 'BAD_PERIOD' })
  t.throws(() => reportOf(rig, { to: Infinity }), { code: 'BAD_PERIOD' })
})

t.test('a heading names a channel once, and a door has a share of the time in place of a mean', async t => {
  const door = sensor('door', { binary: true, quantity: 'contact', unit: '', names: ['back door'] })
  const rig = await startLog(t, { sensors: [door, sensor('fridge', { names: ['Fridge'] })] })
  await rig.run('100m', n => Number(n < 41))
  const page = await pageOf(rig)
  t.match(page, '<h2>Fridge <small>read every 1m</small>')
  t.match(page, '<h2>back door <small>door, read every 1m</small>')
  const [ofDoor] = page.split('<h2>Fridge')
  t.equal(figure(ofDoor, 'On or open'), '41% of the time')
  t.equal(figure(ofDoor, 'Mean'), undefined)
})
