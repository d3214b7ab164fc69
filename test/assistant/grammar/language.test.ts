import t from 'tap'
import { OUTPUT_KINDS, QUANTITIES } from '../../../src/base/profile/profile.ts'
import { createUnderstander } from '../../../src/assistant/grammar/understand.ts'
import { GREENHOUSE, output, sensor } from '../../fixtures/phrasings/devices.ts'

const understand = createUnderstander(GREENHOUSE)
const withOutputs = (...outputs) => createUnderstander({ sensors: [], outputs })
const on = (...outputs) => ({ kind: 'switch', outputs, on: true })
const off = (...outputs) => ({ kind: 'switch', outputs, on: false })
const read = (...channels) => ({ kind: 'read', channels })
const ambiguous = (...candidates) => ({ kind: 'ambiguous', candidates })

/** Each row is an intent, or undefined, and the sentences that mean it. */
function check(t, understander, rows) {
  for (const [intent, ...sentences] of rows) {
    for (const sentence of sentences) t.strictSame(understander(sentence), intent, sentence)
  }
}

t.test('a refusal is never taken for an order', async t => {
  check(t, understand, [
    [undefined, "don't turn on the pump", 'don’t turn on the pump', 'не включай насос'],
    [off('pump'), 'выключи насос'],
  ])
})

t.test('one sentence switches several outputs, but everything only off', async t => {
  check(t, understand, [
    [on('fan', 'lamp'), 'turn on the fan and the lamp', 'включи вентилятор и свет'],
    [off('pump', 'fan', 'heater'), 'switch the pump, fan and heater off'],
    [off('pump', 'fan', 'heater', 'lamp', 'valve'), 'turn everything off', 'all off', 'выключи всё'],
    [undefined, 'turn everything on', 'включи всё', 'close everything', 'turn off everything but the fan'],
  ])
})

t.test('durations come in digits and words', async t => {
  const seconds = {
    'for 20s': 20,
    'for half a minute': 30,
    'for an hour and a half': 5400,
    'for three quarters of an hour': 2700,
    'for a hundred and twenty seconds': 120,
    'for 1h30m': 5400,
    'for .5 min': 30,
    'на полторы минуты': 90,
    'минут на пять': 300,
    'минут, пожалуйста, на двадцать пять': 1500,
    'на 0,5 часа': 1800,
    'на час двадцать минут': 4800,
    'на полчаса': 1800,
  }
  for (const [words, length] of Object.entries(seconds)) {
    const sentence = `${words.startsWith('for') ? 'run the pump' : 'включи насос'} ${words}`
    t.strictSame(understand(sentence), { ...on('pump'), forMs: length * 1000 }, sentence)
  }
  t.equal(understand('run the pump for 999999 weeks'), undefined)
})

t.test('only a dimmable output takes a level', async t => {
  check(t, understand, [
    [
      { ...on('lamp'), level: 0.4 },
      'set the lamp to 40%',
      'поставь свет на сорок процентов',
      'убавь свет до 40%',
    ],
    [{ ...on('lamp'), forMs: 300_000, level: 0.5 }, 'dim the light to half for five minutes'],
    [off('lamp'), 'set the lamp to 0%'],
    [undefined, 'set the fan to 40%', 'set the lamp to 140%', 'set the lamp to 40', 'убавь свет на 20%'],
  ])
})

t.test('every kind of output has words of its own', async t => {
  const sentences = {
    pump: ['water the plants', 'полей растения', 'включи насос'],
    valve: ['open the tap', 'открой кран'],
    fan: ['start the ventilation', 'проветри'],
    heater: ['put the heating on', 'включи отопление'],
    cooler: ['start the cooling', 'включи охлаждение'],
    light: ['lights on', 'зажги свет'],
    humidifier: ['run the mister', 'включи увлажнитель'],
    alarm: ['turn on the sounder', 'включи оповещатель'],
    switch: ['turn on the relay', 'включи реле'],
  }
  for (const kind of OUTPUT_KINDS) check(t, withOutputs(output(kind, kind)), [[on(kind), ...sentences[kind]]])
  t.strictSame(withOutputs(output('x1', 'pump'))('включи насос'), on('x1'))
})

