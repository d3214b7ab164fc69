import t from 'tap'
import { story } from './story.ts'

t.test('a heater stops when its probe has been gone for maxAge, with one alert for all rules', async t => {
  const rules = `
  heat: { when: temp < 18, hold: heater }
  glow: { when: temp < 18, then: [{ turnOn: lamp, for: 1h }] }
  cold: { when: temp < 16, then: [{ alert: Cold, severity: critical }] }`
  const rig = await story(t, rules, { values: { temp: 15 } })
  rig.unplug('temp')
  await rig.advance('10m')
  for (const output of ['heater', 'lamp']) t.strictSame(rig.moves(output), ['09:00:00 on', '09:03:00 off'])
  t.equal(rig.reasons('heater')[1], 'rule:heat: no reading for temp < 18 (temp = ?)')
  t.strictSame(rig.raised().toSorted(), ['channel:temp critical', 'rule:cold critical'])
  t.equal(rig.told.length, 2)
  t.equal(rig.rule('heat').state, 'failed')
  await rig.change('temp', 17)
  t.ok(rig.isOn('heater'))
  t.strictSame(rig.raised(), [])
})

t.test('a sensor that fails three reads in ten does not flap a rule', async t => {
  const rig = await story(t, '  heat: { when: temp < 18, hold: heater }', { values: { temp: 15 } })
  for (let minute = 0; minute < 60; minute++) {
    if ([2, 3, 7].includes(minute % 10)) rig.unplug('temp')
    else rig.set('temp', 15)
    await rig.advance('1m')
  }
  t.strictSame(rig.history('heater'), ['off', 'on'])
  t.strictSame(rig.told, [])
})

t.test('a rule can keep its state, or act', async t => {
  const rules = `
  kept: { when: temp < 25, hold: lamp, onFailure: keep }
  idle: { when: temp < 5, hold: heater, onFailure: keep }
  acts: { when: temp > 30, hold: fan, onFailure: act }`
  const rig = await story(t, rules)
  rig.unplug('temp')
  await rig.advance('10m')
  await rig.change('temp', 20)
  t.strictSame(['lamp', 'heater', 'fan'].map(rig.moves), [
    ['09:00:00 on'],
    [],
    ['09:03:00 on', '09:10:00 off'],
  ])
})

t.test('a sensor that is dead from the start gets maxAge before it counts as failed', async t => {
  const rig = await story(t, '  acts: { when: temp > 30, hold: fan, onFailure: act }', {
    values: { temp: 'unplugged' },
  })
  await rig.advance('179s')
  t.strictSame(rig.told, [])
  await rig.advance('1m')
  t.strictSame(rig.moves('fan'), ['09:03:00 on'])
  t.strictSame(rig.raised(), ['channel:temp warning'])
})

t.test('the sound half of an or keeps a rule going', async t => {
  const rig = await story(t, '  air: { when: door or temp > 30, hold: fan }', { values: { door: 1 } })
  rig.unplug('temp')
  await rig.advance('10m')
  await rig.change('door', 0)
  t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:10:00 off'])
})

t.test('a run that has outlived its condition, or a schedule started, still ends with its input', async t => {
  const rules = `
  press: { when: door and temp < 30, then: [{ turnOn: fan, for: 1h }] }
  timed: { at: "09:01", when: temp < 30, then: [{ turnOn: lamp, for: 1h }] }`
  const rig = await story(t, rules, { values: { door: 1 } })
  await rig.change('door', 0, '2m')
  rig.unplug('temp')
  await rig.advance('10m')
  t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:05:00 off'])
  t.strictSame(rig.moves('lamp'), ['09:01:00 on', '09:05:00 off'])
})
