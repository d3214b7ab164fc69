import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import t from 'tap'
import { grammarsFor } from '../../../src/assistant/grammar/grammars.ts'
import { compile, merged } from '../../../src/assistant/grammar/pattern.ts'
import { isPlainCommand } from '../../../src/assistant/grammar/mood.ts'
import { createUnderstander } from '../../../src/assistant/grammar/understand.ts'
import { GREENHOUSE } from '../../fixtures/phrasings/devices.ts'
import { isAsLabelled, readPhrasings, switchesAtOnce } from '../../fixtures/phrasings/labels.ts'

const FOLDER = new URL('../../fixtures/phrasings/', import.meta.url)
const understand = createUnderstander(GREENHOUSE)
const switches = sentence => switchesAtOnce(understand(sentence))
const files = readdirSync(FOLDER)
  .filter(name => name.endsWith('.tsv'))
  .map(name => ({ name, phrasings: readPhrasings(new URL(name, FOLDER)) }))
const commands = files
  .flatMap(file => file.phrasings)
  .filter(({ expected }) => /^(on|off) /.test(expected))
  .map(({ sentence }) => sentence)

for (const { name, phrasings } of files) {
  t.test(`${name}: no wrong switch, and 95% understood`, async t => {
    const missed = phrasings.filter(({ expected, sentence }) => !isAsLabelled(understand(sentence), expected))
    const requests = phrasings.filter(({ expected }) => expected !== 'none')
    const wrongSwitches = missed.filter(({ sentence }) => switches(sentence))
    t.strictSame(wrongSwitches, [])
    t.ok(missed.length <= 0.05 * requests.length, `${missed.length} of ${requests.length} missed`, { missed })
    const orders = phrasings.filter(({ expected }) => /^(on|off) /.test(expected))
    const asked = orders.filter(({ sentence }) => understand(sentence)?.unsure)
    t.ok(asked.length <= 0.05 * orders.length, `${asked.length} of ${orders.length} orders asked about`)
  })
}

t.test('one word of doubt, anywhere, stops any command', async t => {
  const doubt = fc.constantFrom(
    ...'no never unless tomorrow said нет если завтра через сказал ❌ "'.split(' '),
  )
  const property = fc.property(fc.constantFrom(...commands), doubt, fc.nat(), (command, word, place) => {
    const words = command.split(' ')
    const spoiled = words.toSpliced(place % (words.length + 1), 0, word).join(' ')
    return !switches(spoiled) && !isPlainCommand(spoiled)
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 25, numRuns: 500 }))
})

t.test('any text gives a sound intent or none', async t => {
  const word = fc.constantFrom(...commands.flatMap(command => command.split(' ')))
  const salad = fc.array(word, { maxLength: 6 }).map(words => words.join(' '))
  const ids = GREENHOUSE.outputs.map(output => output.id)
  const property = fc.property(fc.oneof(salad, fc.string({ unit: 'binary' })), text => {
    const intent = understand(text)
    isPlainCommand(text)
    if (intent?.kind !== 'switch') return true
    return (
      intent.outputs.length > 0 && intent.outputs.every(id => ids.includes(id)) && (intent.forMs ?? 1) > 0
    )
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 25, numRuns: 500 }))
})

t.test('the longest texts are read, and longer ones are not', async t => {
  for (const piece of ['please ', 'the pump and ', "it's hot, ", 'жарко, ', '1,', ' ']) {
    t.notOk(switches(`${piece.repeat(2000).slice(0, 1990)} x`), piece)
  }
  const fact = 'a'.repeat(1991)
  t.strictSame(understand(`remember ${fact}`), { kind: 'remember', fact })
  t.equal(understand(`remember ${fact}a`), undefined)
})

t.test('every rule is defined once, and refers to what exists and never to itself', async t => {
  t.throws(() => merged([{ a: 'b' }, { a: 'c' }]), /<a> is defined twice/)
  t.strictSame(merged([{ a: '| b' }, { a: '| c' }]), { a: ' b | c' })
  t.equal(grammarsFor('both оба').length, 2)
  t.throws(() => compile({ a: 'b <c>' }, []), /no rule <c>/)
  t.throws(() => compile({ a: '(b' }, []), /Unbalanced/)
})
