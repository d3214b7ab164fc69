import t from 'tap'
import { DAY } from '../../../src/base/duration.ts'
import { createUnderstander } from '../../../src/assistant/grammar/understand.ts'
import { GREENHOUSE, output } from '../../fixtures/phrasings/devices.ts'
import { garden } from '../../control/rules/garden.ts'
import { Rig } from '../../support/rig.ts'

const understand = createUnderstander(GREENHOUSE)
const ALL = GREENHOUSE.outputs.map(({ id }) => id)
const WATER = 'water: { during: 09:00-12:00, hold: pump }'

t.test('the sentences, which are orders like any other', async t => {
  const forced = { kind: 'switch', outputs: ['pump'], on: true, force: true }
  const resume = { kind: 'resume', outputs: ['pump'] }
  const pause = { kind: 'switch', outputs: ['pump'], on: false }
  const unlock = { kind: 'unlock', outputs: ['pump'] }
  const rows = [
    [
      forced,
      'turn on the pump anyway',
      'could you start the pump anyway?',
      'всё равно включи насос',
      'включи насос всё равно',
      'включи всё равно насос',
    ],
    [
      { ...forced, forMs: 20_000 },
      'run the pump for 20 seconds anyway',
      'всё равно включи насос на 20 секунд',
    ],
    [
      { ...forced, unsure: true },
      'can we turn on the pump anyway?',
      'turn on the pump. Anyway',
      'pump on anyway',
      'всё равно надо включить насос',
    ],
    [{ kind: 'switch', outputs: ['pump'], on: true }, 'anyway, turn on the pump'],
    [
      resume,
      'put the pump back to automatic',
      'pump back to auto',
      'hand the pump back to the rules',
      'верни насос в автоматический режим',
      'насос обратно на автомат',
      'unpause the pump',
      'cancel the pause on the pump',
      'turn on automatic watering',
      'сними насос с паузы',
      'сними паузу с насоса',
      'включи автоматический полив',
    ],
    [
      { ...resume, unsure: true },
      'will you put the pump back on automatic?',
      'надо вернуть насос в автоматический режим',
    ],
    [
      { kind: 'resume', outputs: ALL, among: 'unnamed' },
      'back to automatic',
      'верни в автоматический режим',
      'end the pause',
      'cancel the pause',
      'сними паузу',
      'отмени паузу',
    ],
    [{ ...pause, forMs: DAY }, 'put the pump on hold for a day', 'приостанови полив на сутки'],
    [
      { ...pause, forMs: 2 * DAY },
      'pause the pump for 2 days',
      'pause watering for two days',
      'приостанови полив на двое суток',
      'выключи автополив на двое суток',
    ],
    [{ ...pause, forMs: 3 * DAY }, 'поставь насос на паузу на трое суток'],
    [
      { kind: 'resume', outputs: ALL, among: 'all' },
      'everything back to automatic',
      'resume everything',
      'возобнови всё',
      'верни всё в автоматический режим',
    ],
    [
      unlock,
      'unlock the pump',
      'clear the lock on the pump',
      'разблокируй насос',
      'сними блокировку с насоса',
    ],
    [{ ...unlock, unsure: true }, 'are you able to unlock the pump?', 'ты можешь разблокировать насос?'],
    [
      undefined,
      "don't unlock the pump",
      'unlock everything',
      'unlock the pump for 5 minutes',
      'back to automatic tomorrow',
      'мне всё равно, включи насос',
      'мне всё равно включи насос',
      'не разблокируй насос',
      'pause the pump until Monday',
      'pause the pump for the weekend',
      'resume watering on Monday',
      "don't cancel the pause",
      'end the pause in 2 days',
      'silence the alarm for 10 minutes',
      'приостанови полив до понедельника',
      'приостанови полив на выходные',
      'приостанови полив на двое',
      'сними паузу через двое суток',
      'не снимай паузу',
    ],
  ]
  for (const [intent, ...sentences] of rows)
    for (const sentence of sentences) t.strictSame(understand(sentence), intent, sentence)
  const gate = createUnderstander({ sensors: [], outputs: [output('gate', 'switch')] })
  t.equal(gate('unlock the gate'), undefined, 'that would be to open it')
})