t.test('every quantity has words of its own', async t => {
  const sentences = {
    temperature: ['how warm is it?', 'сколько градусов?'],
    humidity: ['how humid is it?', 'какая влажность?'],
    pressure: ['pressure?', 'какое давление?'],
    moisture: ['is the soil dry?', 'влажность почвы'],
    co2: ['how much CO₂ is there?', 'уровень углекислого газа'],
    illuminance: ['how bright is it?', 'какая освещённость?'],
    pm1: ['pm1?', 'покажи PM1.0'],
    pm25: ['what is the PM2.5?', 'сколько мелкой пыли?'],
    pm10: ['pm10 level', 'покажи pm10'],
    voltage: ['mains voltage', 'какое напряжение в сети?'],
    current: ["what's the current?", 'какая сила тока?'],
    power: ['how much power are we using?', 'какая мощность?'],
    energy: ['energy usage', 'расход электроэнергии'],
    frequency: ['frequency', 'частота сети'],
    'power-factor': ['power factor', 'коэффициент мощности'],
    level: ["what's the level?", 'какой уровень?'],
    weight: ['how heavy is it?', 'какой вес?'],
    latency: ['ping?', 'какая задержка?'],
    memory: ['memory usage', 'сколько памяти свободно?'],
    disk: ['how much disk space is left?', 'сколько места на диске?'],
    undervoltage: ['is there any undervoltage?', 'есть просадка напряжения?'],
    reachable: ['is the internet up?', 'есть ли связь?'],
    contact: ['is the contact closed?', 'что с герконом?'],
    state: ['is the input on?', 'что на входе?'],
    other: ['latest measurement', 'последнее измерение'],
  }
  const binary = ['undervoltage', 'reachable', 'contact', 'state']
  const everything = createUnderstander({
    outputs: [],
    sensors: QUANTITIES.map((quantity, i) => sensor(`s${i}`, quantity, [], binary.includes(quantity))),
  })
  const rows = QUANTITIES.map((quantity, i) => [read(`s${i}`), ...sentences[quantity]])
  check(t, everything, rows)
})

t.test('names inflect, and ids are names', async t => {
  const names = withOutputs(
    output('boiler', 'heater', ['котёл']),
    output('top_shelf', 'light', ['верхняя лампочка', 'shelf light']),
    output('relay2', 'switch', ['чайник', 'battery']),
  )
  check(t, names, [
    [{ kind: 'state', outputs: ['boiler'] }, 'что с котлом?', 'состояние котла'],
    [on('top_shelf'), 'включи верхнюю лампочку', 'turn on the shelf lights', 'включи top_shelf'],
    [off('relay2'), 'relay2 off', 'turn off the batteries', 'turn off the чайник'],
    [undefined, 'включи нижнюю лампочку', 'turn on relay 3', 'turn on the shelf'],
  ])
})

t.test("the owner's names beat built-in words, and a name that fits several is ambiguous", async t => {
  const lights = withOutputs(
    output('a', 'light', ['lamp']),
    output('b', 'light', ['grow light']),
    output('c', 'fan', ['north fan']),
    output('d', 'fan', ['south fan']),
  )
  check(t, lights, [
    [on('a'), 'turn on the lamp'],
    [on('c'), 'включи северный вентилятор'],
    [ambiguous('a', 'b'), 'turn on the light', 'включи свет'],
    [off('a', 'b'), 'turn off all the lamps'],
    [ambiguous('c', 'd'), 'turn off all the lights and the fan'],
    [{ kind: 'state', outputs: ['c', 'd'] }, 'is the fan on?'],
  ])
})

t.test('a word of a name does not stand for the thing', async t => {
  const tricky = withOutputs(
    output('a', 'light', ['fridge light', 'свет в холодильнике', 'morning light']),
    output('b', 'pump', ['heat pump']),
    output('c', 'switch', ['pump 2']),
    output('d', 'valve', ['gas valve']),
    output('sump', 'pump'),
  )
  check(t, tricky, [
    [undefined, 'turn off the fridge', 'выключи холодильник', 'turn on the light in the morning'],
    [undefined, 'water the plants', 'перекрой воду', 'turn on the pump in 2', 'включи насос на 2'],
    [on('c'), 'turn on pump 2'],
  ])
})

