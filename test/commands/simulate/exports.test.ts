/** Files as other programs and loggers write them. */
import t from 'tap'
import { load, outcomeOf, fileWith, pointsIn } from './support.ts'

const { profile: fridge } = await load('cold-chain')
const { profile: room } = await load('room-comfort')

const PLAIN = { fridge: '10:00 4, 10:10 5, 10:20 -' }
/** Writes `@10:00` as that time on one day. */
const csv = (...lines) => lines.join('\n').replace(/@(\d\d:\d\d)/g, '2024-03-14T$1:00Z')

t.test("an InfluxDB export is timed by _time, and each of its series is a sensor's own", async t => {
  const bare = csv('_start,_stop,_time,_value', '@09:00,@15:00,@10:00,4', '@09:00,@15:00,@10:10,5')
  t.strictSame(await pointsIn(fridge, bare, { column: ['_value=fridge'] }), PLAIN)
  const table = (place, ...values) => [
    '#group,false,false,true,true,false,false,true,true,true',
    '#datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,double,string,string,string',
    '#default,_result,,,,,,,,',
    ',result,table,_start,_stop,_time,_value,_field,_measurement,place',
    ...values.map((value, at) => `,,0,@09:00,@15:00,@10:${at}0,${value},temperature,air,${place}`),
    '',
  ]
  t.strictSame(await pointsIn(fridge, csv(...table('hall', 20, 21), ...table('fridge', 4, 5))), PLAIN)
  await t.rejects(
    pointsIn(fridge, csv(...table('a', 20, 21), ...table('b', 4, 5))),
    /Both "temperature air a" and "temperature air b" could be fridge.*--column "temperature air a=fridge"/,
  )
})

t.test("of two times in a row, the reading's own is taken", async t => {
  const uploaded = csv('upload time,measured,fridge', '@15:00,@10:00,4', '@15:00,@10:10,5')
  t.strictSame(await pointsIn(fridge, uploaded), PLAIN)
})

t.test('sensors that take turns in one column are never mixed', async t => {
  const rows = ['@10:00,hall,20', '@10:00,fridge,4', '@10:10,hall,21', '@10:10,fridge,5']
  t.strictSame(await pointsIn(fridge, csv('time,location,temperature', ...rows)), PLAIN)
  const numbered = csv('time,device_id,temperature', ...rows)
    .replace(/hall/g, '1')
    .replace(/fridge/g, '2')
  await t.rejects(pointsIn(fridge, numbered), /Both "1 temperature" and "2 temperature"/)
  t.strictSame(await pointsIn(fridge, numbered, { column: ['2 temperature=fridge'] }), PLAIN)
})

t.test("in Home Assistant's history, a steady value stands", async t => {
  const history = csv(
    'entity_id,state,last_changed',
    ...['4,@10:00', '4.1,@10:01', '4,@10:02', 'unavailable,@13:00', '5,@13:01'].map(
      it => `sensor.fridge,${it}`,
    ),
    ...['off,@10:00', 'on,@15:00'].map(it => `binary_sensor.door,${it}`),
  )
  t.match(await pointsIn(fridge, history), {
    fridge: /^10:00 4, 10:01 4.1, 10:02 4, 13:00 -, 13:01 5, 15:01 -$/,
    door: /^10:00 0, 15:00 1, 15:0\d -$/,
  })
  const { channels } = await outcomeOf('cold-chain', { csv: fileWith(history) })
  t.equal(channels.fridge.missingMs, 60_000)
})

t.test('a row about something else is passed over, and missing samples are still a gap', async t => {
  const events = ['@09:58,,Started', '@10:00,4,', '@10:03,,Button', '@10:10,5,', '@10:12,,Stopped']
  t.strictSame(await pointsIn(fridge, csv('time,fridge,event', ...events)), PLAIN)
  t.strictSame(await pointsIn(fridge, csv('time,fridge', '@10:00,4', '@10:03,', '@10:10,5', '@10:20,6')), {
    fridge: '10:00 4, 10:10 5, 10:20 6, 10:30 -',
  })
  const mixed = ['@10:00,4,0', '@10:01,,1', '@10:10,5,', '@10:20,,0', '@10:30,,0', '@10:40,6,0']
  t.has(await pointsIn(fridge, csv('time,fridge,door', ...mixed)), {
    fridge: '10:00 4, 10:10 5, 10:20 -, 10:40 6, 10:50 -',
  })
})

t.test('a channel with few rows does not stretch the run past the others', async t => {
  const rows = ['@09:00,4,0', '@09:30,4,', '@10:00,4,1']
  const { durationMs, channels } = await outcomeOf('cold-chain', {
    csv: fileWith(csv('time,fridge,door', ...rows)),
  })
  t.strictSame([durationMs, channels.fridge.missingMs], [90 * 60_000, 0])
})

t.test('no channel is made up while a column that may be it lies unused', async t => {
  const channelsIn = async (headings, cells, request) =>
    Object.keys(await pointsIn(room, csv(`time,${headings}`, `@10:00,${cells}`), request))
  t.strictSame(await channelsIn('temperature_c,humidity_pct,light_lux,co2_ppm,occupied', '23,27,426,721,1'), [
    'air.co2',
    'air.temperature',
    'air.humidity',
    'daylight',
  ])
  await t.rejects(
    channelsIn('temp,lux,co2,damp', '23,426,721,27'),
    /air.humidity has no column, and "damp" may be it. Add --column 5=air.humidity, or --made-up air.humidity.$/,
  )
  t.equal((await channelsIn('temp,lux,co2,damp', '23,426,721,27', { column: ['5=air.humidity'] })).length, 4)
  t.equal((await channelsIn('temp,lux,co2,damp', '23,426,721,27', { 'made-up': ['air.humidity'] })).length, 3)
  t.strictSame(await channelsIn('#,temp,battery (V),pressure,note', '1,23,3,1013,fine'), ['air.temperature'])
  await t.rejects(pointsIn(fridge, csv('time,fridge,lid', '@10:00,4,open')), /door has no column, and "lid"/)
})

t.test('a unit that the file states is obeyed or questioned, wherever it stands', async t => {
  const rows = (more = '') => [`@10:00,39.2${more}`, `@10:10,41${more}`]
  const history = (entity, more = '') => [`${entity},39.2,@10:00${more}`, `${entity},41,@10:10${more}`]
  for (const lines of [
    ['time,TempF', ...rows()],
    ['time,Fridge (degrees F)', ...rows()],
    ['time,fridge,unit', ...rows(',°F')],
    ['time,fridge,note,TempUnit', ...rows(',,F')],
    ['entity_id,state,last_updated,unit_of_measurement', ...history('sensor.fridge', ',°F')],
    ['Entity Id,State,Last Updated', ...history('sensor.fridge_temperature_f')],
    ['sensor,value (°F),time', ...history('fridge')],
  ]) {
    t.strictSame(await pointsIn(fridge, csv(...lines)), PLAIN, lines[0])
  }
  const titled = csv('Logger 7', 'Unit: Fahrenheit', 'Every 10 min', 'Site A', 'time,fridge', ...rows())
  await t.rejects(pointsIn(fridge, titled), /Line 2 mentions Fahrenheit.*--column "fridge=fridge:Fahrenheit"/)
  t.strictSame(await pointsIn(fridge, titled, { column: ['fridge=fridge:Fahrenheit'] }), PLAIN)
  await t.rejects(
    pointsIn(room, csv('time,Humidity (g/m3)', '@10:00,9')),
    /is in g\/m3, and air.humidity is in %/,
  )
})