t.test('"anyway" overrules a stop rule, and a question about it says so', async t => {
  const rig = await garden(t, { rules: 'protect: { when: empty, then: [{ turnOff: pump }] }' }, { empty: 1 })
  t.equal(
    await rig.say('can we run the pump anyway?'),
    'Turn on the pump, even against a stop rule? Say yes.',
  )
  await rig.say('turn on the pump')
  t.notOk(rig.isOn('pump'))
  await rig.say('всё равно включи насос на 20 секунд')
  t.ok(rig.isOn('pump'))
})

t.test('"back to automatic" ends one pause at once, and asks before it ends several', async t => {
  const rig = await garden(t, { rules: `${WATER}\nair: { during: 09:00-12:00, hold: fan }` })
  const running = async () => (await rig.advance('1m'), ['pump', 'fan'].filter(id => rig.isOn(id)))
  t.strictSame(await running(), ['pump', 'fan'])
  t.equal(await rig.say('back to automatic'), 'Everything is on automatic already.')
  await rig.say('turn off the pump and the fan')
  t.match(
    await rig.say('back to automatic'),
    /^Put the (pump, the fan|fan, the pump) back to automatic\? Say yes\.$/,
  )
  t.strictSame(await running(), [])
  t.match(await rig.say('верни вентилятор в автоматический режим'), /^Вернул .* в автоматический режим\./)
  t.strictSame(await running(), ['fan'])
  t.match(await rig.say('back to automatic'), /^The pump is back to automatic\./)
  t.strictSame(await running(), ['pump', 'fan'])
  await rig.say('turn everything off')
  await rig.say('put everything back to automatic')
  t.strictSame(await running(), ['pump', 'fan'])
})

t.test('"unlock the pump" clears its lock', async t => {
  const rig = await garden(t, { pump: 'expect: { that: flow > 1, within: 30s }', rules: WATER }, { flow: 0 })
  await rig.advance('2m')
  await rig.change('flow', 5)
  t.equal(await rig.say('can we unlock the pump?'), 'Unlock the pump? Say yes.')
  t.ok((await rig.view('pump')).lock)
  t.match(await rig.say('yes'), /^The pump is unlocked\. The pump is on/)
  await rig.advance('1m')
  t.ok(rig.isOn('pump'))
  t.match(await rig.say('разблокируй насос'), /^Менять нечего: насос не заблокирован\./)
})

t.test('"silence the alarm" stops a buzzer, whether or not an alert stands behind it', async t => {
  const alerting = 'cold: { when: temp < 10, hold: buzzer, then: [{ alert: Cold }] }'
  for (const [rules, sentence] of [
    [alerting, 'silence the alarm'],
    ['cold: { when: temp < 10, hold: buzzer }', 'turn off the alarm'],
    ['cold: { when: temp < 10, hold: buzzer }', 'заглуши тревогу'],
    [alerting, 'mute the buzzer'],
  ]) {
    const rig = await garden(t, { rules }, { temp: 5 })
    await rig.say(sentence)
    await rig.advance('1m')
    t.strictSame(rig.history('buzzer'), ['off', 'on', 'off'], sentence)
  }
})

const RESUMING = [
  'resume watering',
  'resume the pump',
  'enable the pump',
  'could you re-enable the pump?',
  'continue watering',
  'возобнови полив',
  'возобновить полив',
  'продолжи полив',
  'включи автополив',
]
const LATER = 'water: { during: 20:00-21:00, hold: pump }'

t.test('"resume" ends a pause and starts no run, and with no pause it asks', async t => {
  const rig = await garden(t, { rules: LATER })
  for (const sentence of RESUMING) {
    await rig.say('turn off the pump for 2 days')
    t.match(await rig.say(sentence), /^(The pump is back to automatic|Вернул насос в авто)/, sentence)
    t.equal((await rig.view('pump')).pause, undefined)
    t.match(
      await rig.say(sentence),
      /^(Its rules are not paused\.\nTurn on the pump|Правила и так не на паузе\.\nВключить насос)\?/,
    )
  }
  await rig.say('pause the pump for 2 days')
  t.equal(await rig.say('can we resume watering?'), 'Put the pump back to automatic? Say yes.')
  t.equal(await rig.say('resume watering for 5 minutes'), 'Turn on the pump for 5 min? Say yes.')
  t.strictSame(rig.moves('pump'), [])
  await rig.say('yes')
  t.ok(rig.isOn('pump'))
  await rig.say('enable the fan')
  t.ok(rig.isOn('fan'), 'no rule runs the fan, so it can mean only one thing')
})

