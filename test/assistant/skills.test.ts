import { readdirSync } from 'node:fs'
import t from 'tap'
import { accusative } from '../../src/base/profile/labels.ts'
import { startRig } from '../support/rig.ts'
import { startGreenhouse } from './support.ts'

const HOUSE = `devices:
  lamp: { driver: pwm, gpio: 18, names: [grow lamp, большая лампа] }
  valve: { driver: relay, gpio: 5 }
  vent: { driver: relay, gpio: 6, names: [vent fan, вытяжка], kind: fan }
  fridge: { driver: relay, gpio: 13, safe: on, maxOff: 10m, names: [fridge, холодильник] }
  relay-1: { driver: relay, gpio: 12 }
  probe: { driver: ds18b20, id: 28-0316a2797cff }
  bedroom: { driver: sht3x, names: [bedroom, спальня] }
  pi: { driver: system }
  daylight: { driver: bh1750 }
  router: { driver: ping, host: 127.0.0.1 }
`

async function dialogue(t, rig, turns) {
  for (const [said, answer] of turns) t.equal(await rig.say(said), answer, said)
}

t.test('switching says what the guard did, in the language of the order', async t => {
  const rig = await startGreenhouse(t)
  const reply = await rig.ask('water the plants for 20 seconds')
  t.has(reply, { status: 'ok', mode: 'skill', skill: 'set_output' })
  t.strictSame(reply.result.actions, [{ output: 'pump', on: true, outcome: 'done' }])
  t.equal(reply.result.text, 'The pump is now on for 20 s. (simulated)')
  await rig.advance('5s')
  t.equal(await rig.say('насос работает?'), 'Насос включён, осталось 15 с.')
  await rig.advance('15s')
  await dialogue(t, rig, [
    ['pump on', 'I did not turn on the pump: it has to stay off a while longer. Try again in 10 min.'],
    ['включи насос', 'Насос не включён: ещё не прошла пауза после выключения. Повторите через 10 мин.'],
    ['run the fan for 3 hours', 'The fan is now on for 2 h, which is its limit.'],
    ['включи обогреватель', 'Обогреватель не включён: сейчас работает вентилятор, а одновременно нельзя.'],
    ['выключи вентилятор', 'Вентилятор выключен. Правила снова вступят в силу через 30 мин.'],
  ])
  t.has(await rig.ask('pump on'), { status: 'refused', result: { actions: [{ code: 'MIN_OFF' }] } })
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'])
  t.strictSame(rig.history('heater'), ['off'])
})

t.test('a negation switches nothing, and "выключи" switches off', async t => {
  const rig = await startGreenhouse(t)
  for (const said of ["don't turn on the pump", 'don’t turn on the pump', 'не включай насос'])
    t.has(await rig.ask(said), { status: 'unhandled', result: { confidence: 0 } }, said)
  t.strictSame(rig.history('pump'), ['off'])
  await rig.say('включи насос')
  await rig.say('выключи насос')
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'])
})

t.test('a name that fits two outputs switches neither', async t => {
  const rig = await startRig(
    t,
    'devices: { left-pump: { driver: relay, gpio: 5 }, right-pump: { driver: relay, gpio: 6 } }',
  )
  t.has(await rig.ask('turn on the pump'), {
    status: 'ambiguous',
    result: { data: { candidates: ['left-pump', 'right-pump'] } },
  })
  t.strictSame(rig.actions, [])
})

t.test('Russian agrees with the names', async t => {
  await dialogue(t, await startRig(t, HOUSE, { values: { 'bedroom.temperature': 19.5 } }), [
    ['поставь лампу на 30%', 'Большая лампа включена (30%).'],
    ['открой клапан', 'Клапан открыт на 30 мин.'],
    ['включи вытяжку', 'Вытяжка включена.'],
    ['is the vent fan on?', 'The vent fan is on.'],
    ['температура в спальне', 'Температура спальни: 19,5 °C.'],
    ['сколько сегодня работал холодильник?', 'Сегодня холодильник не выключался.'],
  ])
  t.strictSame(['большая лампа', 'лампа у окна', 'вытяжной вентилятор', 'relay-a'].map(accusative), [
    'большую лампу',
    'лампу у окна',
    'вытяжной вентилятор',
    'relay-a',
  ])
})

