import t from 'tap'
import { total } from '../../src/assistant/grammar/marks.ts'
import { capabilityNames } from '../../src/assistant/toolsets/index.ts'
import { declareTools, openToolset } from '../../src/assistant/toolsets/toolset.ts'
import { agentPart } from '../../src/host/module.ts'
import { counterModule } from '../control/entities/counter.ts'
import { startRig } from '../support/rig.ts'

/** Sentences for a kind of entity that the product has never heard of. */
const counting = {
  names: ['set_counter'],
  tools: {},
  sentences: {
    en: {
      order: '| @stepped @counter step <entity> by <number> @each-time',
      asked: '| @counted @counter how many <entity>',
    },
    ru: { order: '| @stepped @counter считай{,те} @direct <entity> по <number> @each-time' },
  },
  questions: { counted: (_marks, _names, period) => (period ? undefined : { kind: 'counted' }) },
  orders: {
    stepped: {
      meaning: ([id], marks) => ({ kind: 'stepped', id, step: total(marks, { 'each-time': 1 }) }),
    },
  },
  skills: {
    counted: {
      tool: 'get_status',
      answer: async (_, { toolbox, context }, tool) => ({
        lines: [`${(await toolbox.use(tool, {}, context)).controls.eggs.count} so far.`],
      }),
    },
    stepped: {
      tool: 'set_counter',
      async answer({ id, step }, { toolbox, context }, tool) {
        return { lines: [`Step ${(await toolbox.use(tool, { counter: id, step }, context)).step}.`] }
      },
    },
  },
}
const open = async () => ({ toolset: () => openToolset(counting, undefined) })
const module = {
  tools: declareTools(counting),
  agent: [agentPart({ name: 'counting', reachesOutside: false, open })],
}

async function startCoop(t) {
  const counter = counterModule()
  const profile = 'devices: { lamp: { driver: relay, gpio: 5 } }'
  return { ...counter, rig: await startRig(t, profile, { modules: [counter.module, module] }) }
}

t.test("a module's sentences name an entity and a number, in both languages", async t => {
  const { rig, state, add } = await startCoop(t)
  t.has(await rig.ask('could you step the eggs by six, please?'), { status: 'ok', skill: 'set_counter' })
  t.equal(state.step, 6)
  t.match(await rig.say('считай яйца по 3'), /^Step 3\./)
  add()
  t.match(await rig.say('tell me how many eggs'), /^3 so far\./)
  t.ok(capabilityNames().includes('set_counter'), 'a profile can grant its tool')
})

t.test("a module's order passes the checks that switching does", async t => {
  const { rig, state } = await startCoop(t)
  for (const text of [
    "don't step the eggs by 2",
    'step the eggs by 2 tomorrow',
    'if it rains step the eggs by 2',
    'step the eggs by 2 for 5 minutes',
    'step the eggs by 2, turn off the lamp',
    'step the lamp by 2',
    'не считай яйца по 2',
  ])
    t.equal((await rig.ask(text)).status, 'unhandled', text)
  t.match(await rig.say('step the eggs by 2??'), /^Do this now: “step the eggs by 2\?\?”\? Say yes\./)
  t.equal(state.step, 1, 'nothing has changed yet')
  await rig.say('yes')
  t.equal(state.step, 2)
})

t.test('a tool that its toolset does not name is a mistake that shows at once', async t => {
  const tools = { hidden: () => ({ name: 'hidden' }) }
  t.throws(() => openToolset({ names: [], tools, skills: {} }, undefined), /Add hidden to the names/)
})

t.test("a rule's reason is worded for a Russian asker", async t => {
  const rig = await startRig(t, 'greenhouse')
  await rig.api('PUT', '/api/simulation/channels/soil', { value: 20 })
  await rig.advance('10m')
  t.match(
    await rig.say('почему включился насос?'),
    /сработало правило water-when-dry, влажность почвы: 20%\./,
  )
})

t.test('an approval is worded for a Russian asker', async t => {
  const rig = await startRig(
    t,
    'devices: { lamp: { driver: relay, gpio: 5, names: [лампа], byModel: confirm } }',
  )
  const { result } = await rig.ask('включи лампу на 90 секунд', {
    origin: { caller: 'owner', byModel: true },
  })
  t.match(result.text, /владельца: Включить выход «лампа» на 1 мин 30 с \(запрос/)
})

t.test('a caller without a grant is told so in its own language', async t => {
  const { rig } = await startCoop(t)
  const { result } = await rig.ask('считай яйца по 3', { origin: { caller: 'gate', byModel: false } })
  t.match(result.text, /^Это не разрешено\. Для этого у .* должно быть право \(outputs\)/)
})
