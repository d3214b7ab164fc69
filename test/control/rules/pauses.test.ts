import t from 'tap'
import { DAY, MINUTE } from '../../../src/base/duration.ts'
import { garden, gardenProfile } from './garden.ts'

const FROST = 'frost: { when: temp < 5, until: temp > 8, hold: heater }'
const DOSE = 'dose: { cron: "0 * * * *", then: [{ turnOn: pump, for: 20s }] }'

t.test('rules resume after the run that was granted', async t => {
  const rig = await garden(t, { heater: 'maxOn: 30m', rules: FROST })
  t.equal(
    await rig.say('turn on the heater for 8 hours'),
    'The heater is now on for 30 min, which is its limit.',
  )
  await rig.advance('40m')
  await rig.change('temp', 3)
  t.strictSame(rig.moves('heater'), ['09:00:00 on', '09:30:00 off', '09:40:00 on'])
})

t.test('and at once when a restart or a stop cuts that run short', async t => {
  const rig = await garden(t, { rules: FROST })
  await rig.put('heater', { on: true, for: '8h' })
  await rig.restart({ how: 'kill' })
  await rig.change('temp', 3)
  t.has(rig.actions.at(-1), { on: true, by: 'rule:frost' })
})

t.test('a refused command pauses nothing', async t => {
  const rig = await garden(t, { rules: FROST })
  rig.stuck.add(23)
  t.strictSame(
    [await rig.attempt('heater', true), await rig.attempt('heater', false)],
    ['HARDWARE', 'HARDWARE'],
  )
  rig.stuck.clear()
  await rig.change('temp', 3)
  t.strictSame(await rig.view('heater'), { on: true })
})

t.test('a pause shows, and warns when it shuts out protection', async t => {
  const rig = await garden(t, { rules: FROST })
  await rig.say('turn off the heater for 180 days')
  t.strictSame(rig.told, [])
  await rig.change('temp', 3)
  await rig.restart()
  t.strictSame(rig.events(), ['raised paused:heater'])
  t.strictSame((await rig.view('heater')).pause, { by: 'owner', leftMs: 180 * DAY, shutsOut: ['frost'] })
  const shown =
    'Rules are paused for another 180 d, though rule frost wants it. Say "back to automatic" to end the pause.'
  for (const question of ['why is the heater off?', 'is the heater on?', 'status'])
    t.match(await rig.say(question), shown)
  t.match(await rig.say('почему выключен обогреватель?'), 'Правила приостановлены ещё на 180 сут')
  await rig.api('DELETE', '/api/outputs/heater/manual')
  await rig.advance(0)
  t.strictSame([rig.isOn('heater'), rig.raised()], [true, []])
})

t.test(
  'so does a fan that cools, a cooler that is safe when on, and an interlock with a manual run',
  async t => {
    const rules = `${FROST}\nair: { when: temp > 30, hold: fan }\nidle: { when: temp < 25, holdOff: fridge }`
    const rig = await garden(t, {
      heater: 'interlock: [fan]',
      fridge: 'driver: relay, gpio: 24, safe: on',
      rules,
    })
    for (const output of ['fan', 'fridge']) await rig.put(output, { on: false, for: '8h' })
    t.strictSame(rig.told, [])
    await rig.change('temp', 35)
    t.strictSame(rig.raised().toSorted(), ['paused:fan warning', 'paused:fridge warning'])
    await rig.put('fan', { on: true, for: '8h' })
    await rig.change('temp', 3)
    t.strictSame(rig.raised(), ['rule:frost:refused:heater warning'])
  },
)

t.test(
  'a stated pause stands through a manual run, a plain "off" and a new name, and warns of no watering',
  async t => {
    const rig = await garden(t, { rules: DOSE })
    await rig.say('stop watering for 3 days')
    t.equal(
      await rig.say('water the plants for 1 minute'),
      'The pump is now on for 1 min. Rules will leave it alone for 3 d.',
    )
    await rig.advance('30s')
    await rig.say('turn off the pump')
    await rig.reload(gardenProfile({ rules: DOSE }).replaceAll('pump', 'drip'))
    await rig.advance(3 * DAY - 5 * MINUTE)
    t.strictSame([rig.history('drip'), rig.told], [['off', 'on', 'off'], []])
    await rig.advance('10m')
    t.strictSame(rig.moves('drip'), ['09:00:00 on', '09:00:20 off'])
  },
)

t.test('a plain "off" is taken back by a later "on"', async t => {
  const rig = await garden(t, { rules: FROST })
  await rig.put('heater', { on: false })
  await rig.put('heater', { on: true, for: '1m' })
  await rig.advance('2m')
  await rig.change('temp', 3)
  t.ok(rig.isOn('heater'))
})

t.test('a pump, a valve or a heater that is turned on with no time stops after 30 minutes', async t => {
  const valve = 'driver: relay, gpio: 5'
  const rig = await garden(t, {
    valve,
    heater: 'maxOn: forever',
    boiler: 'driver: relay, gpio: 6, maxOn: 2h',
  })
  t.equal(await rig.say('turn on the pump'), 'The pump is now on for 30 min.')
  for (const output of ['valve', 'heater', 'boiler', 'fan']) await rig.put(output, { on: true })
  await rig.advance('3h')
  t.strictSame(
    ['pump', 'valve', 'boiler', 'heater', 'fan'].map(output => rig.moves(output).at(-1)),
    ['09:30:00 off', '09:30:00 off', '11:00:00 off', '09:00:00 on', '09:00:00 on'],
  )
  await rig.put('pump', { on: true, for: '2h' })
  t.equal((await rig.view('pump')).leftMs, 120 * MINUTE)
})

t.test('a rule has last acted when it moved an output, not when it was refused or restarted', async t => {
  const rig = await garden(t, { rules: FROST }, { temp: 3 })
  const frost = async () => (await rig.get('/api/rules')).rules[0]
  const { firedAt } = await frost()
  await rig.advance('1m')
  await rig.put('heater', { on: false, for: '8h' })
  await rig.change('temp', 20, '1m')
  await rig.change('temp', 3, '1m')
  await rig.restart()
  t.match(firedAt, /T09:00:00/)
  t.has(await frost(), { firedAt, waitingFor: ['heater'] })
})
