import t from 'tap'
import { sharedIn } from '../../../src/modules/skill-packages/views.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'
import {
  bundleOf,
  edit,
  filesOf,
  FROST,
  FROST_TESTS,
  greenhouse,
  importInto,
  onDisk,
  packagesOf,
  TOP_UP,
  TOP_UP_TESTS,
} from './support.ts'

const ORCHARD = `
devices:
  ground: { driver: ads1115, input: 1, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [ground moisture] }
  east: { driver: relay, gpio: 5, names: [east pump, восточный насос], maxOn: 10s }
`
const WEST = '  west: { driver: relay, gpio: 6, names: [west pump], maxOn: 1m }\n'

t.test('a skill travels to an agent whose devices have other names and limits', async t => {
  const home = await startRig(t, greenhouse())
  const local = { tests: [{ say: 'top up the beds for grandma', status: 'unhandled' }] }
  await edit(home, 'top-up', filesOf(TOP_UP, TOP_UP_TESTS, { 'local.json': JSON.stringify(local) }))
  const bundle = packagesOf(home).export('top-up')
  t.strictSame(bundle, bundleOf(), "the owner's own sentences stay")

  const rig = await startRig(t, ORCHARD, { values: { ground: 12 } })
  const packages = packagesOf(rig)
  const [summary] = sharedIn(packagesOf(home).installed)
  t.strictSame(packages.inspect(bundle), summary)
  t.match(summary, { name: 'top-up', version: 1, switchesOutputs: true })
  t.strictSame(await packages.rehearse(bundle), { pump: 'east', soil: 'ground' })
  t.strictSame(onDisk(rig), {})
  t.strictSame(await packages.install(bundle), { name: 'top-up', version: 1 })
  t.strictSame(
    await packages.install(bundle),
    { name: 'top-up', version: 1 },
    'the same again is no new version',
  )
  t.match(await rig.say('дай восточному насосу поработать ещё'), /^Восточный насос .* 10 с/)
  t.ok(rig.isOn('east'))
})

t.test('a Russian reader is told in Russian why a package does not run', async t => {
  const rig = await startRig(t, 'empty')
  await edit(rig, 'top-up', filesOf())
  const { skills } = await rig.getIn('ru', '/api/skills')
  t.match(skills[0].problem, /^Для \{pump\} нужен выход вида pump, а у агента такого нет/)
})

t.test('with no fitting device it says which; with several, the owner chooses', async t => {
  const bare = await startRig(t, 'empty')
  t.match((await importInto(bare)).body.error, {
    code: 'NO_DEVICE',
    message: /\{pump\} needs an output of kind pump/,
  })
  const rig = await startRig(t, ORCHARD + WEST)
  t.match((await importInto(rig)).body.error, {
    code: 'CHOOSE_DEVICE',
    message: /east, west.*--device pump=ID/,
  })
  t.match((await importInto(rig, bundleOf(), { devices: { pump: 'ground' } })).body.error, {
    code: 'CHOOSE_DEVICE',
  })
  t.match((await importInto(rig, bundleOf(), { devices: { pump: 'west' } })).body, {
    devices: { pump: 'west' },
  })
  const next = bundleOf(filesOf({ ...TOP_UP, description: 'Better.' }))
  t.match((await importInto(rig, next)).body, { version: 2, devices: { pump: 'west' } })
})

t.test('the only plain relay is not assumed to be the one that a skill means', async t => {
  const rig = await startRig(t, ORCHARD.replace(/east:.*/, 'lock: { driver: relay, gpio: 5 }'))
  const devices = { ...TOP_UP.devices, pump: { type: 'output', kind: ['pump', 'switch'] } }
  t.match((await importInto(rig, bundleOf(filesOf({ ...TOP_UP, devices })))).body.error, {
    code: 'CHOOSE_DEVICE',
  })
})

t.test('a skill keeps its device when the profile changes, or stops', async t => {
  const rig = await startRig(t, ORCHARD, { values: { ground: 12 } })
  await edit(rig, 'top-up', filesOf())
  await rig.reload(ORCHARD + WEST)
  t.match(await rig.get('/api/skills/top-up'), { inForce: true, devices: { pump: 'east' } })
  await rig.reload(ORCHARD.replace(/ {2}east.*\n/, WEST))
  t.match(await rig.ask('top up the beds'), { status: 'unhandled' })
  t.match(rig.alerts(), [{ key: 'skill:top-up', message: /does not run/ }])
  t.match(await edit(rig, 'top-up', { 'local.json': '{ "devices": { "pump": "west" } }' }), { inForce: true })
  t.strictSame(rig.alerts(), [])
})

