import { readFileSync } from 'node:fs'
import t from 'tap'
import '../../src/host/profile.ts'
import '../../src/modules/index.ts'
import { entriesIn, packText, unpackText, word } from '../../src/base/messages.ts'
import { texts } from '../../src/control/texts.ts'
import { languageIn } from '../../src/server/request.ts'
import { loadAllTexts } from './catalogue.ts'

const loadedAtStart = new Set(entriesIn('en').keys())
await loadAllTexts()

/** Words an entry with values that pass for text, numbers and lists alike, and notes which of them it reads. */
function wordWithAnything(entry) {
  const read = new Set()
  const anything = new Proxy(() => {}, {
    apply: () => anything,
    get(_, name) {
      if (name === Symbol.toPrimitive) return () => 2
      return name === Symbol.iterator ? () => [anything].values() : anything
    },
  })
  const params = new Proxy({}, { get: (_, name) => (read.add(name), anything) })
  return { text: String(typeof entry === 'string' ? entry : entry(params)), read }
}

t.test('a hub, or an agent with its modules off, has loaded every text', async t => {
  t.strictSame(
    [...entriesIn('en').keys()].filter(key => !loadedAtStart.has(key)),
    [],
    'import its file in host/catalogue.ts, or in its module.ts',
  )
})

t.test('every entry is worded in both languages, and the Russian is not a copy of the English', async t => {
  const untranslated = [...entriesIn('en')].filter(([key, entry]) => {
    const [en, ru] = [entry, entriesIn('ru').get(key)].map(it => wordWithAnything(it).text)
    return /[a-z]{2,} [a-z]{2,}/.test(en) && !/\p{sc=Cyrillic}/u.test(ru)
  })
  t.ok(entriesIn('en').size > 100)
  t.strictSame(
    untranslated.map(([key]) => key),
    [],
  )
})

t.test('messages that are stored keep their keys, and need no new values', async t => {
  const stored = JSON.parse(readFileSync(new URL('stored-keys.json', import.meta.url), 'utf8'))
  const broken = Object.keys(stored).filter(key => {
    const entry = entriesIn('en').get(key)
    return !entry || [...wordWithAnything(entry).read].some(name => !stored[key].split(' ').includes(name))
  })
  t.strictSame(broken, [])
})

t.test('what cannot be worded reads as it was stored', async t => {
  const stored = packText(texts.frozen({ output: 'pump' }))
  const read = packed => word(unpackText('As stored.', packed), 'ru')
  t.equal(read(stored), 'Агент завис, поэтому выход «pump» остановлен досрочно.')
  t.equal(word(unpackText('As stored.', stored), 'en'), 'As stored.')
  for (const packed of [
    null,
    undefined,
    stored.slice(0, -3),
    '[]',
    stored.replace('frozen', 'melted'),
    stored.replace('"output"', '"device"'),
    stored.replace('"pump"', '{}'),
    stored.replace('"pump"', '{"key":"later.release","params":{}}'),
    '{"key":"control.breaches","params":{"found":7}}',
    '{"key":"control.frozen","params":null}',
  ])
    t.equal(read(packed), 'As stored.', String(packed))
})

t.test('a reader gets the best language that it asks for, or English', async t => {
  const cases = {
    '': 'en',
    '*': 'en',
    'RU-ru': 'ru',
    'de-DE, ru;q=0.8, en;q=0.7': 'ru',
    'ru;q=0.5, en-GB': 'en',
    'ru;q=0': 'en',
  }
  for (const [header, language] of Object.entries(cases))
    t.equal(languageIn({ 'accept-language': header }), language, header)
})
