import t from 'tap'
import { sharedIn } from '../../../src/modules/skill-packages/views.ts'
import { Caller } from '../../../src/access/caller.ts'
import { permissionsIn } from '../../../src/access/permissions.ts'
import { ALL_RIGHTS, readOnly } from '../../../src/base/protocol/rights.ts'
import { triggerFinder } from '../../../src/assistant/triggers/advertised.ts'
import { startModelServer } from '../../support/model-server.ts'
import { startRig } from '../../support/rig.ts'
import {
  bundleOf,
  edit,
  filesOf,
  FROST,
  FROST_TESTS,
  greenhouse,
  importInto,
  packagesOf,
  TOP_UP,
} from './support.ts'

async function withTopUp(t, more = '', soil = 20) {
  const rig = await startRig(t, greenhouse(more), { values: { soil } })
  t.match(await importInto(rig), { status: 200, body: { inForce: true } })
  return rig
}

t.test("steps pass the guard, and the answer opens with the guard's account", async t => {
  const rig = await withTopUp(t)
  t.strictSame(rig.history('pump'), ['off'], "the package's tests touched no pin")
  t.strictSame(rig.actions, [])
  t.match(await rig.ask('Top up the beds for a minute and a half, please!'), {
    status: 'ok',
    mode: 'skill',
    skill: 'top-up',
    result: {
      text: 'The pump is now on for 1 min, which is its limit.\nThe soil moisture is 20%. (simulated)',
    },
  })
  await rig.advance('2m')
  t.match(await rig.ask('top up the beds'), {
    status: 'refused',
    result: { text: /^I did not turn on the pump/ },
  })
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'])
})

t.test('a trigger takes the whole sentence or nothing', async t => {
  const rig = await withTopUp(t, '', 80)
  const asked = async text => (await rig.ask(text)).result.data?.parameters?.time
  for (const [text, ms] of [
    ['TOP UP THE BEDS', 20_000],
    ['could you top up the beds for 45s?', 45_000],
    ['top up the beds for twenty five seconds, thanks', 25_000],
    ['Долей-ка грядки полминуты', 30_000],
    ['пожалуйста, долейте грядки 1,5 минуты', 90_000],
    ['дай насосу поработать еще', 20_000],
  ]) {
    t.equal(await asked(text), ms, text)
  }
  for (const text of [
    'top up the beds?',
    'top up the beds？',
    'could you top up the beds? really?',
    "don't top up the beds",
    'top up the beds later',
    'top up the beds for 10 seconds tomorrow',
    'top up the beds for 10 seconds in an hour',
    'top up the beds for 10 seconds, no wait',
    'top up the beds for 10 seconds if it is dry',
    'top up the beds for 10',
    'top up the beds for -10 seconds',
    'top up the beds for 10-20 seconds',
    'top up the beds ❌',
    '"top up the beds"',
    'give the fan a burst',
    'не долей грядки',
    'долей грядки через 10 секунд',
    'долей грядки 10 секунд завтра',
  ]) {
    t.match(await rig.ask(text), { status: 'unhandled' }, text)
  }
})

