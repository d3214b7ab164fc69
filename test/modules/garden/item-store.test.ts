import fc from 'fast-check'
import t from 'tap'
import { listed } from '../../../src/modules/garden/quoting.ts'
import { audiencesOf, sharedWith } from '../../../src/modules/garden/audiences.ts'
import { itemsSchema } from '../../../src/modules/garden/schema.ts'
import { ItemStore } from '../../../src/modules/garden/item-store.ts'
import { readLesson } from '../../../src/modules/garden/protocol/lesson.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { Store } from '../../../src/base/store/store.ts'
import { lesson } from './support.ts'

const SOUTH = audiencesOf({ agent: 'south', member: true })

/** Each lesson is `[id, text, fields]`. */
async function searchIn(lessons, query, more = {}) {
  const clock = new SimulatedClock()
  const store = await Store.open({ schemas: [itemsSchema], clock, notices: { resolve() {} }, log: console })
  const itemStore = new ItemStore({ store, clock })
  const items = lessons.map(each => ({ ...readLesson(lesson(...each)).lesson, source_agent: 'north' }))
  await store.commit(() => items.forEach(item => itemStore.put(item, sharedWith(item))))
  const hits = itemStore.search({ query, limit: 20, ...more }, SOUTH)
  await store.close()
  return hits
}

const idsOf = hits => hits.map(({ item }) => item.id)

t.test('more words, rarer words and words in the title rank higher than being new', async t => {
  const crowd = Array.from({ length: 300 }, (_, n) => [
    `n${n}`,
    `# Note\nThe ${n % 2 ? 'pump' : 'valve'} works.`,
  ])
  const old = [
    ['both', '# Note\nThe pump and the valve.'],
    ['rare', '# Note\nAirlock.'],
    ['titled', '# Pump\nIt hums.'],
  ]
  const first = async query => idsOf(await searchIn([...old, ...crowd], query))[0]
  t.equal(await first('pumps and valves, frobnicated'), 'both')
  t.equal(await first('pump airlock'), 'rare')
  t.equal(await first('pump'), 'titled')
  t.equal(await first('what is the'), undefined)
})

t.test("a person's search finds a word by its beginning, and with or without a hyphen", async t => {
  const lessons = [
    ['red', '# Tomatoes\nPinch the side shoots.'],
    ['net', '# Signal\nThe Wi-Fi drops in rain.'],
    ['post', '# Alerts\nSend an email.'],
    ['pets', '# Animals\nA pet sat on the old car.'],
    ['hidden', '# Tomatillos\nSecret.', { visibility: 'private' }],
  ]
  const found = { tomat: ['red'], wifi: ['net'], 'e-mail': ['post'], carpet: [], hea: [], top: [] }
  for (const [query, ids] of Object.entries(found))
    t.strictSame(idsOf(await searchIn(lessons, query, { loosely: true })), ids, query)
  t.strictSame(await searchIn(lessons, 'tomat'), [], 'an answer cites only whole words')
})

t.test('Russian forms and ё match, and a long lesson is quoted where it answers', async t => {
  const text = `# Зима\n${'Общие слова. '.repeat(80)}\nКотёл гаснет на ветру.`
  const [hit] = await searchIn([['boiler', text]], 'про котла')
  t.equal(listed(hit, 'котел').excerpt, '… Котёл гаснет на ветру.')
})

t.test('hidden lessons change neither the results nor their order or scores', async t => {
  const words = fc
    .array(fc.constantFrom('pump', 'fan', 'frost', 'насос', 'for:members', 'for:agent:south'), {
      minLength: 1,
      maxLength: 4,
    })
    .map(some => some.join(' '))
  const friend = fc.constantFrom('south', 'east', 'south-2')
  const unchanged = fc.asyncProperty(
    fc.array(fc.tuple(words, friend), { maxLength: 250, size: 'max' }),
    words,
    async (written, query) => {
      const all = written.map(([text, name], n) => [
        `l${n}`,
        text,
        { visibility: 'friends', friends: [name] },
      ])
      const visible = all.filter(([, , { friends }]) => friends[0] === 'south')
      return JSON.stringify(await searchIn(all, query)) === JSON.stringify(await searchIn(visible, query))
    },
  )
  await t.resolves(fc.assert(unchanged, { seed: 3, numRuns: 15 }))
})
