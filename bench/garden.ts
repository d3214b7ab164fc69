// A hub's search over 100,000 lessons: node --import=tsx bench/garden.ts
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { hubGardenSchema, itemsSchema } from '../src/modules/garden/schema.ts'
import { HubGarden } from '../src/modules/garden/hub/garden.ts'
import { Caller } from '../src/access/caller.ts'
import { askerOf } from '../src/modules/garden/protocol/asker.ts'
import { INTRODUCE, SHARED } from '../src/modules/garden/protocol/link.ts'
import { silentLog } from '../src/base/log.ts'
import { SimulatedClock } from '../src/base/simulated-clock.ts'
import { DATABASE_NAME } from '../src/base/store/database-file.ts'
import { Store } from '../src/base/store/store.ts'
import { Timeline, timelineSchema } from '../src/base/store/timeline.ts'
import { recordingNotices, scratchFolder } from '../test/support/storage.ts'

const LESSONS = 100_000
const AGENTS = 1000
const WORDS_A_LESSON = 60
const VOCABULARY = 30_000
const ROUNDS = 21
const TARGET_MS = 50

const COMMON = 'pump water soil fan frost door sensor heater valve fridge night summer'.split(' ')
const RUSSIAN = 'насос полив почва вентилятор мороз дверь датчик клапан'.split(' ')

let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647

/** By Zipf's law, as in real text: the first word is in nearly every lesson. */
function word(language) {
  const rank = Math.floor(VOCABULARY ** random()) - 1
  return language[rank] ?? `w${rank.toString(36)}`
}

/** `morning` and `evening` are each in half of the lessons and never in one, which is the worst case for an index. */
function lessonNumber(n) {
  const language = n % 5 === 0 ? RUSSIAN : COMMON
  const words = count => Array.from({ length: count }, () => word(language)).join(' ')
  const visibility = n % 101 === 0 ? 'public' : n % 3 === 0 ? 'friends' : 'hub'
  const flags = { safe_to_import: true, requires_approval: true, contains_private_context: false }
  const friends = visibility === 'friends' ? [`agent-${(n + 1) % AGENTS}`] : []
  const text = `${words(WORDS_A_LESSON)} ${n % 2 ? 'morning' : 'evening'}`
  return { kind: 'lesson', title: words(5), topic: words(1), text, visibility, friends, ...flags }
}

const [clock, folder, log] = [new SimulatedClock(), scratchFolder(), silentLog]
const schemas = [timelineSchema, itemsSchema, hubGardenSchema]
const store = await Store.open({ folder, schemas, clock, log, notices: recordingNotices() })
const handlers = new Map()
const register = (name, handler) => handlers.set(name, handler)
const links = { handle: register, isOnline: () => false }
const garden = new HubGarden({
  hubId: 'hub',
  store,
  clock,
  timeline: new Timeline({ store, clock, log }),
  links,
})
garden.listen({ receive: register }, {})

for (let n = 0; n < AGENTS; n++) {
  const introduction = {
    name: 'Greenhouse',
    description: '',
    capabilities: [],
    interests: COMMON,
    allowed_modes: ['search-only'],
  }
  handlers.get(INTRODUCE)(introduction, { id: `agent-${n}` })
}
const loading = performance.now()
for (let first = 0; first < LESSONS; first += 500) {
  await store.commit(() => {
    for (let n = first; n < first + 500; n++)
      handlers.get(SHARED)(`agent-${n % AGENTS}`, `l${n}`, lessonNumber(n))
  })
}
const [seconds, megabytes] = [
  (performance.now() - loading) / 1000,
  statSync(join(folder, DATABASE_NAME)).size / 1e6,
]
console.log(`${LESSONS} lessons taken in ${seconds.toFixed(0)} s; ${megabytes.toFixed(0)} MB\n`)

const [member, outsider] = ['peer:agent-7', 'key:visitor'].map(id => askerOf(new Caller(id)))

/** Resolves to the median. Processor time is shown too, since a busy machine stretches only the other. */
async function measure(name, method, params, asker = member) {
  const [times, cpu] = [[], process.cpuUsage()]
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now()
    await garden.call(method, params, asker)
    times.push(performance.now() - start)
  }
  const { user, system } = process.cpuUsage(cpu)
  times.sort((a, b) => a - b)
  const figures = [times[ROUNDS >> 1], times.at(-1), (user + system) / 1000 / ROUNDS]
  console.log(name.padEnd(44) + figures.map(ms => ms.toFixed(1).padStart(11)).join(''))
  return figures[0]
}

const search = (name, params, asker?) => measure(name, 'search_lessons', params, asker)

console.log('ms'.padEnd(44) + ['median', 'slowest', 'processor'].map(name => name.padStart(11)).join(''))
const medians = [
  await search('a rare word', { query: 'wffa' }),
  await search('the commonest word', { query: 'pump' }),
  await search('a question', { query: 'why does the pump freeze in a frost at night?' }),
  await search('a question in Russian', { query: 'почему насосы и клапаны замерзают в мороз?' }),
  await search('the twelve commonest words', { query: COMMON.join(' ') }),
  await search('common words that never meet', { query: 'morning evening pump water' }),
  await search(
    'twelve of them, as an outside client',
    { query: `morning evening ${COMMON.join(' ')}` },
    outsider,
  ),
  await search('twelve of them, as a member', { query: `morning evening ${COMMON.join(' ')}` }),
  await search('by source and topic', { query: 'water soil', source: 'agent-3', topic: 'pump' }),
]
await measure('get_daily_digest', 'get_daily_digest', { agent_id: 'agent-7' })
await measure(`list_agents, of ${AGENTS}`, 'list_agents', {})
console.log(`\nThe slowest median search: ${Math.max(...medians).toFixed(1)} ms (target: under ${TARGET_MS})`)
await store.close()
