import t from 'tap'
import { startRig } from '../support/rig.ts'

async function startFridge(t) {
  const rig = await startRig(t, 'cold-chain')
  rig.set('door', 0)
  rig.hold = async (value, time) => {
    // A value that never moves would be taken for a stuck probe.
    for (let minute = 0; minute < time; minute += 10) {
      rig.set('fridge', value + (minute % 20) / 100)
      await rig.advance('10m')
    }
  }
  return rig
}

t.test('a reading outside its limits says so once, in every reply that gives it', async t => {
  const rig = await startFridge(t)
  rig.set('fridge', 11)
  await rig.advance('2m')
  for (const said of [
    'is everything ok?',
    'status',
    'is the fridge too warm?',
    'is the fridge ok?',
    'fridge?',
  ]) {
    const reply = await rig.say(said)
    t.match(reply, 'Fridge: 11 °C. That is above its limit of 8 °C.', said)
    t.equal(reply.match(/its limit/g).length, 1, said)
  }
  t.match(await rig.say('всё в порядке?'), 'Холодильник: 11 °C. Это выше предела 8 °C.')
  rig.set('fridge', 1.5)
  await rig.advance('2m')
  t.match(await rig.say('status'), 'Fridge: 1.5 °C. That is below its limit of 2 °C.')
  rig.set('fridge', 8)
  await rig.advance('2m')
  t.notMatch(await rig.say('status'), 'That is')
})

t.test('"what happened?" tells the alerts that ended in the last day', async t => {
  const rig = await startFridge(t)
  await rig.hold(11, 40)
  const [{ message }] = rig.alerts()
  await rig.hold(5, 20)
  t.strictSame(rig.alerts(), [])
  const reply = await rig.say('what happened?')
  t.match(reply, /Ended in the last 24 hours:\n• .* \(raised at 09:15, ended at 09:40\)/)
  t.match(reply, message.slice(0, 20))
  t.match(
    await rig.say('Что случилось?'),
    /За последние сутки закончились:\n• В холодильнике слишком тепло: 11,1 °C \(начало в 09:15, конец в 09:40\)/,
  )
  t.notMatch(await rig.say('any alerts?'), 'Ended')
  await rig.hold(5, 24 * 60)
  t.match(await rig.say('what happened?'), 'None ended in the last 24 hours.')
})

t.test('whether it was all right last night is answered from the log, with its coverage', async t => {
  const rig = await startFridge(t)
  await rig.hold(5, 24 * 60)
  t.match(
    await rig.say('was the fridge ok last night?'),
    /last night: lowest 5 °C .*highest 5.1 °C .* Every reading was within its present limits\. Readings cover 100%/,
  )
  await rig.hold(5, 12 * 60)
  await rig.hold(11, 30)
  await rig.restart({ down: '20m' })
  await rig.hold(5, 11 * 60)
  t.match(
    await rig.say('was the fridge ok last night?'),
    /highest 11.1 °C .* It went above its limit of 8 °C\. .*97%/,
  )
  t.match(
    await rig.say('холодильник ночью был в норме?'),
    /11,1 °C .* Были показания выше предела 8 °C\. .*97%/,
  )
})
