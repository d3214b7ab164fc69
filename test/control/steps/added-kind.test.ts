/* oxlint-disable unicorn/no-thenable -- a list of steps, which `await` leaves alone */
/** A module adds a kind of step, and nothing else is told of it. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { HerculesError } from '../../../src/base/errors.ts'
import { id, integer } from '../../../src/base/profile/fields.ts'
import { joined } from '../../../src/base/texts.ts'
import { ruleWarnings } from '../../../src/control/rules/warnings.ts'
import { loadProfileFor } from '../../../src/host/profile.ts'
import { MODULES } from '../../../src/commands/load-profile.ts'
import { bundleOf, filesOf, importInto } from '../../modules/skill-packages/support.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'

/** The pump gives a litre in ten seconds. */
const pouring = step => ({ output: step.pour, on: true, forMs: step.litres * 10_000 })
const pour = {
  key: 'pour',
  fields: { pour: id(), litres: integer({ min: 1, max: 9 }) },
  devices: { pour: 'output' },
  tool: 'set_output',
  check(step, names) {
    if (names.output(step.pour).kind !== 'pump') throw new HerculesError('BAD_RULE', 'Only a pump pours.')
  },
  switches: step => [pouring(step)],
  describe: worded => joined(['pour', worded.litres, 'l with', worded.pour]),
  run: (step, context) => context.switch(pouring(step)),
}
const stray = { ...pour, key: 'stray', fields: { stray: id() }, devices: {}, check() {}, switches: () => [] }
stray.run = (step, context) => context.switch({ output: step.stray, on: true })
const module = { steps: [pour, stray] }

const devices = (byModel = 'confirm') => `
devices:
  soil: { driver: ads1115, input: 0, unit: "%", calibrate: [[2.8, 0], [1.2, 100]] }
  pump: { driver: relay, gpio: 17, maxOn: 60s, byModel: ${byModel} }
  fan:  { driver: relay, gpio: 22 }
`

function load(steps, byModel?) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, `${devices(byModel)}rules:\n  dry: { when: soil < 30, then: [${steps}] }`)
  return loadProfileFor([...MODULES, module], file, {})
}

async function start(t, steps, byModel?) {
  const rig = await startRig(t, devices(byModel), { values: { soil: 50 }, modules: [module] })
  await rig.runtime.configure(await load(steps, byModel))
  return rig
}

const SKILL = bundleOf(
  filesOf(
    {
      description: 'Pours water.',
      triggers: { en: 'give the beds {amount} litres' },
      parameters: { amount: { type: 'number', min: 1, max: 5 } },
      devices: { pump: { type: 'output', kind: 'pump' } },
      tools: ['set_output'],
      steps: [{ pour: '{pump}', litres: '{amount}' }],
    },
    [{ say: 'give the beds 2 litres', switches: { output: '{pump}', on: true, for: '20s' } }],
  ),
  'pour',
)

t.test('a profile is checked against it', async t => {
  await t.rejects(load('{ pour: pump, litres: 10 }'), { message: /then.*litres: .*up to 9/ })
  await t.rejects(load('{ pour: pump }'), { message: /litres/ })
  await t.rejects(load('{ pour: fan, litres: 1 }'), { message: /Only a pump pours/ })
  await t.rejects(load('{ pour: pumpp, litres: 1 }'), { message: /Did you mean pump/ })
  await t.rejects(load('{ pour: pump, litres: 1 }, { turnOff: pump }'), { message: /switches pump twice/ })
  const { profile } = await load('{ pour: pump, litres: 7 }')
  t.match(ruleWarnings(profile.rules, profile), [/more than the maxOn of pump/])
})

t.test('a rule takes it through the arbiter, and says it in words', async t => {
  const rig = await start(t, '{ stray: fan }, { pour: pump, litres: 3 }')
  rig.set('soil', 20)
  await rig.advance('2m')
  t.match(rig.actions[0], { output: 'pump', on: true, by: 'rule:dry', grantedMs: 30_000 })
  t.strictSame([rig.history('pump'), rig.history('fan')], [['off', 'on', 'off'], ['off']])
  t.match(
    rig.logged.filter(({ level }) => level === 'error'),
    [{ error: /switch fan in a way that its kind does not declare/ }],
  )
})

t.test('a proposed rule with it is described and backtested', async t => {
  const rig = await start(t, '{ pour: pump, litres: 3 }')
  t.match(await rig.get('/api/rules?language=en'), {
    rules: [
      {
        outputs: ['pump'],
        description: 'when soil < 30, pour 3 l with the pump, once each time that begins',
      },
    ],
  })
  await rig.advance('5m')
  rig.set('soil', 35)
  await rig.advance('10m')
  const rule = { when: 'soil < 40', then: { pour: 'pump', litres: 2 } }
  const { body } = await rig.api('POST', '/api/proposed-rules', { id: 'early', rule })
  t.match(body, { description: /pour 2 l with the pump/, backtest: { runCount: 1, totalMs: 20_000 } })
})

t.test("a package takes it as its caller's command", async t => {
  const rig = await start(t, '{ alert: Dry }')
  t.match(await importInto(rig, SKILL), { status: 200 })
  t.match(await rig.ask('give the beds 4 litres'), { status: 'ok', skill: 'pour' })
  t.match(rig.actions, [{ output: 'pump', on: true, by: 'owner', grantedMs: 40_000 }])
})

t.test('byModel: deny holds against it, in an imported package and in a proposed rule', async t => {
  const rig = await start(t, '{ alert: Dry }', 'deny')
  t.match((await importInto(rig, SKILL)).body, { error: { code: 'MODEL_DENIED' } })
  const rule = { when: 'soil < 40', then: { pour: 'pump', litres: 2 } }
  t.match((await rig.api('POST', '/api/proposed-rules', { id: 'early', rule })).body, {
    error: { code: 'MODEL_DENIED' },
  })
})