t.test('a dead sensor gives its last value only as stale, with its age', async t => {
  const rig = await startGreenhouse(t)
  t.equal(await rig.say('какая температура?'), 'Температура воздуха: 21,5 °C.')
  rig.unplug('air.temperature')
  await rig.advance('10m')
  t.match(
    await rig.say('how warm is it?'),
    /^Air temperature: no current reading\. The last one is stale: 21\.5 °C, 10 min ago\. .*unplugged/,
  )
  t.match(
    await rig.say('какая температура?'),
    /свежих данных нет.*\(21,5 °C\) получено 10 мин назад и устарело/,
  )
  t.match(await rig.say('status'), /^Air temperature: no current reading[^]*1 alert:/)
  await rig.restart()
  t.match(await rig.say('temperature'), /^Air temperature: no reading\. .*unplugged/)
})

t.test('status lists everything', async t => {
  t.strictSame((await (await startGreenhouse(t)).say('статус')).split('\n'), [
    'Температура воздуха: 21,5 °C.',
    'Влажность воздуха: 50%.',
    'Давление воздуха: 1010 гПа.',
    'Влажность почвы: 45%.',
    'Дверь: закрыта.',
    'Насос выключен.',
    'Вентилятор выключен.',
    'Обогреватель выключен.',
    'Оповещений нет.',
  ])
  t.equal(await (await startRig(t, 'empty')).say('status'), 'This agent has no devices.\nNo alerts.')
})

t.test('history in words, by the local calendar', async t => {
  const values = { soil: 45, 'air.temperature': 20, door: 0 }
  const profile = 'extends: greenhouse\nagent: { timezone: Europe/Moscow }'
  // 18:00 in Moscow.
  const rig = await startRig(t, profile, { values, start: '2027-01-04T15:00:00Z' })
  await rig.say('water the plants for 30 seconds')
  await rig.advance('7h')
  rig.set('air.temperature', 11.5)
  rig.set('soil', 20)
  rig.set('door', 1)
  await rig.advance('10m')
  rig.set('soil', 45)
  await rig.advance('50m')
  rig.set('air.temperature', 20)
  rig.set('door', 0)
  await rig.advance('8h')
  await dialogue(t, rig, [
    [
      'why did the pump run?',
      'The pump was last turned on at 01:05: rule water-when-dry, soil < 30 % (soil = 20 %).',
    ],
    ['почему выключился насос?', 'В последний раз насос выключился в 01:05: вышло заданное время.'],
    [
      'why did the pump run yesterday?',
      'The pump was last turned on at 18:00 yesterday: the owner asked: “water the plants for 30 seconds”.',
    ],
    ['сколько сегодня работал насос?', 'Сегодня насос включался 1 раз, на 20 с.'],
    ['how long did the pump run this week?', 'The pump was on for 50 s this week, in 2 runs.'],
    ['why did the heater run?', 'The log does not show the heater being turned on.'],
    ['lowest temperature last night', 'Air temperature last night: lowest 11.5 °C at 01:00.'],
    ['average temperature today', 'Air temperature today: mean 19.2 °C.'],
    [
      'максимальная температура вчера',
      'Температура воздуха вчера: максимум 20 °C в 18:00. Данные есть только за 25% этого времени.',
    ],
    ['средняя температура на прошлой неделе', 'Температура воздуха: на прошлой неделе измерений не было.'],
    ['door last night', 'Door last night: open 8% of the time.'],
  ])
  await rig.advance('2d')
  t.match(await rig.say('когда включали насос?'), /^В последний раз насос включился 5 января в 01:05/)
})

const builtIn = readdirSync(new URL('../../device-profiles', import.meta.url)).map(name =>
  name.replace('.yaml', ''),
)

for (const [name, profile] of [...builtIn.map(name => [name, name]), ['a house', HOUSE]]) {
  t.test(`${name} understands every sentence that it suggests`, async t => {
    const rig = await startRig(t, profile)
    const skillFor = text => rig.runtime.agent.builtInSkill(text)
    const { capabilities } = await rig.get('/agent.manifest.json')
    const wrong = capabilities.flatMap(it =>
      it.triggers.filter(
        text => skillFor(text)?.name !== it.name || skillFor(text).intent.kind === 'ambiguous',
      ),
    )
    t.strictSame(wrong, [], 'manifest triggers')
    for (const help of ['help', 'что ты умеешь?']) {
      const examples = [...(await rig.say(help)).matchAll(/["«](.+?)["»]/g)].map(([, text]) => text)
      t.ok(examples.length >= 2)
      for (const text of examples) t.match((await rig.ask(text)).status, /^(ok|refused)$/, text)
    }
  })
}
