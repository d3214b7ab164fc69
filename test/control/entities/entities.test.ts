import t from 'tap'
import { connect } from '../../modules/mcp/clients.ts'
import { samplesIn } from '../../modules/metrics/scrape.ts'
import { startBroker } from '../../public-names/broker.ts'
import { eventually } from '../../support/mesh.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'
import { counterModule } from './counter.ts'

const COOP = 'agent: { id: coop }\n'

async function startCoop(t, more = '', options = {}) {
  const counter = counterModule(options)
  const rig = await startRig(t, COOP + more, { modules: [counter.module] })
  counter.add()
  return { ...counter, rig, put: (body, headers?) => rig.api('PUT', '/api/controls/eggs', body, headers) }
}

async function mcpOf(t, rig) {
  return connect(t, { url: await rig.server.listen({ host: '127.0.0.1', port: 0 }), ownerKey: OWNER_KEY })
}

t.test('with no controls, no reply speaks of them', async t => {
  const rig = await startRig(t, 'greenhouse')
  t.strictSame(Object.keys(await rig.get('/api/devices')), ['channels', 'outputs', 'simulated'])
  t.notOk('controls' in (await rig.get('/api/about')))
  t.strictSame(Object.keys((await rig.get('/agent.manifest.json')).vocabulary), [
    'places',
    'sensors',
    'outputs',
  ])
  const { status, body } = await rig.api('PUT', '/api/controls/pump', { on: true })
  t.strictSame([status, body.error.message], [404, 'There is no control "pump". There are: none.'])
})

t.test('a new kind is among the devices, in the manifest and in the metrics', async t => {
  const { rig } = await startCoop(t)
  t.strictSame((await rig.get('/api/devices')).controls, {
    eggs: { kind: 'counter', count: 1, step: 1, direction: 'up' },
  })

  const { vocabulary, capabilities, gateway } = await rig.get('/agent.manifest.json')
  t.strictSame(vocabulary.controls, [{ id: 'eggs', names: ['eggs', 'яйца'], kind: 'counter' }])
  t.strictSame(capabilities.find(({ name }) => name === 'set_counter').triggers, [
    'reset the eggs',
    'сбрось яйца',
  ])
  t.equal(gateway, undefined)

  const samples = Object.entries(samplesIn(await rig.get('/metrics')))
  t.strictSame(Object.fromEntries(samples.filter(([name]) => name.startsWith('hercules_counter'))), {
    'hercules_counter_count{counter="eggs"}': 1,
    'hercules_counter_step{counter="eggs"}': 1,
    'hercules_counter_direction{counter="eggs",direction="up"}': 1,
    'hercules_counter_direction{counter="eggs",direction="down"}': 0,
  })
})

t.test('a command is checked, run and audited', async t => {
  const { rig, put, causes } = await startCoop(t)
  t.strictSame((await put({ do: 'reset' })).body, { kind: 'counter', count: 0, step: 1, direction: 'up' })
  t.has(causes[0], { by: 'owner', reason: 'PUT /api/controls/eggs {"do":"reset"}' })
  t.has((await rig.get('/api/audit')).entries[0], { caller: 'owner', operation: 'set_counter', status: 'ok' })

  for (const [body, status, message] of [
    [{ do: 'reset' }, 409, 'It is at zero already.'],
    [{ step: 13 }, 400, 'The step of eggs cannot be more than 12.'],
    [{ step: 0 }, 400, 'The step of eggs cannot be less than 1.'],
    [{ direction: 'constructor' }, 400, 'The direction of eggs must be one of: up, down.'],
    [{ counter: 'hens', step: 2 }, 400, 'counter is not a known field. Remove it.'],
    [{}, 400, 'The command is empty. Send one such as {"do":"reset"}.'],
  ]) {
    const reply = await put(body)
    t.strictSame([reply.status, reply.body.error.message], [status, message])
  }
  t.equal(causes.length, 1)
})