t.test('only valves, vents and windows open', async t => {
  const roof = withOutputs(output('vent', 'switch', ['roof vent']), output('fan', 'fan', ['window fan']))
  check(t, roof, [
    [on('vent'), 'open the vent', 'открой форточку'],
    [undefined, 'open the fan', 'close the window'],
  ])
})

t.test('a fridge, its compressor and a router are known in both languages', async t => {
  const pharmacy = createUnderstander({
    places: ['Pharmacy fridge'],
    sensors: [
      sensor('fridge', 'temperature'),
      sensor('room', 'temperature'),
      sensor('door', 'contact', [], true),
    ],
    outputs: [output('compressor', 'cooler'), output('router', 'switch')],
  })
  check(t, pharmacy, [
    [
      read('fridge'),
      'how cold is the fridge?',
      'how cold is it in the fridge?',
      'сколько градусов в холодильнике?',
      'fridge temperature',
    ],
    [read('door'), 'is the fridge door open?', 'дверь холодильника закрыта?'],
    [off('compressor'), 'выключи компрессор'],
    [{ ...off('router'), forMs: 10_000 }, 'выключи роутер на десять секунд'],
    [undefined, 'turn off the fridge', 'turn off the switch'],
  ])
})

t.test("the agent's own place is understood, and no other", async t => {
  check(t, understand, [
    [on('pump'), 'turn on the pump in the north greenhouse', 'включи в теплице насос', 'greenhouse pump on'],
    [
      undefined,
      'turn on the pump in the south greenhouse',
      'включи насос в сарае',
      'temperature in the shed',
    ],
  ])
  const numbered = createUnderstander({ ...GREENHOUSE, places: ['Greenhouse 2', '2'] })
  t.equal(numbered('turn on the pump in 2'), undefined)
})

t.test('of several greenhouses, only the one that is named understands', async t => {
  const at = (...places) => createUnderstander({ ...GREENHOUSE, places })
  const rows = [
    [
      on('pump'),
      'turn on the pump in the north greenhouse',
      'turn on the north pump',
      'turn the pump on in north',
    ],
    [
      on('pump'),
      'включи насос в северной теплице',
      'включи северный насос',
      'north: pump on',
      'water the north greenhouse',
    ],
    [off('pump', 'fan', 'heater', 'lamp', 'valve'), 'turn everything off in the north greenhouse'],
    [{ kind: 'status' }, 'north greenhouse status', 'north status', 'как дела в северной теплице?'],
    [read('air.humidity'), 'north humidity', 'влажность в северной теплице'],
    [{ kind: 'remember', fact: 'the key is lost' }, 'north, remember that the key is lost'],
  ]
  const sentences = rows.flatMap(row => row.slice(1))
  check(t, at('Greenhouse', 'северная теплица', 'north', 'north Greenhouse'), rows)
  check(t, at('Greenhouse', 'south', 'south Greenhouse'), [[undefined, ...sentences]])
  check(t, at('South greenhouse', 'hercules-1a2b3c', 'hercules-1a2b3c South greenhouse'), [
    [undefined, ...sentences, 'turn on the pump in hercules-9f2b3c'],
    [on('pump'), 'turn on the south pump', 'turn on the pump on hercules-1a2b3c'],
  ])
})

t.test('"everything" spares what is safe only when on', async t => {
  const fridge = { ...output('fridge', 'cooler'), safe: true }
  check(t, withOutputs(fridge, output('lamp', 'light'), output('fan', 'fan')), [
    [off('lamp', 'fan'), 'turn everything off', 'выключи всё', 'turn off all the relays', 'выключи все реле'],
    [off('fridge'), 'turn off the fridge'],
    [{ kind: 'state', outputs: ['fridge', 'lamp', 'fan'] }, 'is everything off?'],
  ])
  check(t, withOutputs(fridge), [[undefined, 'turn everything off', 'turn off all the relays']])
})

t.test('an agent with no devices understands no sentence about them', async t => {
  check(t, createUnderstander({ sensors: [], outputs: [], places: ['Hub'] }), [
    [undefined, 'turn everything off', 'выключи всё', 'pump on', 'water the plants', 'how warm is it?'],
    [
      undefined,
      'is everything off?',
      "what's on?",
      'show all readings',
      'что включено?',
      'покажи все датчики',
    ],
    [{ kind: 'status' }, 'status', 'hub status'],
  ])
})

