import t from 'tap'
import { garden } from './garden.ts'

const HEAT = 'heat: { when: temp < 18, hold: heater }'

t.test('a chattering input moves a relay ten times, with one alert, and a steady one is obeyed', async t => {
  const rig = await garden(t, { rules: 'fill: { when: empty, hold: pump }' })
  for (let edge = 1; edge <= 1100; edge++) await rig.change('empty', edge % 2, 61)
  t.equal(rig.moves('pump').length, 20)
  await rig.change('empty', 1, '14s')
  t.has(await rig.view('pump'), { on: false, chattering: true })
  await rig.advance('1s')
  t.ok(rig.isOn('pump'))
  await rig.advance('5m')
  t.strictSame(rig.events(), ['raised chatter:pump', 'resolved chatter:pump'])
})

for (const [what, profile] of Object.entries({
  requires: { pump: 'requires: not empty', rules: 'fill: { when: temp > 0, hold: pump }' },
  'a stop rule': {
    rules: 'fill: { when: temp > 0, hold: pump }\nstop: { when: empty, then: [{ turnOff: pump }] }',
  },
})) {
  t.test(`nor does one that ${what} reads move it more`, async t => {
    const rig = await garden(t, profile)
    for (let edge = 1; edge <= 200; edge++) await rig.change('empty', edge % 2, 61)
    t.equal(rig.moves('pump').length, 20)
    await rig.advance('15s')
    t.strictSame([rig.isOn('pump'), rig.events()], [true, ['raised chatter:pump']])
  })
}

t.test('a schedule that a power cut makes it miss is told', async t => {
  const rig = await garden(t, { rules: 'dose: { at: "09:05", then: [{ turnOn: pump, for: 1m }] }' })
  await rig.advance('1m')
  await rig.restart({ how: 'power-cut', down: '10m' })
  t.match(rig.told, [
    { key: 'rule:dose:missed', message: /missed its run at 2027-01-04 09:05, so it did not switch pump/ },
  ])
})

t.test('beeps by repeat, and presses that only lengthen a run, are no chatter', async t => {
  const rules = `beep: { when: temp > 10, repeat: 2s, then: [{ turnOn: buzzer, for: 1s }] }
    light: { when: empty, then: [{ turnOn: fan, for: 1m }] }`
  const rig = await garden(t, { rules })
  for (let edge = 1; edge <= 100; edge++) await rig.change('empty', edge % 2, 999)
  t.strictSame([rig.moves('buzzer').length, rig.moves('fan').length, rig.told], [100, 1, []])
})

t.test('minOn delays the end of demand, and lengthens a shorter step', async t => {
  const rules = `${HEAT}\nboost: { when: empty, then: [{ turnOn: heater, for: 20s }] }`
  const rig = await garden(t, { heater: 'minOn: 3m', rules }, { temp: 15 })
  await rig.change('temp', 20, '10m')
  await rig.change('empty', 1, '10m')
  t.strictSame(rig.moves('heater'), ['09:00:00 on', '09:03:00 off', '09:10:00 on', '09:13:00 off'])
})

const endings = {
  'a person': rig => rig.put('heater', { on: false }),
  'a stop rule': rig => rig.change('empty', 1),
  'what it requires': rig => rig.change('flow', 0),
  'a failed sensor': rig => [rig.unplug('temp'), rig.advance('3m')].at(-1),
}
for (const [cause, end] of Object.entries(endings)) {
  t.test(`minOn does not delay ${cause}`, async t => {
    const rules = `${HEAT}\nstop: { when: empty, then: [{ turnOff: heater }] }`
    const rig = await garden(t, { heater: 'minOn: 1h, requires: flow > 1', rules }, { temp: 15 })
    await rig.change('temp', 20)
    t.ok(rig.isOn('heater'))
    await end(rig)
    t.notOk(rig.isOn('heater'))
  })
}

t.test('a night of rests, and a day of interlock waits, send nothing', async t => {
  const rules = `${HEAT}\ncool: { when: temp > 22, hold: fan }`
  const rig = await garden(
    t,
    { heater: 'maxOn: 30m, minOn: 10m, interlock: [fan]', fan: 'minOn: 10m', rules },
    { temp: 10 },
  )
  await rig.advance('8h')
  for (let turn = 0; turn < 60; turn++) await rig.change('temp', turn % 2 ? 10 : 25, '6m')
  t.ok(
    rig.actions.some(({ code }) => code === 'INTERLOCKED') &&
      rig.actions.some(({ code }) => code === 'MAX_ON'),
  )
  t.strictSame(rig.told, [])
})

t.test('for goes on through short restarts, and starts afresh after a long absence', async t => {
  const rules = 'warm: { when: temp > 8, for: 15m, then: [{ alert: Warm }] }'
  const rig = await garden(t, { rules })
  await rig.advance('10m')
  await rig.restart({ down: '2h' })
  await rig.advance('10m')
  await rig.restart({ how: 'power-cut' })
  await rig.advance('4m')
  t.strictSame(rig.raised(), ['outage warning'])
  await rig.advance('2m')
  t.strictSame(rig.raised(), ['outage warning', 'rule:warm warning'])
})

t.test(
  'after a restart a hold is back at once, between its thresholds too, and a dose keeps its time',
  async t => {
    const rules = `heat: { when: temp < 5, until: temp > 8, for: 10m, hold: heater }
    water: { when: empty, for: 5m, repeat: 15m, then: [{ turnOn: pump, for: 20s }] }`
    const rig = await garden(t, { rules }, { temp: 3, empty: 1 })
    await rig.advance('11m')
    await rig.change('temp', 6)
    await rig.restart()
    await rig.advance('10m')
    t.strictSame(rig.moves('heater'), ['09:10:00 on', '09:11:00 off', '09:11:00 on'])
    t.strictSame(rig.moves('pump'), ['09:05:00 on', '09:05:20 off', '09:20:00 on', '09:20:20 off'])
  },
)