t.test('"resume watering" is for all that "pause watering" paused', async t => {
  const rules = `${LATER}\nbed: { during: 20:00-21:00, hold: tomatoes }`
  const rig = await garden(t, { rules, tomatoes: 'driver: relay, gpio: 5, kind: valve' })
  const paused = async () => [await rig.view('pump'), await rig.view('tomatoes')].map(({ pause }) => !!pause)
  for (const sentences of [['resume watering', 'yes'], ['unpause watering']]) {
    await rig.say('pause watering for 2 days')
    t.strictSame(await paused(), [true, true])
    for (const sentence of sentences) await rig.say(sentence)
    t.strictSame(await paused(), [false, false])
  }
  t.strictSame([...rig.moves('pump'), ...rig.moves('tomatoes')], [])
})

async function warmFridge(t) {
  const rig = new Rig('extends: cold-chain', { values: { fridge: 12, door: 0 } })
  await rig.start()
  t.teardown(() => rig.stop())
  await rig.advance('17m')
  t.ok(rig.isOn('buzzer'))
  return rig
}

t.test('"turn off the alarm" snoozes a warm fridge\'s buzzer, and acknowledges nothing', async t => {
  const rig = await warmFridge(t)
  for (const [sentence, minutes] of [
    ['turn off the alarm', 30],
    ['silence the alarm', 30],
    ['snooze the alarm for 10 minutes', 10],
    ['выключи тревогу', 30],
    ['выключи сигнализацию', 30],
    ['заглуши тревогу', 30],
    ['заглуши тревогу на 10 минут', 10],
  ]) {
    t.match(await rig.say(sentence), new RegExp(`(silenced for|заглушена на) ${minutes} `), sentence)
    await rig.advance(`${minutes - 1}m`)
    t.notOk(rig.isOn('buzzer'))
    await rig.advance('2m')
    t.ok(rig.isOn('buzzer'))
  }
  t.strictSame(
    rig.alerts().filter(({ acknowledgedAt }) => acknowledgedAt),
    [],
  )
})

t.test('an acknowledgement says when it has silenced an alarm, even a snoozed one', async t => {
  const rig = await warmFridge(t)
  t.match(
    await rig.say('ack'),
    /\nThat also silenced the buzzer, which stays silent for as long as this cause lasts\./,
  )
  t.equal(await rig.say('ack'), 'There is nothing to acknowledge.')
  const snoozed = await warmFridge(t)
  await snoozed.say('mute the buzzer')
  t.match(
    await snoozed.say('подтверждаю тревогу'),
    /\(зуммер\): он будет молчать, пока сохраняется эта причина/,
  )
  await snoozed.advance('40m')
  t.notOk(snoozed.isOn('buzzer'))
  const quiet = await garden(t, { rules: 'cold: { when: temp < 10, then: [{ alert: Cold }] }' }, { temp: 5 })
  t.equal(await quiet.say('ack'), 'Acknowledged 1 alert.\n• Cold')
})

t.test('"back to automatic" says what still holds the output, as "why" does', async t => {
  const rules = 'warm: { when: temp < 10, hold: heater }'
  for (const [heater, cause] of [
    ['interlock: [fan]', /held back: it may not run together with the fan/],
    ['minOff: 20m', /held back: it has to stay off a while longer/],
    ['maxOnPerDay: 2m', /held back: it has used up its time/],
  ]) {
    const rig = await garden(t, { heater, rules }, { temp: 5 })
    await rig.advance('3m')
    await rig.say('turn off the heater')
    await rig.say('turn on the fan')
    const [, ...reasons] = (await rig.say('heater back to automatic')).split('\n')
    t.match(reasons, [cause, /^Rule warm /])
    t.strictSame((await rig.say('why is the heater off?')).split('\n').slice(-2), reasons)
    t.match(
      await rig.say('верни обогреватель в автоматический режим'),
      /\nЗапуск невозможен: .*\nПравило warm /,
    )
  }
  const free = await garden(t, { heater: 'minOff: 0s', rules }, { temp: 5 })
  await free.say('turn off the heater')
  t.match(
    await free.say('heater back to automatic'),
    /^The heater is back to automatic\. The heater is on[^\n]*$/,
  )
})
