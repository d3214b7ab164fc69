import t from 'tap'
import { planFor } from '../../../src/commands/simulate/plan.ts'
import { encode } from '../../support/encodings.ts'
import { fileWith, load, pointsIn } from './support.ts'

const { profile: fridge } = await load('cold-chain')
const { profile: berlin } = await load('cold-chain', { timezone: 'Europe/Berlin' })
const { profile: greenhouse } = await load('greenhouse')

const PLAIN = { fridge: '10:00 4.5, 10:10 -0.5, 10:20 -' }
const START = Date.parse('2024-03-14T10:00:00Z')
const ROWS = '2024-03-14 10:00,4.5\n2024-03-14 10:10,-0.5\n'

const withValues = (...values) =>
  `time;fridge\n${values.map((value, index) => `2024-03-14 10:${index}0;${value}`).join('\n')}`
const withTimes = (...times) => `time;fridge\n${times.map((time, index) => `${time};${index}`).join('\n')}`
const onDay = (day, times) => withTimes(...times.split(' ').map(time => `${day} ${time}`))
const planOf = (content, request, profile = fridge) =>
  planFor(profile, { csv: fileWith(content), ...request })

t.test('a table reads the same however it was saved', async t => {
  const files = {
    plain: `time,fridge\n${ROWS}`,
    'semicolons and decimal commas': 'time;fridge\r\n2024-03-14 10:00;4,5\r\n2024-03-14 10:10;-0,5\r\n',
    'tabs in UTF-16': Buffer.from(`\ufefftime\tfridge\n${ROWS.replaceAll(',', '\t')}`, 'utf16le'),
    'a sep= line': `sep=^\ntime^fridge\n${ROWS.replaceAll(',', '^')}`,
    quotes: '"time", "fridge",note\n"2024-03-14 10:00", "4,5","a, b\nc"\n"2024-03-14 10:10","-0,5",5" probe',
    'a preamble, empty rows and totals': `Fridge log\nStart,2024-03-01\nEnd,2024-03-31\n,\ntime,fridge\n\n${ROWS},,\nMean,2\n,4`,
    'headings repeated': `time,fridge\n${ROWS.replace('\n', '\ntime,fridge\nPage 2\n')}`,
    'a row of units': `time,fridge\nlocal,°F\n2024-03-14 10:00,40.1\n2024-03-14 10:10,31.1`,
    'a row of groups': `,Fridge,Room\ntime,Temperature,Humidity\n${ROWS}`,
    'a unit in the heading': 'Time,Fridge temp (°F)\n2024-03-14 10:00,40.1\n2024-03-14 10:10,31.1',
    'units in the cells': withValues('4,5 °С', '−0.5℃'),
    'Russian headings': 'Дата;Время;Температура в холодильнике, °C\n14.03.24;10:00;4,5\n14.03.24;10:10;-0,5',
    'a serial date and time': 'n,fridge,date,time\n1,4.5,45365,0.416666667\n2,-0.5,45365,0.423611111',
    'a date with midnight on it':
      'date,time,fridge\n3/14/2024 0:00,10:00 AM,4.5\n3/14/2024 0:00,10:10 AM,-0.5',
    'a zone in the heading': '"Date Time, GMT-05:00",fridge\n2024-03-14 05:00,4.5\n2024-03-14 05:10,-0.5',
    'newest first': 'time,fridge\n2024-03-14 10:10,-0.5\n2024-03-14 10:00,4.5',
    'a row for each reading':
      'entity_id,state,time\nsensor.fridge,4.5,2024-03-14T10:00:00.000Z\nsensor.fridge,-0.5,2024-03-14T10:10:00.000Z\nsensor.hall,20,2024-03-14T10:00:00.000Z',
  }
  for (const [name, content] of Object.entries(files)) {
    t.strictSame(await pointsIn(fridge, content), PLAIN, name)
    t.equal((await planOf(content)).start, START, name)
  }
})

