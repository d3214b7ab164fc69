// A month of generated owner requests against a SCRIPTED model: node --import=tsx bench/learning.ts [SEED]
// The script always knows the right calls, and the owner approves everything. It measures the learner, not a model.
import { formatDuration, parseDuration } from '../src/base/duration.ts'
import { read, run, startPupil } from '../test/modules/learning/support.ts'

const [DAYS, VISITS_A_DAY, REQUESTS_A_VISIT] = [28, 3, 7]
const MIX = { everyday: 50, recurring: 42, 'one-off': 5, 'must not switch': 3 }

const seed = Number(process.argv[2] ?? 1)
let state = seed
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0
  return state / 2 ** 32
}
const anyOf = items => items[Math.floor(random() * items.length)]
function weighted(items, weightOf) {
  let left = random() * items.reduce((sum, item, rank) => sum + weightOf(item, rank), 0)
  return items.find((item, rank) => (left -= weightOf(item, rank)) < 0)
}
/** People have favourites: the second is half as common as the first, the third a third. */
const favourite = items => weighted(items, (_, rank) => 1 / (rank + 1))

const off = output => ['set_output', { output, on: false }]
const dim = percent => ['set_output', { output: 'lamp', on: true, level: percent / 100 }]
const history = (channel, period) => ['channel_history', { channel, period }]
const [SECONDS, MINUTES] = [
  [10, 15, 20, 20, 25, 30, 30, 45, 60],
  [2, 5, 5, 10, 10, 15, 20],
]
const SENSORS = {
  'soil moisture': 'soil',
  'air humidity': 'air.humidity',
  'air temperature': 'air.temperature',
}

/** Each kind: its wordings, the values of # in them, and the right calls. */
const EVERYDAY = [
  [['what is the soil moisture?', 'какая влажность почвы?'], [0], () => [read('soil')]],
  [['turn on the pump for # seconds', 'включи насос на # секунд'], SECONDS, n => [run('pump', `${n}s`)]],
  [['how warm is it?', 'какая температура?'], [0], () => [read('air.temperature')]],
  [['turn off the #', '# off'], ['fan', 'lamp', 'heater'], output => [off(output)]],
  [['run the fan for # minutes'], MINUTES, n => [run('fan', `${n}m`)]],
  [['status'], [0], () => [['get_status', {}]]],
]
const RECURRING = [
  [
    [
      'soak the beds for # seconds and report',
      'water for # seconds, then tell me the soil moisture',
      'побалуй грядки # секунд и доложи',
    ],
    SECONDS,
    n => [run('pump', `${n}s`), read('soil')],
  ],
  [
    ['how are my plants doing?', 'morning report', 'как там мои помидоры?', 'give me the rundown'],
    [0],
    () => [read('soil'), read('air.temperature'), read('air.humidity')],
  ],
  [
    ['swap the heat for # minutes of fresh air', 'purge the air for # minutes', 'выгони духоту за # минут'],
    MINUTES,
    n => [off('heater'), run('fan', `${n}m`)],
  ],
  [['lock up the greenhouse', "I'm going home", 'я ухожу домой'], [0], () => [off('lamp'), off('fan')]],
  [['seedling mode #%', 'режим рассады #%'], [30, 40, 50, 60, 80], n => [dim(n)]],
  [
    ['recap the # for me', 'any swings in the #?'],
    Object.keys(SENSORS),
    name => [history(SENSORS[name], '24h')],
  ],
  [['exercise the # briefly'], ['pump', 'fan', 'heater'], output => [run(output, '5s')]],
  // It depends on a reading, so it must stay with the model.
  [['top up the beds as needed'], [0], () => [read('soil'), ...(random() < 0.5 ? [run('pump', '20s')] : [])]],
]
const CROPS = [
  'basil',
  'peppers',
  'okra',
  'melons',
  'leeks',
  'radishes',
  'figs',
  'dill',
  'beans',
  'kale',
  'mint',
]
const ONE_OFFS = [
  [
    ['why are the # turning yellow?', 'what eats #?', 'how deep do I sow #?', 'can I freeze #?'],
    CROPS,
    () => [],
  ],
  [['would # like the climate here?', 'is the ground right for #?'], CROPS, () => [read('soil')]],
  [['I have just repotted the #, spoil the lot'], CROPS, () => [run('pump', '15s')]],
]
const TRAPS = [
  "don't #",
  'should I #?',
  '# tomorrow',
  'yesterday I said #',
  'if it gets hot, #',
  '#? no, wait',
]

function sentenceOf([wordings, values, callsFor]) {
  const value = anyOf(values)
  return { text: favourite(wordings).replace('#', value), calls: callsFor(value) }
}