t.test('a second clause adds no output to a command, and hides no second command', async t => {
  check(t, understand, [
    [on('fan'), 'get some air moving, turn on the fan', 'вруби вентилятор дышать нечем'],
    [
      undefined,
      'выключи вентилятор, свет мигает',
      'хватит поливать, выключи свет',
      'turn on the fan, warm it up',
    ],
    [undefined, 'включи свет в бане', 'включи обогреватель в мороз', 'turn off the pump, stop'],
  ])
})

t.test('an order may be said twice, but not taken back', async t => {
  check(t, understand, [
    [off('pump'), 'stop the pump, shut it off', 'выключи выключи насос', 'stop the stop the pump'],
    [on('fan'), 'turn on the fan, not the heater', 'включи вентилятор, а не свет', "don't wait, fan on"],
    [undefined, 'turn on the pump, stop it', 'включи насос, выключи', 'turn on the fan, turn on the lamp'],
    [undefined, 'turn everything off, not the fan', 'включи насос, не, вентилятор', "don't, wait, fan on"],
    [undefined, 'set the lamp to 40%, set the lamp to 30%', 'run the pump for five five minutes'],
    [undefined, 'я пришёл включить свет', 'я подъезжаю свет включить'],
    [undefined, 'lamp on the floor is broken', "don't change anything, turn on the pump"],
  ])
})

t.test('a plain lamp is a grow light only among plants', async t => {
  check(t, understand, [[on('lamp'), 'turn on the grow light', 'включи фитолампу']])
  check(t, withOutputs(output('lamp', 'light')), [[undefined, 'turn on the grow light', 'включи фитолампу']])
})

t.test("a thermometer named after a thing is not the room's", async t => {
  const ofRoom = ['какая температура в комнате?', "what's the room temperature?", 'air temperature?']
  const withProbe = id => createUnderstander({ outputs: [], sensors: [sensor(id, 'temperature')] })
  for (const id of ['fridge', 'морозилка', 'boiler', 'incubator']) {
    check(t, withProbe(id), [
      [undefined, ...ofRoom],
      [read(id), "what's the temperature?"],
    ])
  }
  for (const id of ['bme', 'boiler room']) check(t, withProbe(id), [[read(id), ...ofRoom]])
})

t.test('a slip of the finger is mended only where it has one cause', async t => {
  check(t, understand, [
    [on('fan'), 'trun on teh fan', 'вклчи вентилятор', 'вклбчи вентилятор', 'включи винтилятор'],
    [off('pump'), 'выклчи насос', 'turn of the pump'],
    [undefined, 'вуключи насос', 'ввключи насос', 'выключил насос', 'burn on the lamp', 'turn on the hater'],
  ])
  check(t, withOutputs(output('pump', 'pump'), output('pmup', 'switch')), [[on('pmup'), 'turn on the pmup']])
})

t.test('a loosely put question is answered, but never another one in its place', async t => {
  check(t, understand, [
    [read('soil'), 'soil, how wet is it actually?', 'а земля-то как, сухая ещё?'],
    [
      { kind: 'state', outputs: ['fan'] },
      'so is the fan actually still running or what',
      'вентилятор-то как, крутится?',
    ],
    [
      undefined,
      'what should the humidity be?',
      'what is a good temperature?',
      'is there water?',
      'how much water?',
    ],
    [
      undefined,
      'how does the pump work?',
      'what does the valve do?',
      'what is a pump?',
      'what is the pump for?',
    ],
    [
      undefined,
      'temperature in the house?',
      'how warm will it get?',
      'is the neighbour okay?',
      'the soil is dry',
    ],
    [
      undefined,
      'какая нужна влажность?',
      'какая нормальная температура?',
      'сколько воды?',
      'как работает насос?',
    ],
    [undefined, 'что такое влажность?', 'какая температура на улице?', 'где насос?', 'какой насос?'],
  ])
})

t.test('a reading takes every channel that fits', async t => {
  check(t, understand, [
    [read('air.temperature', 'probe'), 'temperature?'],
    [read('air.temperature'), 'air.temperature', 'температура воздуха'],
    [read('air.humidity'), 'влажность'],
    [read('probe'), 'temperature, not the air'],
    [read('soil', 'air.pressure'), 'show the soil moisture and pressure'],
    [undefined, 'water level', 'outside temperature', 'is the temperature open?'],
  ])
})