t.test('dates are read in their usual spellings', async t => {
  const spellings = [
    '2024-03-14T13:00:00+03:00',
    '2024/3/14 10:00:00 UTC',
    '14/03/2024 10:00',
    '3/14/24 10:00 am',
    '14.03.2024, 10:00',
    '14-Mar-24 10:00',
    'Thursday, March 14th, 2024 at 10:00 AM',
    '14 марта 2024 г. 10:00',
    '45365,4166666667',
    '1710410400',
    '1710410400000',
  ]
  for (const time of spellings) t.equal((await planOf(withTimes(time))).start, START, time)
})

t.test('one date that can go only one way settles the rest', async t => {
  t.equal((await planOf(withTimes('12/03/2024', '13/03/2024'))).start, Date.parse('2024-03-12'))
  t.equal((await planOf(withTimes('03/12/2024', '03/13/2024'))).start, Date.parse('2024-03-12'))
})

t.test('an ambiguous file stops with its line, its value and the option that settles it', async t => {
  const dates = withTimes('01/01/2024', '01/02/2024')
  await t.rejects(planOf(dates), /readings.csv: Line 3: "01\/02\/2024" .*--dates dmy .* or --dates mdy/)
  t.equal((await planOf(dates, { dates: 'dmy' })).durationMs, 62 * 86_400_000)
  t.equal((await planOf(dates, { dates: 'mdy' })).durationMs, 2 * 86_400_000)
  await t.rejects(planOf(withTimes('14/03/24')), /--dates dmy .* or --dates ymd/)

  const numbers = withValues('4', '1.234')
  await t.rejects(planOf(numbers), /Line 3: "1.234" can be 1.234 or 1234. Add --decimal point/)
  t.match(await pointsIn(fridge, numbers, { decimal: 'point' }), { fridge: '10:10 1.234,' })
  t.match(await pointsIn(fridge, numbers, { decimal: 'comma' }), { fridge: '10:10 1234,' })
  t.match(await pointsIn(fridge, withValues('4,5', '1.234')), { fridge: '10:10 1234,' })
  t.match(await pointsIn(fridge, withValues('0.125', '4.125')), { fridge: '10:10 4.125,' })
})

t.test('a wrong cell is named, never skipped or guessed at', async t => {
  const wrong = [
    [withValues('4', 'about 5'), /Line 3: "about 5" is no reading of fridge/],
    [withValues('4', '40 %'), /Line 3: "40 %" is in %, and fridge is in °C/],
    [withTimes('2024-02-28', '2024-02-30'), /Line 3: "2024-02-30" is not a time/],
    [withTimes('2024-02-30', '2024-03-01'), /Line 2: "2024-02-30" is not a time/],
    [withTimes('', '2024-03-01'), /Line 2: "" is not a time/],
    [withTimes('2024-03-01', '', '2024-03-03'), /Line 3: "" is not a time/],
    [withTimes('13/03/2024', '03/14/2024'), /Line 3: "03\/14\/2024" is not a time like the others/],
    [withTimes('2024-03-01', '2024-03-02', '2042-03-03'), /Check the dates on lines 3 and 4/],
    ['time,fridge,note\n2024-03-14 10:00,4,\n2024-03-14 10:10,4,5,', /Line 3: .* has more cells/],
    ['time,door\n2024-03-14 10:00,2', /Line 2: "2" is no state of door/],
    [`time,fridge\n${ROWS}2024-03-14 10:20,"4`, /quotation mark after line 3 is never closed/],
    ['time,fridge\n10:00,4.5', /No row .* has both a date and a reading/],
    ['', /No row/],
    ['\n'.repeat(300_001), /more than 300000 lines/],
  ]
  for (const [content, message] of wrong) await t.rejects(planOf(content), message)
})

