import t from 'tap'
import { createUnderstander } from '../../../src/assistant/grammar/understand.ts'
import { output } from '../../fixtures/phrasings/devices.ts'
import { startRig } from '../../support/rig.ts'

const withOutputs = (...outputs) => createUnderstander({ sensors: [], outputs, places: ['Greenhouse'] })
const PLAIN = [
  output('pump', 'pump'),
  output('lamp', 'light'),
  output('heater', 'heater'),
  output('fan', 'fan'),
]

t.test('the valve that is named after a crop waters it, and the pump stays off', async t => {
  const rig = await startRig(
    t,
    `devices:
  pump: { driver: relay, gpio: 17 }
  tomatoes: { driver: relay, gpio: 22, kind: valve }`,
  )
  t.equal(await rig.say('water the tomatoes for 5 minutes'), 'The tomatoes are now open for 5 min.')
  await rig.say('stop watering the tomatoes')
  t.strictSame([rig.history('tomatoes'), rig.history('pump')], [['off', 'on', 'off'], ['off']])
})

/** A name, the kinds that it is tried with, the sentences that start its output and those that stop it. */
const NAMES: [string, string[], string[], string[]][] = [
  [
    'tomatoes',
    ['valve', 'pump', 'switch'],
    [
      'water the tomatoes',
      'water tomatoes',
      'give the tomatoes a drink',
      'start watering the tomato plants',
      'the tomatoes look dry, water them',
      'turn on the water for the tomatoes',
      'turn on the tomato watering',
      'полей помидоры',
      'включи полив помидоров',
      'дай воды помидорам',
    ],
    [
      'stop watering the tomatoes',
      'turn off the water for the tomatoes',
      'tomatoes off',
      'хватит поливать помидоры',
      'выключи полив для помидоров',
      'выключи воду помидорам',
    ],
  ],
  [
    'tomato valve',
    ['valve'],
    ['water the tomatoes', 'полей томаты'],
    ['stop watering the tomatoes', 'перекрой воду помидорам'],
  ],
  [
    'полив огурцов',
    ['valve', 'switch'],
    ['полей огурцы', 'water the cucumbers'],
    ['перестань поливать огурцы'],
  ],
  ['plants', ['valve', 'switch'], ['water the plants', 'полей растения'], ['stop watering the plants']],
  ['roses', ['valve'], ['water the roses'], ['stop watering the roses']],
  ['zone 2', ['valve'], ['water zone 2'], ['stop watering zone 2']],
  ['greenhouse', ['valve'], ['water the greenhouse', 'полей теплицу'], ['stop watering the greenhouse']],
  [
    'water',
    ['valve', 'switch'],
    ['turn on the water', 'water on', 'пусти воду'],
    ['stop the water', 'water off', 'выключи воду'],
  ],
  [
    'полив',
    ['valve', 'switch'],
    ['включи полив', 'начни полив', 'полей', 'water the plants'],
    ['останови полив', 'хватит поливать', 'stop watering'],
  ],
  ['light', ['light', 'switch'], ['light on', 'turn on the light'], ['kill the lights']],
  ['heat', ['heater', 'switch'], ['put the heat on'], ['heat off']],
  ['свет', ['light', 'switch'], ['включи свет'], ['выключи свет']],
  ['проветривание', ['fan', 'switch'], ['включи проветривание', 'проветри'], ['выключи проветривание']],
]

for (const [name, kinds, starts, stops] of NAMES) {
  t.test(`an output called "${name}" beats the built-in word`, async t => {
    for (const kind of kinds) {
      const understand = withOutputs(...PLAIN, output('own', kind, [name]))
      for (const sentence of [...starts, ...stops]) {
        const expected = { kind: 'switch', outputs: ['own'], on: starts.includes(sentence) }
        t.strictSame(understand(sentence), expected, `${kind}: ${sentence}`)
      }
    }
  })
}

t.test('among named valves, watering in general asks which, and stopping it stops them all', async t => {
  const beds = [
    output('tomatoes', 'valve'),
    output('peppers', 'valve'),
    output('gas', 'valve', ['gas valve']),
  ]
  const understand = withOutputs(...PLAIN, ...beds)
  const all = ['pump', 'tomatoes', 'peppers']
  for (const sentence of ['water the plants', 'water the cucumbers', 'полей'])
    t.strictSame(understand(sentence), { kind: 'ambiguous', candidates: all }, sentence)
  t.strictSame(understand('stop watering'), { kind: 'switch', outputs: all, on: false })
  t.equal(withOutputs(beds[0])('water the cucumbers'), undefined)
})

t.test('a lamp that is named after a crop does not water it', async t => {
  const understand = withOutputs(...PLAIN, output('tomatoes', 'light'))
  t.strictSame(understand('water the tomatoes').outputs, ['pump'])
  t.strictSame(understand('turn on the tomatoes').outputs, ['tomatoes'])
})
