import { writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { join } from 'node:path'
import t from 'tap'
import * as v from 'valibot'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { builtInProfiles } from '../../../src/base/profile/built-in.ts'
import { loadProfile } from '../../../src/base/profile/load.ts'
import { scratchFolder } from '../../support/storage.ts'
import { devices, load, OPTIONS, problems, refusal, refusesEach, resolved } from './support.ts'

const PARENT = devices(
  'fan: { driver: relay, gpio: 22, names: [fan, blower] }',
  'pump: { driver: relay, gpio: 17, activeLow: yes, maxOn: 60s, minOff: 10m }',
  'air: { driver: bme280, address: 0x77, every: 1m, channels: { pressure: { offset: 3 }, temperature: { offset: 1 } } }',
)
const child = (...lines) => ({
  'child.yaml': `extends: base.yaml\n${devices(...lines)}`,
  'base.yaml': PARENT,
})

t.test('maps merge by key in any spelling, null removes, lists replace', async t => {
  const { devices } = await resolved(
    child('PUMP: { Max_On: 5s, minOff: ~ }', 'fan: { names: [vent] }', 'air: null'),
  )
  t.strictSame(Object.keys(devices), ['fan', 'pump'])
  t.strictSame([devices.pump.maxOn, devices.pump.minOff, devices.pump.activeLow], ['5s', undefined, true])
  t.strictSame(devices.fan.names, ['vent'])
})

t.test('a chain finds each file from the one that names it', async t => {
  const { profile, files } = await load({
    'a.yaml': 'extends: shared\\b.yaml\nagent: { id: a }',
    'shared/b.yaml': 'extends: ./c.yaml\nagent: { id: b, name: B }',
    'shared/c.yaml': 'agent: { name: C, description: From C }',
  })
  t.match(profile.agent, { id: 'a', name: 'B', description: 'From C' })
  t.strictSame(
    files.map(file => basename(file)),
    ['a.yaml', 'b.yaml', 'c.yaml'],
  )
})

t.test('a file may have the name of the built-in profile that it extends', async t => {
  t.ok(builtInProfiles().includes('greenhouse'))
  const unchecked = { schema: v.optional(v.unknown()) }
  const sections = { ...OPTIONS.sections, alerts: unchecked, history: unchecked, mesh: unchecked }
  const builtIn = await loadProfile('greenhouse', { ...OPTIONS, sections })
  t.strictSame(await resolved({ 'greenhouse.yaml': 'extends: Greenhouse' }, { sections }), builtIn.resolved)
})

t.test('a problem on a built-in line says how to change that line', async t => {
  const { problems } = await refusal('extends: greenhouse', { sections: {} })
  t.match(
    problems.find(({ path }) => path === 'rules'),
    { file: /greenhouse.yaml$/, message: /in your own profile/ },
  )
})

t.test('a broken link is the only problem reported', async t => {
  await refusesEach(t, [
    [
      'extends: grenhouse\ndevices: { pump: { maxOn: 5s } }',
      'PROFILE_NOT_FOUND',
      /Did you mean "greenhouse"/,
    ],
    [{ 'a.yaml': 'extends: b', 'b.yaml': '' }, 'PROFILE_NOT_FOUND', /Did you mean "b.yaml"/],
    [
      { 'a.yaml': 'extends: b.yaml', 'b.yaml': 'extends: ./a.yaml' },
      'EXTENDS_CYCLE',
      /a.yaml → .*b.yaml → .*a.yaml/,
    ],
    [{ 'greenhouse.yaml': 'extends: greenhouse.yaml' }, 'EXTENDS_CYCLE', /without ".yaml"/],
    ['extends: [a, b]', 'BAD_VALUE', /one built-in/],
    [
      { 'a.yaml': 'extend: b.yaml\ndevices: { pump: { maxOn: 5s } }', 'b.yaml': PARENT },
      'UNKNOWN_KEY',
      /"extends"/,
    ],
  ])
  await t.rejects(loadProfile('no-such-profile', OPTIONS), { code: 'INVALID_PROFILE', message: /greenhouse/ })
})

t.test('each problem is in the file that caused it', async t => {
  t.strictSame(await problems(child('fan: { gpio: 17 }')), ['child.yaml:3 devices.fan.gpio PIN_TAKEN'])
  t.strictSame(await problems(child('pump: { safe: on }')), ['child.yaml:3 devices.pump.maxOn BAD_LIMIT'])
  t.strictSame(await problems(child('pmup: null')), ['child.yaml:3 devices.pmup UNKNOWN_KEY'])
  t.strictSame(
    await problems({ ...child('pump: { minOff: 1 }'), 'base.yaml': PARENT.replace('60s', '60') }),
    ['base.yaml:3 devices.pump.maxOn BAD_DURATION', 'child.yaml:3 devices.pump.minOff BAD_DURATION'],
  )
})

t.test('another driver keeps what still fits and drops the rest', async t => {
  const { air } = (await resolved(child('air: { driver: sht3x }'))).devices
  t.match(air, { driver: 'sht3x', address: 0x44, every: '1m', channels: { temperature: { offset: 1 } } })
  t.strictSame(Object.keys(air.channels), ['temperature', 'humidity'])
  t.equal((await resolved(child('air: { driver: ds18b20, address: null }'))).devices.air.offset, 0)
  t.strictSame(await problems(child('air: { driver: ds18b20, bus: 1 }')), [
    'child.yaml:3 devices.air.bus UNKNOWN_KEY',
  ])
})

t.test('custom drivers load from beside the file that names them', async t => {
  const driver = name => `export default { name: '${name}', type: 'output', options: {} }`
  const { drivers } = await load({
    'a.yaml': `extends: lib/b.yaml\ndrivers: ./one.mjs\n${devices('x: { driver: one }')}`,
    'lib/b.yaml': `drivers: [./two.mjs]\n${devices('y: { driver: Two }')}`,
    'one.mjs': driver('one'),
    'lib/two.mjs': driver('two'),
  })
  t.strictSame([...drivers.keys()], ['two', 'one'])
  await refusesEach(t, [
    [`drivers: [./none.mjs]\n${devices('x: { driver: mine }')}`, 'BAD_DRIVER', /none.mjs cannot be loaded/],
    [{ 'a.yaml': 'drivers: [./r.mjs]', 'r.mjs': driver('relay') }, 'BAD_DRIVER', /already a driver "relay"/],
  ])
})

t.test('variables fill values and can add nothing else', async t => {
  const env = { NAME: 'a, id: b }\n#', PIN: '17', EMPTY: '' }
  const text = 'agent: { name: ${NAME}, description: "$${NAME} costs $5 in ${EMPTY:-a, b}", id: ${NONE:-} }'
  const { profile } = await load(`${text}\n${devices('pump: { driver: relay, gpio: ${PIN} }')}`, { env })
  t.strictSame(
    [profile.agent.name, profile.agent.description, profile.agent.id],
    [env.NAME, '${NAME} costs $5 in a, b', undefined],
  )
  t.equal(profile.outputs[0].options.gpio, 17)
  await refusesEach(
    t,
    [
      [devices('pump: { driver: relay, gpio: 17, maxOn: ${EMPTY} }'), 'ENV_UNSET', /EMPTY/],
      ['agent: { name: "${ONE} ${constructor}" }', 'ENV_UNSET', /ONE or constructor/],
      ['agent: { name: "${NAME" }', 'BAD_VARIABLE', /\$\$/],
    ],
    { env },
  )
})

t.test('a variable in a value that the child replaced is not needed', async t => {
  const { agent } = await resolved({
    'a.yaml': 'extends: b.yaml\nagent: { name: A }',
    'b.yaml': 'agent: { name: ${NAME} }',
  })
  t.equal(agent.name, 'A')
})

t.test('secrets reach the config and nothing that is printed', async t => {
  const env = { MY_TOKEN: 'hunter2', HOST: 'http://desk.invalid:1/v1' }
  const { profile, resolved } = await load(
    `llm:
      - { provider: openai, url: "http://me:hunter2@desk.invalid/v1?key=hunter2", model: "m-\${MY_TOKEN}" }
      - { provider: openai, url: \${HOST}, model: m, apiKey: hunter2 }`,
    { env },
  )
  t.equal(profile.llm[1].apiKey, 'hunter2')
  t.strictSame(resolved.llm, [
    { provider: 'openai', url: 'http://me:***@desk.invalid/v1?key=***', model: '***' },
    { provider: 'openai', url: env.HOST, model: 'm', apiKey: '***' },
  ])
  const slips = [
    'timeout: ${MY_TOKEN}',
    'apiKey:hunter2',
    'apiKey: hunter2 x',
    'apiKey: *hunter2',
    'apiKey: !hunter2 ',
    'apiKey: "hunter2',
    'timeout: "http://me:hunter2@h"',
  ]
  for (const slip of slips)
    t.notMatch((await refusal(`llm: { provider: ollama, ${slip} }`, { env })).message, 'hunter2', slip)
})

t.test('a key left blank does not quietly lift what it inherits', async t => {
  const file = join(scratchFolder(), 'mine.yaml')
  writeFileSync(file, 'extends: greenhouse\ndevices:\n  pump:\n    maxOn:\n')
  await t.rejects(loadAgentProfile(file, {}), {
    problems: [{ line: 4, path: 'devices.pump.maxOn', code: 'MISSING_VALUE' }],
  })
})
