import t from 'tap'
import { profileWith, story } from './story.ts'

const COOL = '  cool: { when: temp > 30, until: temp < 27, hold: fan }'

t.test('a rule that is true at start-up fires once, and says why', async t => {
  const rig = await story(t, '  water: { when: soil < 30, then: [{ turnOn: pump, for: 20s }] }', {
    values: { soil: 27.5 },
  })
  await rig.advance('1h')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:00:20 off'])
  t.equal(rig.reasons('pump')[0], 'rule:water: soil < 30 (soil = 27.5 %)')
})

t.test('for fires on its own timer, starts over after a break, and repeat follows it', async t => {
  const rig = await story(
    t,
    '  water: { when: soil < 30, for: 90s, repeat: 15m, then: [{ turnOn: pump, for: 20s }] }',
  )
  await rig.change('soil', 20, '80s')
  t.equal(rig.rule('water').state, 'pending')
  await rig.change('soil', 40, '5s')
  await rig.change('soil', 20, '20m')
  await rig.change('soil', 40, '1h')
  t.strictSame(rig.moves('pump'), ['09:02:55 on', '09:03:15 off', '09:17:55 on', '09:18:15 off'])
})

t.test('for and a run take their real time, whatever the wall clock does', async t => {
  const rig = await story(t, '  air: { when: door, for: 1m, then: [{ turnOn: fan, for: 300s }] }')
  await rig.change('door', 1, '30s')
  rig.clock.setWall('2027-01-04T08:00:30Z')
  await rig.advance('1m')
  rig.clock.setWall(0)
  await rig.advance('10m')
  t.strictSame(rig.moves('fan'), ['08:01:00 on', '00:04:30 off'])
})

t.test('until keeps a hold between the two thresholds', async t => {
  const rig = await story(t, COOL)
  for (const value of [29, 31, 28, 30.5, 26, 29]) await rig.change('temp', value, '1m')
  t.strictSame(rig.moves('fan'), ['09:01:00 on', '09:04:00 off'])
  t.equal(rig.reasons('fan')[1], 'rule:cool: temp < 27 (temp = 26 °C)')
})

t.test('a rule does not start while its until is true', async t => {
  const rig = await story(t, '  cool: { when: temp > 30, until: door, hold: fan }', {
    values: { temp: 35, door: 1 },
  })
  await rig.advance('5m')
  await rig.change('door', 0, '1m')
  t.strictSame(rig.moves('fan'), ['09:05:00 on'])
})

t.test('a press shorter than a write to the card still starts its run', async t => {
  const sync = clock => new Promise(resolve => clock.after(500, resolve))
  const rig = await story(t, '  light: { when: door, then: [{ turnOn: fan, for: 5m }] }', { sync })
  await rig.change('door', 1, 50)
  await rig.change('door', 0, '10m')
  t.match(rig.actions, [{ on: true }, { on: false, ranMs: 300_000 }])
})

t.test('hours and days need no condition', async t => {
  const rig = await story(t, '  night: { during: 22:00-02:00, days: mon, hold: fan }', {
    timezone: 'Europe/Moscow',
  })
  await rig.advance('2d')
  t.strictSame(rig.moves('fan'), ['19:00:00 on', '23:00:00 off'])
  t.equal(rig.reasons('fan')[0], 'rule:night: during 22:00-02:00 days mon')
})

t.test('an alert lasts as long as its condition, across a restart', async t => {
  const rig = await story(
    t,
    '  warm: { when: temp > 8, until: temp < 6, then: [{ alert: "It is {temp}", severity: critical }] }',
  )
  t.match(rig.alerts(), [{ key: 'rule:warm', message: 'It is 20 °C' }])
  await rig.change('temp', 7)
  await rig.restart()
  t.strictSame(rig.raised(), ['rule:warm critical'])
  await rig.restart({ whileDown: () => rig.held.set('temp', 5) })
  t.strictSame(rig.raised(), [])
})

t.test('the alert of a rule that was removed while the agent was off is resolved', async t => {
  const rig = await story(t, '  warm: { when: temp > 8, then: [{ alert: Warm }] }')
  await rig.restart({ whileDown: () => rig.write(profileWith(COOL)) })
  t.strictSame(rig.raised(), [])
})

t.test('an aggregate waits quietly for data, and has it back after a restart', async t => {
  const rig = await story(t, '  damp: { when: "avg(soil, 20m) > 40", hold: fan }')
  await rig.advance('9m')
  t.equal(rig.rule('damp').state, 'unknown')
  await rig.advance('6m')
  await rig.restart()
  t.strictSame(rig.moves('fan'), ['09:10:00 on', '09:15:00 off', '09:15:00 on'])
  t.strictSame(rig.told, [])
})

t.test('what anomaly has learned survives a power cut', async t => {
  const rig = await story(t, '  odd: { when: "anomaly(temp, 70m)", then: [{ alert: Odd }] }')
  await rig.advance('80m')
  await rig.restart({ how: 'power-cut' })
  t.equal(rig.rule('odd').state, 'idle')
  await rig.change('temp', 25)
  t.strictSame(rig.raised(), ['rule:odd warning'])
})

t.test(
  'a reload keeps unchanged rules, hands an output to a changed one, and releases a removed one',
  async t => {
    const once = '  once: { when: soil < 60, then: [{ turnOn: lamp, for: 1m }] }\n'
    const rig = await story(t, `${once}${COOL}\n  warm: { when: temp > 8, then: [{ alert: Warm }] }`, {
      values: { temp: 35 },
    })
    await rig.advance('5m')
    await rig.reload(profileWith(once + COOL.replace('30', '32')))
    await rig.advance('5m')
    t.strictSame(rig.raised(), [])
    await rig.reload(profileWith(once))
    await rig.advance('5m')
    t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:10:00 off'])
    t.strictSame(rig.moves('lamp'), ['09:00:00 on', '09:01:00 off'])
  },
)

t.test('a hold follows its output to a new pin, and its sensor to a new interval', async t => {
  const rig = await story(t, COOL, { values: { temp: 35 } })
  await rig.change('temp', 28)
  await rig.reload(
    profileWith(COOL).replace('gpio: 22', 'gpio: 25').replace('ds18b20, every: 1m', 'ds18b20, every: 2m'),
  )
  await rig.advance('10m')
  t.ok(rig.isOn('fan'))
  t.strictSame([rig.told, rig.logged.filter(line => line.level === 'error')], [[], []])
})
