/** Every period, tense and qualifier of a question shows in its intent, or it has none. The sentences are model-written. */
import t from 'tap'
import { createUnderstander } from '../../../src/assistant/grammar/understand.ts'
import { GREENHOUSE, sensor } from '../../fixtures/phrasings/devices.ts'

const mains = {
  id: 'mains',
  names: ['mains'],
  channels: (['voltage', 'power', 'energy'] as const).map(quantity => ({
    id: quantity,
    names: [],
    quantity,
    binary: false,
  })),
}
const motion = sensor('motion', 'state', ['motion', 'движение'], true)
const understand = createUnderstander({ ...GREENHOUSE, sensors: [...GREENHOUSE.sensors, mains, motion] })

const [today, yesterday, lastNight] = ['today', 'yesterday', 'last-night'].map(name => ({ name }))
const change = (channel, period) => ({ kind: 'statistic', channels: [channel], statistic: 'change', period })
const read = (channel, more = {}) => ({ kind: 'read', channels: [channel], ...more })
const unmeasured = (quantity, channel) => ({ kind: 'unmeasured', quantity, channels: [channel] })

function check(name, cases) {
  t.test(name, async t => {
    for (const [intent, sentences] of cases)
      for (const sentence of sentences.split(/\s*[|\n]\s*/))
        t.strictSame(understand(sentence), intent, sentence)
  })
}

check("an input's moves", [
  [
    read('door', { period: today }),
    'did anyone open the door today? | was the door open? | did someone open the door',
  ],
  [
    change('door', today),
    `how many times was the door opened today? | how long has the door been open? | дверь сегодня открывали?
    кто-нибудь открывал дверь сегодня? | сколько времени была открыта дверь?`,
  ],
  [
    change('door', yesterday),
    `did anyone open the door yesterday? | how long was the door open yesterday? | открывалась ли дверь вчера
    была ли дверь открыта вчера? | я вчера закрыл дверь? | сколько раз открывали дверь вчера?`,
  ],
  [change('door', { lastMs: 30 * 86_400_000 }), 'when was the door last opened? | когда открывали дверь?'],
  [change('motion', lastNight), 'was there any motion last night? | было ли движение ночью?'],
])

check("a meter's use", [
  [
    read('energy', { period: today }),
    'how much energy today? | how much electricity today | how many kwh today?',
  ],
  [
    change('energy', yesterday),
    `how much electricity did we use yesterday? | how much power did I use yesterday?
    сколько электроэнергии потратили вчера? | сколько киловатт нагорело вчера?`,
  ],
])

check('a quantity that no sensor of the thing measures', [
  [
    unmeasured('temperature', 'soil'),
    `what is the soil temperature? | how warm is the soil? | what's the temperature of the soil? | is the soil cold?
    lowest soil temperature yesterday | какая температура почвы? | сколько градусов в почве? | почва тёплая?`,
  ],
  [unmeasured('pressure', 'probe'), 'water pressure? | какое давление воды?'],
  [
    unmeasured('level', 'probe'),
    'how full is the tank? | is the water low? | is the water rising? | вода высокая?',
  ],
  [
    { kind: 'read', channels: ['air.temperature', 'probe'] },
    'air and water temperature | температура воздуха и воды',
  ],
  [read('air.humidity'), 'воздух сухой?'],
])

check('why an output is not on', [
  [
    { kind: 'idle', output: 'heater' },
    `why is the heater off? | why isn't the heater on? | why is the heater not working? | why won't the heater start?
    почему не работает обогреватель? | почему обогреватель выключен? | почему обогреватель не включается?`,
  ],
  [{ kind: 'idle', output: 'pump' }, "why aren't you watering? | почему не поливаешь?"],
  [{ kind: 'why', output: 'pump', on: false }, 'why did the pump stop? | почему выключился насос?'],
])

check('a period, a trend or a verdict beside the present', [
  [
    { kind: 'state', outputs: ['pump'], period: today },
    'did anyone turn on the pump today? | has the pump been on? | ты сегодня выключил насос?',
  ],
  [{ kind: 'runtime', output: 'pump', period: today }, 'has the pump run?'],
  [read('air.pressure', { period: today }), "what was the pressure? | how's the pressure today"],
  [
    read('air.pressure', { period: { lastMs: 3_600_000 }, trend: true }),
    'is the pressure dropping? | давление падает?',
  ],
  [
    { kind: 'read', channels: ['air.temperature', 'probe'], period: { lastMs: 3_600_000 }, trend: true },
    'is it getting cold? | is it getting too hot in here? | how hot is it getting? | похолодало? | стало холодно?',
  ],
  [
    read('soil', { judged: true }),
    'is the soil moisture ok? | do the plants need water? | влажность почвы в норме?',
  ],
])

check('what could be answered only in part is not understood', [
  [
    undefined,
    `any alerts today? | what was wrong? | what was the status | temperature this evening? | temperature yesterday today
    why was the heater off last night? | why was the heater not running | why didn't the pump run today? | when is the pump on?
    is the door locked? | дверь заперта? | заперта ли дверь?
    who opened the door? | is the door open often? | soil and water temperature | how warm is the soil and the water
    how much energy did the heater use today? | how much water did we use today? | how much did the electricity cost today?
    почему ночью обогреватель был выключен? | почему вчера не работал насос? | когда работает насос? | кто открыл дверь?
    температура воздуха и почвы | вода кончилась? | сколько работал насос вчера сегодня | сколько энергии потратил обогреватель?`,
  ],
])
