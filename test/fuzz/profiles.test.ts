import fc from 'fast-check'
import t from 'tap'
import { stringify } from 'yaml'
import { ProfileError } from '../../src/base/profile/problems.ts'
import { load } from '../base/profile/support.ts'
import { altered, seeded } from './support.ts'

const PROFILE = {
  agent: { id: 'north', timezone: 'Europe/Moscow' },
  board: { console: 'off' },
  devices: {
    air: { driver: 'bme280', address: '0x76', channels: { temperature: { limits: { min: 2 } } } },
    soil: {
      driver: 'ads1115',
      unit: '%',
      calibrate: [
        [2.8, 0],
        [1.2, 100],
      ],
      simulate: { effects: { pump: 2 } },
    },
    pump: { driver: 'relay', gpio: 17, names: ['насос'], maxOn: '60s', interlock: ['fan'] },
    fan: { driver: 'relay', gpio: 22 },
  },
  rules: {
    dry: { when: 'soil < 30', for: '5m', Then: [{ turnOn: 'pump', for: '20s' }] },
    hot: { when: 'air.temperature > 30', hold: 'fan' },
  },
  llm: [{ provider: 'ollama', url: 'http://desk.invalid', apiKey: 'abc' }],
}

const TEXT = stringify(PROFILE).replace(/^llm:.*/ms, `llm: ${JSON.stringify(PROFILE.llm)}`)
const WORDS = [
  ...new Set(JSON.stringify(PROFILE).match(/[\w.]+/g)),
  '__proto__',
  'toString',
  '${X}',
  '',
  '<<',
  'drivers',
]
const SIGNS = [
  ...' \t\n:-,#&*!|>?%@"\'{}[]~\\“'.split(''),
  '&a ',
  '*a',
  '<<: ',
  '${',
  '---\n',
  '!!set ',
  '!!binary ',
  '? ',
  '\0',
]

async function loadsOrExplains(source) {
  const outcome = await load(source).catch(error => error)
  if (!(outcome instanceof Error)) return JSON.stringify(outcome.resolved).length > 0
  if (!(outcome instanceof ProfileError)) throw outcome
  return outcome.message.split('\n').every(line => /^.+:[1-9]\d*:[1-9]\d*: .+ \[[A-Z_]+\]$/.test(line))
}

const holdsFor = sources => fc.assert(fc.asyncProperty(sources, loadsOrExplains), seeded(80))

t.test('the samples that are damaged below are sound', async t => {
  t.strictSame((await load(TEXT)).profile.outputs, (await load(JSON.stringify(PROFILE))).profile.outputs)
})

t.test('damaged text gives a profile or its problems', async t => {
  const edit = fc.tuple(fc.nat(TEXT.length), fc.nat(6), fc.constantFrom(...SIGNS, ...WORDS))
  const apply = (text, [at, cut, insert]) => text.slice(0, at) + insert + text.slice(at + cut)
  await t.resolves(
    holdsFor(fc.array(edit, { minLength: 1, maxLength: 3 }).map(edits => edits.reduce(apply, TEXT))),
  )
})

t.test('any value in any place gives a profile or its problems', async t => {
  const word = fc.constantFrom(...WORDS)
  const { value } = fc.letrec(tie => ({
    value: fc.oneof(
      { maxDepth: 2 },
      word,
      fc.constant(null),
      fc.double(),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(word, tie('value'), { maxKeys: 3 }),
    ),
  }))
  const profiles = altered(PROFILE, value, 3).map(profile => JSON.stringify(profile))
  await t.resolves(holdsFor(profiles))
  const overParent = profiles.map(text => ({
    'a.yaml': `{ extends: b.yaml, ${text.slice(1)}`,
    'b.yaml': TEXT,
  }))
  await t.resolves(holdsFor(overParent))
})