t.test('columns are found by id, name or quantity, and never between two', async t => {
  const matched = async (headings, request, profile = greenhouse) => {
    const { recording } = await planOf(`time;${headings}\n2024-03-14;1;1;1`, request, profile)
    return recording.channels.map(({ column, channel }) => `${column}=${channel}`)
  }
  t.strictSame(await matched('AIR_TEMPERATURE;RH;Влажность почвы'), [
    'AIR_TEMPERATURE=air.temperature',
    'RH=air.humidity',
    'Влажность почвы=soil',
  ])
  t.strictSame(await matched('Temperature;Fridge;Room temperature', {}, fridge), ['Fridge=fridge'])
  t.strictSame(
    await matched('Probe A;Probe B;soil', {
      column: ['probe b=soil', '2=door'],
      'made-up': ['air.temperature', 'air.humidity', 'air.pressure'],
    }),
    ['Probe B=soil', 'Probe A=door'],
  )
  await t.rejects(matched('Temp;Temperature;x'), /Both "Temp" \(column 2\) and .* --column 2=air.temperature/)
  await t.rejects(matched('a;b;c'), /The file has "a", "b", "c"; .* --column NAME=CHANNEL/)
  await t.rejects(matched('a;b;c', { column: ['d=soil'] }), /There is no column "d"/)
  t.strictSame(await pointsIn(fridge, '2024-03-14 10:00,46.4', { column: ['2=fridge:F'] }), {
    fridge: '10:00 8, 10:01 -',
  })
})

t.test('a gap or an empty cell is no reading, and a late row is not a gap', async t => {
  t.strictSame(await pointsIn(fridge, withValues('4', '', '#N/A', '5')), {
    fridge: '10:00 4, 10:10 -, 10:20 -, 10:30 5, 10:40 -',
  })
  const gappy = onDay('2024-03-14', '10:00 10:10 10:22 10:32 12:00')
  t.strictSame(await pointsIn(fridge, gappy), {
    fridge: '10:00 0, 10:10 1, 10:22 2, 10:32 3, 10:42 -, 12:00 4, 12:10 -',
  })
  t.match(await pointsIn(fridge, gappy, { 'max-gap': '2h' }), { fridge: '10:32 3, 12:00 4' })
})

t.test('a clock that steps back keeps the order of its rows, and shuffled rows are sorted', async t => {
  const stepping = onDay('2024-03-14', '10:00 10:10 09:20 09:30 10:40 10:50')
  t.strictSame(await pointsIn(fridge, stepping), {
    fridge: '10:00 0, 10:10 1, 10:20 2, 10:30 3, 10:40 4, 10:50 5, 11:00 -',
  })
  t.strictSame(await pointsIn(fridge, onDay('2024-03-14', '10:20 10:00 10:40 10:10 10:30')), {
    fridge: '10:00 1, 10:10 3, 10:20 0, 10:30 4, 10:40 2, 10:50 -',
  })
})

t.test('summer time makes neither a gap nor a step', async t => {
  t.strictSame(await pointsIn(berlin, onDay('2024-10-27', '01:30 02:00 02:30 02:00 02:30 03:00')), {
    fridge: '23:30 0, 00:00 1, 00:30 2, 01:00 3, 01:30 4, 02:00 5, 02:30 -',
  })
  t.strictSame(await pointsIn(berlin, onDay('2024-10-27', '01:00 02:00 02:00 03:00')), {
    fridge: '23:00 0, 00:00 1, 01:00 2, 02:00 3, 03:00 -',
  })
  const winterTime = onDay('2024-03-31', '01:00 02:00 03:00')
  await t.rejects(planOf(winterTime, {}, berlin), /Line 3: "2024-03-31 02:00" never came .* --timezone/)
  t.strictSame(await pointsIn(berlin, winterTime, { timezone: '+01:00' }), {
    fridge: '00:00 0, 01:00 1, 02:00 2, 03:00 -',
  })
})

t.test('a file with no mark is read in the encoding that is named, and in no other', async t => {
  const text = `Время,"Холодильник, °C"\n${ROWS}`
  for (const [content, encoding] of [
    [encode(text), 'Windows-1251'],
    [encode(text, 'ibm866'), 'cp866'],
    [Buffer.from(text, 'utf16le'), 'utf-16le'],
  ]) {
    await t.rejects(planOf(content), { message: /Save it .* UTF-8. Or name its encoding, as in --encoding/ })
    const [{ recording }, clean] = [await planOf(content, { encoding }), await planOf(text)]
    t.strictSame(recording.channels, clean.recording.channels, encoding)
  }
  const marked = await planOf(`\ufeff${text}`, { encoding: 'windows-1251' })
  t.match(marked.recording.channels[0].column, 'Холодильник', 'a mark wins')
  for (const encoding of ['ansi', 'shift_jis'])
    await t.rejects(planOf(text, { encoding }), { code: 'USAGE', message: /such as windows-1251/ })
})
