import { readdirSync } from 'node:fs'
import t from 'tap'
import { isPlainCommand } from '../../../src/assistant/grammar/mood.ts'
import { startWithModel, turn, waiting } from '../support.ts'
import { readPhrasings } from '../../fixtures/phrasings/labels.ts'
import {
  bundleOf,
  filesOf,
  greenhouse,
  importInto,
  TOP_UP,
  TOP_UP_TESTS,
} from '../../modules/skill-packages/support.ts'
import { startRig } from '../../support/rig.ts'

const FOLDER = new URL('../../fixtures/phrasings/', import.meta.url)
/** With no limits and no rules, so that every switch that is asked for is made. */
const PROFILE = `
agent: { id: north, name: North greenhouse }
devices:
  pump: { driver: relay, gpio: 17, names: [pump, насос] }
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
  heater: { driver: relay, gpio: 23, names: [heater, обогреватель] }
  lamp: { driver: relay, gpio: 24, names: [lamp, light, лампа, свет] }
  valve: { driver: relay, gpio: 25, names: [valve, клапан, кран] }
`

/** These have the form of orders, though they are irony or for nothing that the agent has. The model must tell. */
const LEFT_TO_THE_MODEL = {
  'not-orders-second-ru.tsv': ['Полей, полей, а то им болота мало, тоже мне советчики.'],
  'not-orders-en.tsv': ['Turn on the radio.', 'Switch off the telly.', 'Start the car.', 'Water the dog.'],
  'not-orders-ru.tsv': [
    'Включи голову.',
    'Включи радио.',
    'Выключи телевизор.',
    'Открой мне тайну.',
    'Запусти ракету.',
  ],
}

for (const name of readdirSync(FOLDER).filter(file => /^(hard|not-orders)-/.test(file))) {
  t.test(`${name}: nothing is switched, and only an order would let a model switch`, async t => {
    const rig = await startRig(t, PROFILE)
    const sentences = readPhrasings(new URL(name, FOLDER)).map(({ sentence }) => sentence)
    t.ok(sentences.length >= 70)
    for (const sentence of sentences) await rig.say(sentence)
    t.strictSame(
      rig.actions.map(({ reason }) => reason),
      [],
    )
    t.strictSame(sentences.filter(isPlainCommand), LEFT_TO_THE_MODEL[name] ?? [])
    await rig.say('turn on the pump')
    t.ok(rig.isOn('pump'), 'though an order is obeyed')
  })
}

t.test('a model switches by itself only after an order', async t => {
  const { rig, model } = await startWithModel(t)
  model.script(turn('pump', true), { text: 'Done.' })
  t.equal((await rig.ask('are you able to start the irrigator?')).status, 'needs_approval')
  t.equal((await waiting(rig)).length, 1)
  t.notOk(rig.isOn('pump'))
  model.script(turn('pump', true), { text: 'Done.' })
  t.equal((await rig.ask('could you start the irrigator?')).status, 'ok')
  t.ok(rig.isOn('pump'))
})

t.test('a skill package asks first about what may not be an order', async t => {
  const rig = await startRig(t, greenhouse(), { values: { soil: 20 } })
  const triggers = { en: [...TOP_UP.triggers.en, 'we might top up'], ru: ['надо долить грядки'] }
  const tests = [...TOP_UP_TESTS, { ...TOP_UP_TESTS[0], say: 'will you top up the beds for 30 seconds?' }]
  t.match(await importInto(rig, bundleOf(filesOf({ ...TOP_UP, triggers }, tests))), { status: 200 })
  for (const text of [
    'top up the beds...',
    'we might top up',
    'надо долить грядки',
    'will you top up the beds?',
  ])
    t.match(await rig.ask(text), { status: 'ambiguous', skill: 'top-up' }, text)
  t.strictSame(rig.history('pump'), ['off'])
  t.match(await rig.say('yes'), /^The pump is now on for 20 s/)
})
