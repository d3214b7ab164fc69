import t from 'tap'
import { garden } from './garden.ts'

const rules = `
  warm: { when: temp > 30, then: [{ alert: Warm }] }
  cold: { when: temp < 10, then: [{ alert: Cold }] }
  sound: { when: temp < 10 or temp > 30, hold: buzzer }
  freezing: { when: temp < 0, hold: buzzer, then: [{ alert: Freezing }] }
  beep: { when: empty, repeat: 1m, then: [{ turnOn: buzzer, for: 1s }] }`
const acknowledge = (rig, key) =>
  rig.api('POST', `/api/alerts/${rig.alerts().find(alert => alert.key === key).id}/acknowledge`)

t.test('switching off a silent alarm mutes nothing', async t => {
  const rig = await garden(t, { rules })
  t.equal(
    await rig.say('turn off the buzzer'),
    'The buzzer is already off. It will still sound when there is a cause.',
  )
  await rig.change('temp', -4)
  t.ok(rig.isOn('buzzer'))
})

t.test('switching it off snoozes the present cause, across a restart, and no other', async t => {
  const rig = await garden(t, { rules }, { temp: 5 })
  t.equal(
    await rig.say('turn off the buzzer'),
    'The buzzer is now off. The present cause is silenced for 30 min. A new one will still sound it.',
  )
  await rig.restart({ how: 'power-cut' })
  await rig.advance('10m')
  await rig.change('temp', -4, '1m')
  await rig.change('temp', 5, '30m')
  t.strictSame(rig.moves('buzzer'), [
    '09:00:00 on',
    '09:00:00 off',
    '09:10:00 on',
    '09:11:00 off',
    '09:30:00 on',
  ])
  t.notMatch(rig.events().join(), 'paused')
})

t.test('a cause that ends and comes back is new', async t => {
  const rig = await garden(t, { rules }, { temp: 35 })
  await rig.put('buzzer', { on: false })
  await rig.change('temp', 20)
  await rig.change('temp', 35)
  t.ok(rig.isOn('buzzer'))
})

t.test('a rule that beeps is a cause between its beeps', async t => {
  const rig = await garden(t, { rules }, { empty: 1 })
  await rig.advance('30s')
  await rig.put('buzzer', { on: false })
  await rig.advance('20m')
  t.strictSame(rig.moves('buzzer'), ['09:00:00 on', '09:00:01 off'])
})

t.test('acknowledging an alert silences its cause for as long as that lasts', async t => {
  const rig = await garden(t, { rules }, { temp: -4 })
  await acknowledge(rig, 'rule:cold')
  t.ok(rig.isOn('buzzer'), 'freezing has an alert of its own')
  await acknowledge(rig, 'rule:freezing')
  await rig.advance('3h')
  t.notOk(rig.isOn('buzzer'))
  await rig.change('temp', 35)
  t.ok(rig.isOn('buzzer'), 'a new alert is a new cause, though the same rule sounds it')
})

t.test('a long silence warns', async t => {
  const rig = await garden(t, { rules }, { temp: 35 })
  await rig.put('buzzer', { on: false, for: '2d' })
  t.strictSame(rig.raised(), ['rule:warm warning', 'paused:buzzer warning'])
})
