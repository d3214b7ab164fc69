import t from 'tap'
import { startRig } from '../support/rig.ts'
import { startStory } from './story.ts'

t.test('greenhouse waters, airs and heats, and stops watering when its probe dies', async t => {
  const { rig, keep, story } = await startStory(t, 'greenhouse', { soil: 50, 'air.temperature': 20 })
  await keep('soil', 20, '25m')
  await keep('soil', undefined, '20m')
  await keep('soil', 50, '15m')
  await keep('air.temperature', 32, '10m')
  await keep('air.temperature', 28, '10m')
  await keep('air.temperature', 1, '10m')
  await keep('air.temperature', 9, '10m')
  await keep('door', 1, '5m')
  await keep('door', 0, '5m')
  t.strictSame(story(), [
    '09:05 pump on',
    '09:05 pump off',
    '09:20 pump on',
    '09:20 pump off',
    '09:26 warning channel:soil',
    '09:45 resolved channel:soil',
    '10:00 fan on',
    '10:20 fan off',
    '10:20 heater on',
    '10:25 critical rule:freezing',
    '10:30 resolved rule:freezing',
    '10:30 heater off',
    '10:42 warning rule:door-open',
    '10:45 resolved rule:door-open',
  ])
  t.strictSame(rig.history('pump'), ['off', 'on', 'off', 'on', 'off'])
})

t.test('greenhouse tells of overheating', async t => {
  const { keep, story } = await startStory(t, 'greenhouse', { soil: 50, 'air.temperature': 20 })
  await keep('air.temperature', 55, '20m')
  await keep('air.temperature', 20, '5m')
  t.strictSame(story(), [
    '09:00 fan on',
    '09:10 critical rule:overheating',
    '09:20 resolved rule:overheating',
    '09:20 fan off',
  ])
})

t.test('greenhouse tells of each probe that is stuck for a day', async t => {
  const { rig, story } = await startStory(t, 'greenhouse', { soil: 50, 'air.temperature': 20 })
  await rig.advance('25h')
  t.strictSame(story(), ['09:00 warning stuck:air.temperature', '09:00 warning stuck:soil'])
})

t.test('the profiles keep their meaning in °F, and refuse a unit that cannot be converted', async t => {
  const inF = 'unit: °F, calibrate: [[0, 32], [100, 212]]'
  const greenhouse = `extends: greenhouse\ndevices: { air: { channels: { temperature: { ${inF} } } } }`
  const rig = await startRig(t, greenhouse, { values: { soil: 50, 'air.temperature': 31 } })
  await rig.advance('6m')
  t.strictSame([rig.isOn('heater'), rig.isOn('fan')], [true, false])
  t.has(rig.alerts(), { length: 1, 0: { key: 'rule:freezing' } })

  const fridge = await startRig(t, `extends: cold-chain\ndevices: { fridge: { ${inF} } }`)
  const [{ limits, simulate }] = fridge.runtime.profile.sensors[0].channels
  t.strictSame(
    [limits, simulate],
    [
      { min: 35.6, max: 46.4 },
      { typical: 40.64, swing: 1.08 },
    ],
  )
  const refused = await fridge.reload('extends: cold-chain\ndevices: { fridge: { limits: { max: 8 V } } }')
  t.match(refused.body.error.message, 'fridge is in °C, not V. Write the number in °C.')
})

t.test('cold-chain lets a restocking pass, and raises the alarm for a fridge left open', async t => {
  const { rig, keep, story } = await startStory(t, 'cold-chain', { fridge: 5 })
  await keep('fridge', 8.6, '10m')
  await keep('fridge', 8, '20m')
  await keep('door', 1, '3m 30s')
  await keep('door', 0, '30s')
  await keep('fridge', 11, '21m')
  await rig.say('turn off the buzzer')
  await rig.advance('35m')
  await keep('fridge', 7.8, '10m')
  await keep('fridge', 5, '10m')
  t.strictSame(story(), [
    '09:32 warning rule:door-open',
    '09:32 buzzer on',
    '09:32 buzzer off',
    '09:33 buzzer on',
    '09:33 buzzer off',
    '09:33 resolved rule:door-open',
    '09:49 critical rule:too-warm',
    '09:49 buzzer on',
    '09:55 buzzer off',
    '10:19 repeated rule:too-warm',
    '10:25 buzzer on',
    '10:30 buzzer off',
    '10:40 resolved rule:too-warm',
  ])
})

t.test('cold-chain does not wait when it freezes, and sounds for a dead probe', async t => {
  const { keep, story } = await startStory(t, 'cold-chain', { fridge: 5 })
  await keep('fridge', 1.5, '20m')
  await keep('fridge', 5, '10m')
  await keep('fridge', 0.4, '5m')
  await keep('fridge', 5, '5m')
  await keep('fridge', undefined, '20m')
  await keep('fridge', 5, '5m')
  t.strictSame(story(), [
    '09:15 warning rule:too-cold',
    '09:15 buzzer on',
    '09:20 resolved rule:too-cold',
    '09:20 buzzer off',
    '09:30 critical rule:freezing',
    '09:30 buzzer on',
    '09:35 resolved rule:freezing',
    '09:35 buzzer off',
    '09:43 critical channel:fridge',
    '09:58 buzzer on',
    '10:00 resolved channel:fridge',
    '10:00 buzzer off',
  ])
})

