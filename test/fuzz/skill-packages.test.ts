import fc from 'fast-check'
import t from 'tap'
import { OWNER } from '../../src/access/caller.ts'
import { HerculesError } from '../../src/base/errors.ts'
import { startRig } from '../support/rig.ts'
import {
  bundleOf,
  filesOf,
  FROST,
  FROST_TESTS,
  greenhouse,
  importInto,
  onDisk,
  packagesOf,
  TOP_UP,
  TOP_UP_TESTS,
} from '../modules/skill-packages/support.ts'
import { seeded, TIMES } from './support.ts'

const rig = await startRig(t, greenhouse(), { values: { soil: 20 } })
const packages = packagesOf(rig)

const pieces = [
  '{',
  '}',
  '[',
  ']',
  '(',
  ')',
  '|',
  '"',
  ',',
  ':',
  '\\',
  '\n',
  ' ',
  '{time}',
  '{pump}',
  '{soil.value}',
  '{constructor}',
  '__proto__',
  'ё',
  '-1',
  '1e999',
  '$&',
  '?',
  '\ud800',
]
const scrap = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map(parts => parts.join(''))

function pathsIn(value, path = []) {
  const inner = typeof value === 'object' ? Object.entries(value) : []
  return [path, ...inner.flatMap(([key, item]) => pathsIn(item, [...path, key]))]
}

/** One value anywhere in a good package is replaced, removed or added to. */
const mutated = fc.constantFrom([TOP_UP, TOP_UP_TESTS], [FROST, FROST_TESTS]).chain(good =>
  fc
    .tuple(
      fc.constantFrom(...pathsIn(good).slice(1)),
      fc.oneof(scrap, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined)),
      fc.boolean(),
    )
    .map(([path, value, append]) => {
      const copy = structuredClone(good)
      const [parent, key] = [path.slice(0, -1).reduce((at, step) => at[step], copy), path.at(-1)]
      parent[key] =
        append && typeof value === 'string' && typeof parent[key] === 'string' ? parent[key] + value : value
      return filesOf(copy[0] ?? null, copy[1] ?? null)
    }),
)

t.test('a slip anywhere in the text is placed on a line, or harmless', async t => {
  const text = filesOf()['skill.json']
  let refused = 0
  const property = fc.property(fc.nat(text.length), fc.nat(3), scrap, (at, removed, added) => {
    try {
      packages.inspect(
        bundleOf({ ...filesOf(), 'skill.json': text.slice(0, at) + added + text.slice(at + removed) }),
      )
    } catch (error) {
      refused++
      return (
        error instanceof HerculesError && /^(skill|tests)\.json(:\d+: | in the bundle)/.test(error.message)
      )
    }
    return true
  })
  fc.assert(property, seeded(200))
  t.ok(refused > 100 * TIMES)
})

t.test('a damaged package is taken whole or leaves no trace, and never reaches a pin', async t => {
  let taken = 0
  const property = fc.asyncProperty(mutated, async files => {
    const { status } = await importInto(rig, bundleOf(files))
    if (status === 200) taken += Number((await rig.api('DELETE', '/api/skills/top-up')).status === 200)
    return status < 500 && Object.keys(onDisk(rig)).length === 0
  })
  await fc.assert(property, seeded(100))
  t.ok(taken > 3 * TIMES)
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('a word of doubt anywhere in the sentence keeps the skill from running', async t => {
  await importInto(rig)
  const sentences = ['top up the beds for 30 seconds', 'долей грядки полминуты', 'give the pump a burst']
  const doubts = [
    'not',
    "don't",
    'never',
    'later',
    'tomorrow',
    'if',
    '?',
    'at 6',
    'in an hour',
    'не',
    'потом',
    'через час',
    'завтра',
    'ли',
    '⏰',
  ]
  const property = fc.property(
    fc.constantFrom(...sentences),
    fc.constantFrom(...doubts),
    fc.nat(7),
    (sentence, doubt, at) => {
      return (
        packages.installed.find(sentence.split(' ').toSpliced(at, 0, doubt).join(' '), OWNER) === undefined
      )
    },
  )
  fc.assert(property, seeded(500))
  t.ok(sentences.every(sentence => packages.installed.find(sentence, OWNER)))
})