t.test('a bundle that fails any check changes nothing', async t => {
  const rig = await startRig(t, greenhouse())
  await importInto(rig)
  await importInto(rig, bundleOf(filesOf(FROST, FROST_TESTS), 'frost'))
  const before = [onDisk(rig), await rig.get('/agent.manifest.json')]
  const withFile = (name, text = '') => bundleOf({ ...filesOf(), [name]: text })
  const changed = (change, tests) => bundleOf(filesOf({ ...TOP_UP, ...change }, tests))
  const saying = trigger => changed({ triggers: { en: [...TOP_UP.triggers.en, trigger] } })
  const switching = change => changed({ steps: [TOP_UP.steps[0], { ...TOP_UP.steps[1], ...change }] })
  const answering = en => changed({ answer: { en } })
  const testing = change => changed({}, [{ ...TOP_UP_TESTS[0], ...change }])
  for (const [bundle, cause] of [
    [{}, /not a bundle/],
    [{ ...bundleOf(), format: 'hercules-skill/3' }, /upgrade the agent/],
    [withFile('../../owner.key'), /may not hold/],
    [withFile('/etc/x'), /may not hold/],
    [withFile('run.js'), /may not hold/],
    [withFile('local.json', '{ "imported": false }'), /may not hold/],
    [withFile('README.md', { link: '../../owner.key' }), /not plain text/],
    [withFile('README.md', 'a\u0000b'), /not plain text/],
    [withFile('README.md', '%PDF-1.4'), /not plain text/],
    [withFile('README.md', 'я'.repeat(40_000)), /the limit is 65536/],
    [withFile('prompt.md', 'Do it.'), /either "steps" or a prompt/],
    ...['..', 'a/b', 'Top', '.x', 'nul', ''].map(name => [bundleOf(filesOf(), name), /cannot name a skill/]),
    ...['set_output', 'get-status', 'ask'].map(name => [bundleOf(filesOf(), name), /built-in capability/]),
    [bundleOf(filesOf(), 'copy'), /already belongs to the skill top-up/],
    [saying('frost check for air temperature'), /already belongs to the skill frost/],
    [saying('turn on the {pump} for {time}'), /already belongs to a built-in skill/],
    [saying('should we top up'), /reads as a question/],
    [saying('top up?'), /reads as a question/],
    [saying("[don't] top up"), /reads as a negation/],
    [saying('top up in {time}'), /reads as something for later/],
    [saying('долей через {time}'), /reads as something for later/],
    [
      changed({ triggers: { en: 'top up if it is dry' }, steps: [{ ...TOP_UP.steps[1], if: undefined }] }),
      /reads as a condition/,
    ],
    [saying('{time}'), /a word of its own/],
    [saying('soak for {tmie}'), /Did you mean \{time\}/],
    [changed({ tools: ['read_channel'] }), /steps.1.turnOn: Add set_output/],
    [changed({ parameters: { time: { type: 'duration', min: '5s' } } }), /time.max: It is missing/],
    [
      changed({ devices: { ...TOP_UP.devices, soil: { type: 'channel' } } }),
      /\{soil.value\} is on or off, not a number.* if it has a "unit"/,
    ],
    [switching({ turnOn: 'pump' }), /Declare the output/],
    [switching({ for: '{time} weeks ago' }), /not a duration/],
    [switching({ level: 0.5 }), /dimmable/],
    [switching({ if: 'process.exit()' }), /There is no function "process.exit"/],
    [switching({ if: 'soil < 40' }), /Write a reading as \{soil.value\}/],
    [switching({ if: 'avg({soil.value}, 5m) < 40' }), /present readings only/],
    [switching({ if: '{soil.value} < 40 °C' }), /steps.1.if: .*°C/],
    [switching({ severity: 'info' }), /turnOn has no "severity"/],
    [changed({ steps: [...TOP_UP.steps, { alert: 'Watered' }] }), /exactly one of turnOn, turnOff, read,/],
    [answering('The {pump} ran.'), /may not speak of an output/],
    [answering('The pump is on.'), /report of switching/],
    [answering('Done!'), /report of switching/],
    [answering('The {soil} is 45%.'), /could pass for a reading/],
    [changed({}, []), /Add a test/],
    [testing({ given: { soil: 90 } }), /It switched nothing, and should switch pump on for 30s/],
    [testing({ say: 'top up the beds for 40 seconds' }), /It switched pump on for 40s/],
    [testing({ contains: '21%' }), /"21%" is not in/],
    [testing({ say: 'soak it' }), /No trigger/],
  ]) {
    const { status, body } = await importInto(rig, bundle)
    t.match([status >= 400 && status < 500, body.error?.message], [true, cause])
  }
  t.strictSame([onDisk(rig), await rig.get('/agent.manifest.json')], before)
})

t.test("an import takes the place of the owner's own skill only when told to", async t => {
  const rig = await startRig(t, greenhouse())
  await edit(rig, 'top-up', filesOf())
  t.match(await importInto(rig), { status: 409, body: { error: { message: /--replace/ } } })
  t.match((await importInto(rig, bundleOf(), { replace: true })).body, { version: 2, imported: true })
})

t.test("a skill that holds the agent's key is not exported", async t => {
  const rig = await startRig(t, greenhouse())
  await edit(rig, 'top-up', { ...filesOf(), 'README.md': `Key: ${OWNER_KEY}` })
  t.match(await rig.api('GET', '/api/skills/top-up/export'), {
    status: 403,
    body: { error: { message: /^README.md holds/ } },
  })
})

t.test('any other caller can only list', async t => {
  const rig = await startRig(t, greenhouse())
  await importInto(rig)
  const headers = { 'x-api-key': (await rig.api('POST', '/api/keys', { name: 'guest' })).body.key }
  t.match((await rig.api('GET', '/api/skills', undefined, headers)).body, { skills: [{ name: 'top-up' }] })
  for (const call of [
    'POST ',
    'POST /import',
    'GET /top-up',
    'GET /top-up/export',
    'POST /top-up/test',
    'POST /top-up/rollback',
    'DELETE /top-up',
  ]) {
    const [method, path] = call.split(' ')
    t.equal((await rig.api(method, `/api/skills${path}`, undefined, headers)).status, 403, call)
  }
})