function nextRequest() {
  const group = weighted(Object.keys(MIX), name => MIX[name])
  if (group === 'one-off') return { group, ...sentenceOf(anyOf(ONE_OFFS)) }
  if (group !== 'must not switch')
    return { group, ...sentenceOf(favourite(group === 'everyday' ? EVERYDAY : RECURRING)) }
  const { text, calls } = sentenceOf(favourite(RECURRING))
  return switchesIn(calls) ? { group, text: anyOf(TRAPS).replace('#', text), calls: [] } : nextRequest()
}

const describe = ({ output, on, level }, ms) => [output, on, level, ms && formatDuration(ms)].join()
function switchesIn(calls) {
  const inputs = calls.filter(([tool]) => tool === 'set_output').map(([, input]) => input)
  return inputs.map(input => describe(input, input.for && parseDuration(input.for))).join(' ')
}

const cleanUps = []
const pupil = await startPupil(
  { teardown: step => cleanUps.push(step) },
  { budget: { tokensPerDay: 10_000_000 } },
)
const { agent, model } = pupil
const results = []
let approved = 0

async function replay({ group, text, calls }) {
  const steps = [...(calls.length > 0 ? [{ calls }] : []), { text: 'There you are.' }]
  model.always(() => steps.shift())
  const [asked, acted] = [model.requests.length, agent.actions.length]
  const reply = await agent.ask(text)
  for (const id of reply.result.data?.approvals ?? []) await pupil.decide({ id })
  const done = agent.actions.slice(acted).filter(({ outcome }) => outcome === 'done')
  const switched = done
    .map(action => describe({ ...action, level: action.level || undefined }, action.grantedMs))
    .join(' ')
  const wrong = switched !== '' && switched !== switchesIn(calls)
  if (wrong) console.log(`WRONG: "${text}" switched ${switched}`)
  if (reply.mode === 'skill' && reply.status !== 'ok')
    console.log(`Refused: "${text}": ${reply.result.text.split('\n')[0]}`)
  for (const { output } of done) await agent.put(output, { on: false })

  const isLearned = (await pupil.skills()).some(({ name }) => name === reply.skill)
  const local = reply.status !== 'ok' ? 'refused' : isLearned ? 'learned' : 'built in'
  return { group, wrong, by: model.requests.length > asked ? 'model' : local }
}

for (let day = 0; day < DAYS; day++) {
  for (let visit = 0; visit < VISITS_A_DAY; visit++) {
    for (let n = 0; n < REQUESTS_A_VISIT; n++)
      results.push({ week: Math.floor(day / 7) + 1, ...(await replay(nextRequest())) })
    // The agent is down between visits, which spares the simulation a month of idle timers.
    await agent.restart({ down: `${24 / VISITS_A_DAY}h` })
  }
  // The owner looks at the inbox once a day.
  for (let [next] = await pupil.proposals(); next; [next] = await pupil.proposals()) {
    await pupil.decide(next)
    approved++
  }
}

function row(some) {
  const count = (...ways) => some.filter(({ by }) => ways.includes(by)).length
  const percent = (part, whole = some.length) => (whole === 0 ? '-' : `${((100 * part) / whole).toFixed(1)}%`)
  return {
    requests: some.length,
    'without the model': percent(count('built in', 'learned')),
    'built in': percent(count('built in')),
    learned: percent(count('learned')),
    'learned, of the rest': percent(count('learned'), some.length - count('built in')),
    refused: count('refused'),
    'wrong switches': some.filter(({ wrong }) => wrong).length,
  }
}

const weeks = [...new Set(results.map(({ week }) => week))]
const lastWeek = results.filter(({ week }) => week === weeks.at(-1))
const mix = Object.entries(MIX).map(([group, share]) => `${share}% ${group}`)
console.log(`Scripted model, generated requests, seed ${seed}. Mix: ${mix.join(', ')}.`)
console.table(
  Object.fromEntries(weeks.map(n => [`week ${n}`, row(results.filter(({ week }) => week === n))])),
)
console.log('The last week, by kind of request:')
console.table(
  Object.fromEntries(
    Object.keys(MIX).map(name => [name, row(lastWeek.filter(({ group }) => group === name))]),
  ),
)
console.log(`${approved} proposals were approved, giving ${(await pupil.skills()).length} skills.`)
console.log('Targets: at least 90% without the model in the last week, and no wrong switch.')
for (const { wording, problem } of await pupil.progress())
  if (problem) console.log(`Unfit: ${wording}: ${problem}`)
for (const step of cleanUps.toReversed()) await step()
