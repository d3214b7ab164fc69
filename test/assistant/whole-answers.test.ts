import t from 'tap'
import { startRig } from '../support/rig.ts'
import { startGreenhouse, startWithModel } from './support.ts'

const say = async (rig, text) => (await rig.say(text)).replace(/ \((simulated|симуляция)\)$/, '')

async function hold(rig, channel, ...steps) {
  for (const [value, time] of steps) {
    rig.set(channel, value)
    await rig.advance(time)
  }
}

t.test("an input's openings are counted, over whole hours and parts of them", async t => {
  const rig = await startGreenhouse(t)
  await hold(rig, 'door', [0, '65m'], [1, '1m'], [0, '64m'], [1, '30s'], [0, '570s'])
  t.equal(
    await say(rig, 'how many times was the door opened in the last 2 hours?'),
    'Door in the last 2 h: opened 2 times, last at 11:10; closed 2 times, last at 11:10; open for 1 min 30 s; closed for 1 h 59 min.',
  )
  t.equal(
    await say(rig, 'сколько раз открывали дверь за час?'),
    'Дверь за 1 ч: открывалась 1 раз, последний раз в 11:10; закрывалась 1 раз, последний раз в 11:10; открыта 30 с; закрыта 59 мин 30 с.',
  )
  t.match(
    await say(rig, 'did anyone open the door today?'),
    /^Door: closed\.\nDoor today: opened 2 times, last at 11:10;.* Readings cover only 20% of that time\.$/,
  )
  t.equal(
    await say(rig, 'was the door open in the last 5 minutes?'),
    'Door in the last 5 min: closed the whole time.',
  )
})

t.test("a meter's use is told apart from its total, a misreading and a reset", async t => {
  const rig = await startRig(t, 'extends: energy-monitor\nagent: { timezone: UTC }', {
    values: { 'mains.energy': 1200 },
  })
  await hold(rig, 'mains.energy', [1200, '30m'], [1201, '40m'], [0, '1m'], [1202.5, '9m'])
  t.equal(
    await say(rig, 'how much energy today?'),
    'Mains energy today: 2.5 kWh used. Readings cover only 12% of that time.',
  )
  t.equal(
    await say(rig, 'сколько электроэнергии потратили за 30 минут?'),
    'Энергия за 30 мин: израсходовано 1,5 кВт·ч.',
  )
  await hold(rig, 'mains.energy', [0, '1m'], [0.25, '1m'])
  t.equal(
    await say(rig, 'how much energy in the last hour?'),
    'Mains energy in the last 1 h: the meter was reset at 10:20, and 0.25 kWh was used since.',
  )
})

t.test('a quantity that is not measured is said to be so, and no model is asked', async t => {
  const { rig, model } = await startWithModel(t)
  t.match(await rig.ask('what is the soil temperature?'), {
    status: 'unhandled',
    result: { text: /^No sensor here measures the temperature of that\. There is only: soil moisture\./ },
  })
  t.equal(
    await say(rig, 'какая температура почвы?'),
    'Там температура не измеряется: такого датчика нет. Есть только: влажность почвы.',
  )
  t.equal(model.requests.length, 0)
})

t.test('an idle output is explained by its rules, limits, interlocks and pauses', async t => {
  const rig = await startGreenhouse(t, 'rules: { dawn: { at: "05:00", then: [{ turnOn: pump, for: 5s }] } }')
  const lines = async question => (await say(rig, question)).split('\n')
  t.strictSame(await lines('почему не работает обогреватель?'), [
    'Обогреватель выключен.',
    'Правило keep-from-frost сейчас не требует включения. Его условие: air.temperature < 5 °C (air.temperature = 21.5 °C).',
  ])
  await rig.say('turn on the fan')
  t.equal(
    (await lines("why isn't the heater on?"))[1],
    'It is held back: it may not run together with the fan.',
  )
  t.strictSame(await lines("why isn't the fan on?"), [
    'The fan is on, 2 h left.',
    'The fan was last turned on at 09:00: the owner asked: “turn on the fan”.',
  ])
  await rig.say('turn on the pump for 10 seconds')
  await hold(rig, 'soil', [10, '2m'])
  t.strictSame(await lines("why won't the pump start?"), [
    'The pump is off.',
    'The pump was last turned off at 09:00: its time was up.',
    'It is held back: it has to stay off a while longer. Try again in 8 min 10 s.',
    'Rule water-when-dry waits until this has lasted long enough: soil < 30 % (soil = 10 %).',
    'Rule dawn does not call for it now. Its condition: at 05:00. It is next due at 05:00 on 5 January.',
  ])
  await rig.say('turn off the heater for 2 hours')
  await hold(rig, 'air.temperature', [3, '2m'])
  t.match(
    await say(rig, 'why is the heater off?'),
    /paused for another 1 h 58 min, though rule keep-from-frost wants it/,
  )
})