t.test('history is asked for in words', async t => {
  const statistic = (channel, kind, period) => ({
    kind: 'statistic',
    channels: [channel],
    statistic: kind,
    period,
  })
  check(t, understand, [
    [{ kind: 'why', output: 'pump', on: true }, 'why did the pump run?', 'when did the pump last run?'],
    [{ kind: 'why', output: 'pump', on: true }, 'кто включил насос?', 'когда последний раз поливали?'],
    [{ kind: 'why', output: 'fan', on: false }, 'почему выключился вентилятор?'],
    [{ kind: 'idle', output: 'fan' }, 'why is the fan off?'],
    [
      { kind: 'why', output: 'heater', on: true, period: { name: 'last-night' } },
      'why did the heater come on last night?',
      'почему ночью включался обогреватель?',
    ],
    [
      { kind: 'runtime', output: 'pump', period: { name: 'today' } },
      'сколько сегодня работал насос?',
      'how long has the pump been running?',
    ],
    [
      { kind: 'runtime', output: 'fan', period: { name: 'last-week' } },
      'how many times did the fan run last week?',
      'сколько раз включался вентилятор на прошлой неделе?',
    ],
    [
      statistic('air.temperature', 'min', { name: 'last-night' }),
      'lowest air temperature last night',
      'how cold did the air get overnight?',
      'до скольки ночью опускалась температура воздуха?',
    ],
    [statistic('air.humidity', 'max', { name: 'this-month' }), 'максимальная влажность в этом месяце'],
    [
      statistic('soil', 'mean', { lastMs: 86_400_000 }),
      'average soil moisture over the last 24 hours',
      'средняя влажность почвы за сутки',
    ],
    [
      statistic('air.pressure', 'range', { name: 'yesterday' }),
      'what was the pressure yesterday',
      "yesterday's min and max pressure",
      'какое вчера было давление?',
    ],
    [undefined, 'what will the temperature be tomorrow?', 'max pressure in the last 0 hours'],
  ])
})

t.test('status, help and alerts', async t => {
  check(t, understand, [
    [{ kind: 'status' }, "how's everything?", 'как дела?'],
    [{ kind: 'help' }, 'help', '/start', 'what can you do?', 'что ты умеешь?'],
    [{ kind: 'alerts' }, 'any alerts?', 'is anything wrong?', 'есть тревоги?'],
    [{ kind: 'acknowledge' }, 'ack', 'could you silence the alarm?', 'подтверждаю тревогу'],
    [{ kind: 'acknowledge', unsure: true }, 'acknowledge the alert?', 'are you able to silence the alarm?'],
    [undefined, "don't acknowledge the alert"],
  ])
})

t.test("notes keep the owner's spelling", async t => {
  check(t, understand, [
    [
      { kind: 'remember', fact: 'the Gate code is №47-11' },
      'Remember that the Gate code is №47-11.',
      'could you remember the Gate code is №47-11, please?',
    ],
    [
      { kind: 'remember', fact: 'Ёлка у забора' },
      'Запомни, пожалуйста: Ёлка у забора',
      'Ёлка у забора, запомни',
    ],
    [{ kind: 'remember', fact: '-5 °C kills the basil' }, 'remember: -5 °C kills the basil'],
    [{ kind: 'remember', fact: 'the glass is dirty, wipe it' }, 'remember the glass is dirty, wipe it'],
    [{ kind: 'recall', query: '' }, 'what do you remember?', 'покажи заметки'],
    [{ kind: 'recall', query: 'ключ' }, 'что ты помнишь про ключ?'],
    [
      { kind: 'forget', query: 'the key' },
      'forget what I said about the key',
      'erase the key from your memory',
    ],
  ])
})

t.test('a reminder, a shrug or a second order is not a note', async t => {
  check(t, understand, [
    [
      undefined,
      'remember to turn off the pump',
      'запомни выключить насос',
      'remember this',
      'remember the key?',
    ],
    [
      undefined,
      'forget it',
      'forget about it',
      'forget everything',
      'forget what I said',
      'забудь',
      'забудь об этом',
    ],
    [undefined, 'forget the key?', "don't forget the key", 'forget the key, I found it', 'erase the key'],
    [undefined, 'remember the code is 12 and turn on the fan', 'запомни код 12 и включи свет'],
  ])
})