t.test('a key commands it only with the grant', async t => {
  const { rig, put, state } = await startCoop(t, 'access: { keys: { farmer: { outputs: [coop/eggs] } } }')
  const keyOf = async name => (await rig.api('POST', '/api/keys', { name })).body.key
  const [viewer, farmer] = [await keyOf('viewer'), await keyOf('farmer')]
  t.strictSame([(await put({ step: 6 }, { 'x-api-key': viewer })).status, state.step], [403, 1])
  t.strictSame([(await put({ step: 6 }, { 'x-api-key': farmer })).status, state.step], [200, 6])
})

t.test('an MCP client reads it, and its command waits for the owner', async t => {
  const { rig, state, causes } = await startCoop(t)
  const { tools, call } = await mcpOf(t, rig)
  t.strictSame(Object.keys((await tools()).set_counter.inputSchema.properties), [
    'counter',
    'do',
    'step',
    'direction',
  ])
  t.equal((await call('get_status')).data.controls.eggs.count, 1)
  t.equal((await call('set_counter', { counter: 'eggs', step: 99 })).status, 'error')
  t.strictSame(
    [(await call('set_counter', { counter: 'eggs', do: 'reset' })).status, state.count],
    ['needs_approval', 1],
  )

  const { approvals } = await rig.get('/api/approvals')
  t.equal(approvals.length, 1)
  await rig.api('POST', `/api/approvals/${approvals[0].id}`, { decision: 'approve' })
  t.strictSame([state.count, causes[0].byModel], [0, true])
})

t.test('byModel allows or denies it', async t => {
  for (const [byModel, expected] of [
    ['allow', ['ok', 0]],
    ['deny', ['refused', 1]],
  ]) {
    const { rig, state } = await startCoop(t, '', { byModel })
    const { status } = await (await mcpOf(t, rig)).call('set_counter', { counter: 'eggs', do: 'reset' })
    t.strictSame([status, state.count], expected)
  }
})

t.test('Home Assistant finds it, follows it and commands it', async t => {
  const broker = await startBroker(t)
  const mqtt = outputs => `mqtt: { url: "${broker.url}", outputs: [${outputs}] }`
  const { rig, add, state } = await startCoop(t, mqtt('all'))
  await rig.runtime.modules.start()
  const last = topic => String(broker.published.get(topic)?.payload)
  const says = (leaf, text) =>
    eventually(`${leaf} to be ${text}`, () => last(`hercules/coop/${leaf}`) === text)
  const send = (leaf, text) => broker.send(`hercules/coop/eggs/${leaf}`, text)
  const components = () => JSON.parse(last('homeassistant/device/hercules_coop/config')).components
  const found = () => Object.fromEntries(Object.values(components()).map(it => [it.name, it]))

  await says('status', 'online')
  t.has(found(), {
    Eggs: { platform: 'sensor', state_topic: 'hercules/coop/eggs/state' },
    'Eggs step': { platform: 'number', command_topic: 'hercules/coop/eggs/step/set', min: 1, max: 12 },
    'Eggs direction': { platform: 'select', options: ['up', 'down'] },
    'Eggs reset': { platform: 'button', command_topic: 'hercules/coop/eggs/set' },
  })
  send('step/set', '6')
  await says('eggs/step', '6')
  add()
  await says('eggs/state', '7')
  send('set', found()['Eggs reset'].payload_press)
  await says('eggs/state', '0')
  send('set', 'ON')
  await says('refusal', 'eggs: Send JSON such as {"do":"reset"}.')

  await rig.reload(COOP + mqtt(''))
  send('direction/set', 'down')
  await says('refusal', 'eggs: The broker may not switch it. List it under mqtt.outputs in the profile.')
  t.strictSame(
    [state.direction, found()['Eggs step'].platform, found()['Eggs reset']],
    ['up', 'sensor', undefined],
  )
})

t.test("a module's entity never hides an output that has its id", async t => {
  const { rig } = await startCoop(t, 'devices: { eggs: { driver: relay, gpio: 17 } }')
  const { outputs, controls } = await rig.get('/api/devices')
  t.strictSame([Object.keys(outputs), controls], [['eggs'], undefined])
  t.has(
    rig.logged.findLast(({ level }) => level === 'error'),
    { message: 'The counter "eggs" is left out, because another device has its id' },
  )
})