t.test('cold-chain has room for every sample of two years', async t => {
  const { sensors, history } = (await startStory(t, 'cold-chain')).rig.runtime.profile
  const samples = sensors.reduce((sum, { every }) => sum + history.keep / every, 0)
  t.equal(history.keep / 86_400_000, 731)
  t.ok(samples * 20 < history.maxSize)
})

t.test('server-closet sheds its spare load when hot, and restores it once cool', async t => {
  const { rig, keep, story } = await startStory(t, 'server-closet', { 'rack.temperature': 21 })
  await rig.advance('10m')
  await keep('rack.temperature', 31, '15m')
  await keep('rack.temperature', 36, '5m')
  await keep('rack.temperature', 41, '5m')
  await keep('rack.temperature', undefined, '5m')
  await keep('rack.temperature', 29, '5m')
  await keep('rack.temperature', 25, '5m')
  t.strictSame(story(), [
    '09:05 exhaust off',
    '09:10 exhaust on',
    '09:20 warning rule:too-warm',
    '09:27 critical rule:shed-load',
    '09:27 spare off',
    '09:32 critical rule:overheating',
    '09:36 critical channel:rack',
    '09:40 resolved channel:rack',
    '09:40 resolved rule:overheating',
    '09:45 resolved rule:too-warm',
    '09:45 resolved rule:shed-load',
    '09:45 spare on',
  ])
  t.strictSame(rig.history('spare'), ['on', 'off', 'on'])
  t.equal(rig.board.levels(25).at(-1), 0, 'a released relay powers the load')
})

t.test('server-closet runs its fan, and cuts nothing, when its sensor dies', async t => {
  const { rig, keep, story } = await startStory(t, 'server-closet', { 'rack.temperature': 21 })
  await rig.advance('10m')
  await keep('rack.temperature', undefined, '20m')
  t.strictSame(story(), ['09:05 exhaust off', '09:11 critical channel:rack', '09:11 exhaust on'])
})

t.test('workshop-air runs on after the dust has settled, and airs a stale room', async t => {
  const { rig, keep, story } = await startStory(t, 'workshop-air', { 'dust.pm25': 8, 'air.co2': 600 })
  await rig.advance('20m')
  await keep('dust.pm25', 200, '10m')
  await keep('dust.pm25', 8, '30m')
  await keep('air.co2', 2500, '15m')
  await keep('air.co2', 5000, '5m')
  await keep('air.co2', 700, '5m')
  t.strictSame(story(), [
    '09:20 extractor on',
    '09:25 warning rule:heavy-dust',
    '09:30 resolved rule:heavy-dust',
    '09:40 extractor off',
    '10:05 extractor on',
    '10:10 warning rule:stale-air',
    '10:17 critical rule:unsafe-air',
    '10:20 resolved rule:stale-air',
    '10:20 resolved rule:unsafe-air',
    '10:20 extractor off',
  ])
})

t.test('energy-monitor ignores a kettle, and reports an overload, bad voltage and an outage', async t => {
  const { keep, story } = await startStory(t, 'energy-monitor')
  await keep('mains.current', 14, '5m')
  await keep('mains.current', 18, '30m')
  await keep('mains.current', 2, '5m')
  await keep('mains.voltage', 200, '10m')
  await keep('mains.voltage', 275, '10m')
  await keep('mains.voltage', 230, '5m')
  await keep('mains.voltage', undefined, '5m')
  t.strictSame(story(), [
    '09:06 critical rule:overload',
    '09:30 warning rule:heavy-load',
    '09:35 resolved rule:heavy-load',
    '09:35 resolved rule:overload',
    '09:45 warning rule:low-voltage',
    '09:50 resolved rule:low-voltage',
    '09:50 critical rule:overvoltage',
    '09:55 warning rule:high-voltage',
    '10:00 resolved rule:high-voltage',
    '10:00 resolved rule:overvoltage',
    '10:05 critical channel:mains',
  ])
})

t.test('room-comfort mentions stuffy air, lets a shower pass, and is urgent about frost', async t => {
  const { keep, story } = await startStory(t, 'room-comfort')
  await keep('air.co2', 1400, '20m')
  await keep('air.co2', 600, '10m')
  await keep('air.humidity', 85, '1h')
  await keep('air.humidity', 45, '30m')
  await keep('air.temperature', 5, '40m')
  await keep('air.temperature', 20, '5m')
  t.strictSame(story(), [
    '09:10 info rule:stuffy',
    '09:20 resolved rule:stuffy',
    '11:15 critical rule:heating-failed',
    '11:30 warning rule:cold',
    '11:40 resolved rule:cold',
    '11:40 resolved rule:heating-failed',
  ])
})

for (const name of [
  'greenhouse',
  'cold-chain',
  'server-closet',
  'workshop-air',
  'energy-monitor',
  'room-comfort',
]) {
  t.test(`${name} has a quiet day, and answers about the fridge only if it is the fridge`, async t => {
    const { rig, story } = await startStory(t, name)
    await rig.advance('25h')
    const trouble = story().filter(line => !/ (on|off)$/.test(line))
    t.strictSame(trouble, [])
    for (const question of ['how cold is the fridge?', 'какая температура в холодильнике?']) {
      const { status, result } = await rig.ask(question)
      t.equal(status, name === 'cold-chain' ? 'ok' : 'unhandled', question)
      t.equal(/[45]([.,]\d)? °C/.test(result.text), name === 'cold-chain')
    }
  })
}