t.test('a period, a trend or a verdict is answered beside the present', async t => {
  const rig = await startGreenhouse(t, 'devices: { soil: { limits: { min: 30 } } }')
  await rig.say('turn on the pump for 10 seconds')
  await hold(rig, 'air.temperature', [21.5, '40m'], [18, '25m'])
  t.match(
    await say(rig, 'did anyone turn on the pump today?'),
    /^The pump is off\.\nThe pump was on for 10 s today, in 1 run\.\nThe pump was last turned on at 09:00: the owner/,
  )
  t.equal(
    await say(rig, 'is the temperature falling?'),
    'Air temperature: 18 °C.\nAir temperature in the last 1 h: went from 21.5 °C to 18 °C.',
  )
  t.equal(
    await say(rig, 'is the temperature ok?'),
    'Air temperature: 18 °C. It has no limits to judge that by.',
  )
  t.equal(await say(rig, 'is the soil moisture ok?'), 'Soil moisture: 45%. That is within its limits.')
  await hold(rig, 'soil', [20, '1m'])
  t.equal(await say(rig, 'do the plants need water?'), 'Soil moisture: 20%. That is below its limit of 30%.')
})

t.test('a thing that has a sensor is told from the sensor, not from its relay', async t => {
  const start = sensor =>
    startRig(
      t,
      `devices:
  opener: { driver: relay, gpio: 17, maxOn: 1s, names: [garage door, ворота] }
  reed: { driver: gpio-input, gpio: 27, names: [${sensor}] }`,
      { values: { reed: 1 } },
    )
  const rig = await start('garage door sensor, датчик ворот')
  t.equal(await say(rig, 'is the garage door open?'), 'Garage door sensor: open.')
  t.equal(await say(rig, 'ворота открыты?'), 'Датчик ворот: открыт.')
  t.equal(
    await say(rig, 'is the garage door running?'),
    'Garage door sensor: open.\nThe garage door relay is off.',
  )
  t.match(await say(rig, 'status'), /^Garage door sensor: open\.\nThe garage door relay is off\./)
  t.match(
    await say(rig, 'how long was the garage door open today?'),
    /^Garage door sensor today: open the whole time\./,
  )
  t.match(await say(rig, 'turn on the garage door relay'), /^The garage door relay is now on/)
  for (const name of ['door', 'garage'])
    t.match(
      await say(await start(name), 'is the garage door open?'),
      /^\w+: open\.\nThe garage door relay is off\.$/,
      name,
    )
})

t.test("a door's relay takes 'open' and 'close', and is never told as the door", async t => {
  const rig = await startRig(
    t,
    `devices:
  opener: { driver: relay, gpio: 17, names: [garage door, ворота] }
  wicket: { driver: relay, gpio: 22, names: [gate, калитка] }`,
  )
  for (const [sentence, reply] of [
    ['open the garage door', /^The garage door relay is now on\./],
    ['close the garage door', /^The garage door relay is now off\./],
    ['открой ворота', /^Реле «ворота» включено\./],
    ['закрой ворота', /^Реле «ворота» выключено\./],
    ['open the gate', /^The gate relay is now on\./],
    ['закрой калитку', /^Реле «калитка» выключено\./],
    ['is the garage door open?', /^The garage door relay is off\.\nNo sensor tells whether it is open/],
    ['ворота закрыты?', /^Реле «ворота» выключено\.\nОткрыто там или закрыто, я не знаю/],
  ])
    t.match(await say(rig, sentence), reply, sentence)
  t.notMatch(await say(rig, 'status'), /open|closed/)
  for (const sentence of ['open the door', 'the gate is open', 'unlock the gate'])
    t.equal((await rig.ask(sentence)).status, 'unhandled', sentence)
})