t.test('a value outside its bounds is refused, not trimmed', async t => {
  const rig = await withTopUp(t)
  t.equal(
    await rig.say('top up the beds for 3 minutes'),
    'This skill takes from 5 s to 2 min, not 3 min.\nNothing was switched.',
  )
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('a condition needs a current reading', async t => {
  const rig = await withTopUp(t, '', 80)
  t.equal(await rig.say('top up the beds'), 'The soil moisture is 80%.\nNothing was switched.')
  rig.set('soil', 10)
  rig.unplug('soil')
  await rig.advance('10m')
  t.match(await rig.ask('top up the beds'), {
    status: 'error',
    result: {
      text: /^Soil moisture: no current reading\. The last one is stale: 10%, 10 min ago.*\nThe rest .*\nNothing was switched/,
    },
  })
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('parameters are numbers and devices as the owner names them', async t => {
  const probe = 'devices: { bed: { driver: ds18b20, names: [cold frame, тёплая грядка] } }'
  const rig = await startRig(t, greenhouse(probe), { values: { bed: -1.5, 'air.temperature': 8 } })
  await edit(rig, 'frost', filesOf(FROST, FROST_TESTS))
  t.equal(await rig.say('frost check for the cold frame'), 'Frost is near: -1.5 °C.')
  t.equal(await rig.say('frost check for the cold frame at -2,5'), 'Above -2.5: -1.5 °C.')
  t.equal(await rig.say('Грозит ли мороз по теплой грядке?'), 'Мороз близко: -1,5 °C.')
  t.equal(await rig.say('грозит ли мороз по температуре воздуха'), 'Температура воздуха: 8 °C.')
  t.match(await rig.ask('frost check for the soil moisture'), { status: 'unhandled' })
  rig.unplug('bed')
  await rig.advance('10m')
  t.match(await rig.say('frost check for the cold frame'), /^Cold frame: no current reading/)
})

t.test("a skill has its caller's rights and no more", async t => {
  const rig = await withTopUp(t)
  const envelope = { requestId: '1', sender: 'x', intent: 'top-up', payload: { message: 'top up the beds' } }
  const reply = await rig.runtime.agent.ask(envelope, new Caller('key:guest', permissionsIn(readOnly())))
  t.match(reply, { status: 'refused', result: { actions: [{ output: 'pump', code: 'FORBIDDEN' }] } })
  t.match(await rig.ask('top up the beds', { intent: 'read_channel' }), { status: 'refused' })
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('a refused step ends the run, and the answer says so', async t => {
  const rig = await startRig(t, greenhouse())
  const steps = ['fan', 'pump'].map(id => ({ turnOn: `{${id}}` }))
  const devices = { fan: { type: 'output', kind: 'fan' }, pump: { type: 'output', kind: 'pump' } }
  const skill = {
    description: 'Both.',
    triggers: { en: 'summer mode' },
    tools: ['set_output'],
    devices,
    steps,
  }
  const switches = steps.map(({ turnOn }) => ({ output: turnOn, on: true }))
  await edit(rig, 'summer', filesOf(skill, [{ say: 'summer mode', switches }]))
  await rig.put('heater', { on: true })
  t.match(
    await rig.say('summer mode'),
    /^I did not turn on the fan: .*\nThe rest of the skill was not run\.$/,
  )
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('importing lifts confirm, but not for a model, and never deny', async t => {
  const rig = await withTopUp(t, 'devices: { pump: { byModel: confirm } }')
  const origin = { caller: 'owner', byModel: true }
  t.match(await rig.ask('top up the beds', { origin }), { status: 'needs_approval' })
  await rig.reload(greenhouse('devices: { pump: { byModel: deny } }'))
  t.match(await rig.ask('top up the beds'), {
    status: 'refused',
    result: { actions: [{ code: 'MODEL_DENIED' }] },
  })
  t.match(await importInto(rig), { status: 403, body: { error: { message: /byModel: deny/ } } })
  t.strictSame(rig.history('pump'), ['off'])

  await edit(rig, 'top-up', { 'local.json': '{ "imported": false }' })
  t.match(await rig.ask('top up the beds'), { status: 'ok' }, "the owner's own skill is the owner's word")

  const other = await withTopUp(t, 'devices: { pump: { byModel: confirm } }')
  await other.ask('top up the beds')
  t.ok(other.isOn('pump'))
})

const BREEZE = {
  description: 'Airs the place.',
  triggers: { en: 'freshen up for {time}' },
  parameters: { time: { type: 'duration', min: '1m', max: '1h' } },
  devices: { fan: { type: 'output', kind: 'fan' } },
  tools: ['set_output'],
}
const breezeFiles = skill =>
  filesOf(skill, [{ say: 'freshen up for 5 minutes', contains: 'for 5m' }], {
    'prompt.md': 'Run {fan} for {time}.',
  })

t.test('a prompt skill is a model, with only the tools that it declares', async t => {
  const server = await startModelServer(t)
  const rig = await startRig(
    t,
    greenhouse(`llm: [{ provider: ollama, url: "${server.url}", model: scripted }]`),
  )
  await importInto(rig, bundleOf(breezeFiles(BREEZE), 'breeze'))
  t.equal(server.requests.length, 0, 'its tests asked no model')
  server.script({ call: ['set_output', { output: 'fan', on: true, for: '10m' }] }, { text: 'The fan is on.' })
  t.match(await rig.ask('freshen up for ten minutes'), {
    status: 'needs_approval',
    mode: 'direct',
    skill: 'breeze',
  })
  const { messages, tools } = server.requests[0].body
  t.match(JSON.stringify(messages), 'Run fan for 10m.')
  t.strictSame(
    tools.map(tool => tool.function.name),
    ['set_output'],
  )
  t.strictSame(rig.history('fan'), ['off'])
})

t.test('a private skill is for the owner, and shows nowhere else', async t => {
  const rig = await startRig(t, greenhouse())
  await edit(rig, 'frost', filesOf({ ...FROST, private: true }, FROST_TESTS))
  const packages = packagesOf(rig)
  const sentence = 'frost check for the air temperature'
  t.match(await rig.ask(sentence), { status: 'ok', skill: 'frost' })
  t.equal(packages.installed.find(sentence, new Caller('peer:shed', permissionsIn(ALL_RIGHTS))), undefined)
  t.notMatch(JSON.stringify(await rig.get('/agent.manifest.json')), /frost check/)
  t.strictSame(sharedIn(packages.installed), [])
  t.throws(() => packages.export('frost'), { code: 'FORBIDDEN' })
})

t.test('a new skill is in the manifest at once, and a peer can tell its sentences', async t => {
  const rig = await startRig(t, greenhouse())
  const { rev } = rig.runtime.agent.ping
  await importInto(rig)
  await importInto(rig, bundleOf(filesOf(FROST, FROST_TESTS), 'frost'))
  await importInto(rig, bundleOf(breezeFiles(BREEZE), 'breeze'))
  t.not(rig.runtime.agent.ping.rev, rev)
  const manifest = await rig.get('/agent.manifest.json')
  t.match(manifest.capabilities.at(-1), { name: 'top-up', triggers: ['top up the beds [for {duration}]'] })
  const find = triggerFinder(manifest)
  t.equal(find('please top up the beds for half a minute'), 'top-up')
  t.equal(find(TOP_UP.triggers.ru[1].replace('{pump}', 'насосу')), 'top-up')
  t.equal(find('грозит ли мороз по температуре воздуха?'), 'frost')
  t.equal(find('Any alerts'), 'list_alerts')
  t.equal(find('give the fan a burst'), undefined)
  t.equal(find('freshen up for 5 minutes'), undefined, 'with no model, a prompt skill is not offered')
  t.equal(
    triggerFinder({ capabilities: [{ name: 'odd', triggers: ['a ( b', '{x}', 'a {new}'] }] })('a b'),
    undefined,
  )
})
