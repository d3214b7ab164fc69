/** Packages as 0.1.0 wrote them. test/released opens those that it really stored. */
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { truthOf } from '../../../src/control/expressions/expression.ts'
import { conditionOf } from '../../../src/modules/skill-packages/conditions.ts'
import { upgraded } from '../../../src/modules/skill-packages/upgrade.ts'
import { RELEASES } from '../../released/folders.ts'
import { startRig } from '../../support/rig.ts'
import { DEVICES, run, startPupil } from '../learning/support.ts'
import { bundleOf, filesOf, greenhouse, importInto, onDisk, TOP_UP } from './support.ts'

const oldBundle = (files, name?) => ({ ...bundleOf(files, name), format: 'hercules-skill/1' })

t.test('each call of a tool becomes its step, and a second pass changes nothing', async t => {
  const pairs = [
    [{ tool: 'read_channel', channel: '{a}' }, { read: '{a}' }],
    [
      { tool: 'read_output', output: '{b}', if: '{a.value}<-5' },
      { tellState: '{b}', if: '{a.value}<-5' },
    ],
    [
      { tool: 'channel_history', channel: '{a}', period: '6h' },
      { tellRange: '{a}', period: '6h' },
    ],
    [
      { tool: 'output_history', output: '{b}', period: 'today' },
      { tellRuntime: '{b}', period: 'today' },
    ],
    [{ tool: 'get_status' }, { tellStatus: true }],
    [{ tool: 'list_alerts' }, { tellAlerts: true }],
    [
      { tool: 'set_output', output: '{b}', on: true, for: '1s', level: 0 },
      { turnOn: '{b}', for: '1s', level: 0 },
    ],
    [
      { tool: 'set_output', output: '{b}', on: false, for: '1h', level: 0 },
      { turnOff: '{b}', for: '1h' },
    ],
  ]
  const steps = pairs.map(([, step]) => step)
  t.strictSame(upgraded({ steps: pairs.map(([call]) => call) }), { steps })
  t.strictSame(upgraded({ steps }), { steps })
})

t.test('every comparison that 0.1.0 took comes out as it did', async t => {
  const SIGNS = {
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    '==': (a, b) => a === b,
    '!=': (a, b) => a !== b,
  }
  for (const unit of [undefined, '%', '°F']) {
    const need = { type: 'channel', ...(unit && { unit }) }
    const sides = { on: 1, off: 0, ...(unit && { '-2.5': -2.5, '1.000': 1, '{limit}': 1 }) }
    for (const [sign, compare] of Object.entries(SIGNS)) {
      for (const [side, number] of Object.entries(sides)) {
        const written = `{x.value}${sign}${side}`
        const { answer } = upgraded({ devices: { x: need }, answer: { if: written } })
        const condition = conditionOf(answer.if, name => (name === 'limit' ? { type: 'number' } : need))
        const at = reading =>
          truthOf(condition, { valueOf: ({ text }) => (text === '{limit}' ? 1 : reading) })
        t.strictSame(
          [0, 1, undefined].map(at),
          [compare(0, number), compare(1, number), undefined],
          `${written} ${unit}`,
        )
      }
    }
  }
})

t.test('an old bundle is imported, run, rolled back to and exported with no byte changed', async t => {
  const rig = await startRig(t, greenhouse(), { values: { soil: 20 } })
  const steps = [
    { tool: 'read_channel', channel: '{soil}' },
    { tool: 'set_output', output: '{pump}', on: true, for: '{time}', if: '{soil.value} < 40' },
  ]
  const old = oldBundle(filesOf({ ...TOP_UP, steps }))
  t.match(await importInto(rig, old), { status: 200 })
  await importInto(rig)
  t.equal((await rig.get('/api/skills/top-up/export')).format, 'hercules-skill/2')
  t.match(await rig.api('POST', '/api/skills/top-up/rollback', {}), { status: 200 })
  const stored = onDisk(rig)
  await rig.restart()
  await rig.ask('top up the beds')
  t.ok(rig.isOn('pump'))
  t.strictSame(onDisk(rig), stored)
  t.strictSame(await rig.get('/api/skills/top-up/export'), old)
})

t.test('a skill that 0.1.0 learned takes a new wording as its next version', async t => {
  const pupil = await startPupil(
    t,
    {},
    `${DEVICES}  mister: { driver: relay, gpio: 27, kind: humidifier, byModel: allow }\n`,
  )
  const name = 'humidifier-on-7dae'
  cpSync(join(RELEASES, '0.1.0/agent/skills', name), join(pupil.agent.folder, 'skills', name), {
    recursive: true,
  })
  t.match(await pupil.skills(), [{ name, version: 1, inForce: true }])
  for (const n of [10, 20, 30]) await pupil.solve(`spoil the ferns for ${n} seconds`, run('mister', `${n}s`))
  t.match(await pupil.approve(), /^Add a wording/)
  t.match(await pupil.skills(), { length: 1, 0: { name, version: 2, triggers: { length: 2 } } })
})

t.test("a package's condition has the rules' arithmetic, units and logic", async t => {
  const rig = await startRig(t, greenhouse(), { values: { soil: 20, 'air.temperature': 25 } })
  const skill = {
    ...TOP_UP,
    devices: { ...TOP_UP.devices, air: { type: 'channel', kind: 'temperature', unit: '°C' } },
    steps: [
      { read: '{air}' },
      TOP_UP.steps[0],
      { ...TOP_UP.steps[1], if: '{soil.value} * 2 < 50 and {air.value} < 86 °F' },
    ],
  }
  const tests = [
    {
      say: 'top up the beds',
      given: { soil: 24, air: 29 },
      switches: { output: '{pump}', on: true, for: '20s' },
    },
    { say: 'top up the beds', given: { soil: 25, air: 29 } },
    { say: 'top up the beds', given: { soil: 24, air: 30 } },
    { say: 'top up the beds', given: { soil: 24, air: 'unplugged' }, status: 'error' },
  ]
  t.match(await importInto(rig, bundleOf(filesOf(skill, tests))), { status: 200, body: { inForce: true } })
})
