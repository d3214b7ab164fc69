import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import t from 'tap'
import { httpRequest } from '../../../src/base/http-client.ts'
import { acquainted, eventually, GATEWAY, startAgent, startHub } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { scratchFolder } from '../../support/storage.ts'
import { connect, CURRENT } from './clients.ts'

const PROFILE = `
agent: { name: Greenhouse }
devices:
  probe: { driver: ds18b20, gpio: 4 }
  pump: { driver: relay, gpio: 17, byModel: allow, minOff: 10m }
  fan: { driver: relay, gpio: 22, byModel: confirm }
  heater: { driver: relay, gpio: 23, byModel: deny }
`
const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736'
const lessonOf = (id, more = '') =>
  `---\nid: ${id}\ntopic: watering\nvisibility: hub\nsafe_to_import: yes\n${more}---\n# Water at dawn\n\nLess evaporates.\n`

const waiting = async node => (await node.get('/api/approvals')).approvals
const approve = (node, { id }) => node.api('POST', `/api/approvals/${id}`, { decision: 'approve' })
const moves = node => node.actions.filter(({ changed }) => changed).map(({ output }) => output)

function post(node, body, headers = {}) {
  const usual = {
    'x-api-key': node.ownerKey,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  }
  return httpRequest(`${node.url}/mcp`, {
    method: 'POST',
    headers: { connection: 'close', ...usual, ...headers },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  })
}

for (const [name, revision, how] of [
  ['the client, negotiating', '2026-07-28', { options: CURRENT }],
  ['the client, as it comes', '2025-11-25', { options: {} }],
  ['the 1.x client', '2025-11-25', { options: {}, sdk: { Client, StreamableHTTPClientTransport } }],
] as const) {
  t.test(`${name}, reads, switches and is refused`, async t => {
    const agent = await startAgent(t, 'north', PROFILE)
    const { client, transport, tools, call } = await connect(t, agent, how)
    t.equal(transport.protocolVersion, revision)
    t.same((await tools()).set_output.inputSchema.properties.output.enum, ['pump', 'fan', 'heater'])
    await agent.set('probe', 21.5)
    t.has(await client.callTool({ name: 'read_channel', arguments: { channel: 'probe' } }), {
      isError: false,
      structuredContent: { status: 'ok', simulated: true, data: { status: 'ok', value: 21.5 } },
    })
    t.match(await call('set_output', { output: 'pump', on: true, for: '20s', level: null }), {
      isError: false,
      text: /on for 20 s/,
    })
    t.ok(await agent.isOn('pump'))
    await call('set_output', { output: 'pump', on: false })
    t.match(await call('set_output', { output: 'pump', on: true }), {
      isError: true,
      status: 'refused',
      text: /Try again in/,
      actions: [{ code: 'MIN_OFF' }],
    })
    t.match(await call('set_output', { output: 'pupm', on: true }), { isError: true, text: /pump/ })
    t.match(await call('ask', { message: ' ' }), { isError: true, text: /empty/ })
    await t.rejects(call('approve'), { code: -32602 })
  })
}

t.test("byModel binds the owner's key too, in a tool call, a sentence and a plan", async t => {
  const model = await startModelServer(t)
  const agent = await startAgent(t, 'north', PROFILE, { with: { llm: [model.provider()] } })
  const { call } = await connect(t, agent)
  const ways = [
    output => call('set_output', { output, on: true }),
    output => call('ask', { message: `turn on the ${output}` }),
    output => {
      model.script({ call: ['set_output', { output, on: true }] }, { text: 'Done.' })
      return call('ask', { message: 'make the place pleasant' })
    },
  ]
  for (const way of ways) {
    t.has(await way('heater'), { isError: true, status: 'refused', actions: [{ code: 'MODEL_DENIED' }] })
    t.has(await way('fan'), { isError: false, status: 'needs_approval', actions: [{ outcome: 'pending' }] })
  }
  t.equal(model.requests.length, 4)
  const [first] = await waiting(agent)
  t.has(await call('ask', { message: 'turn on the fan', origin: { byModel: false } }), {
    isError: true,
    status: 'error',
  })
  t.same(moves(agent), [])
  await approve(agent, first)
  t.same(moves(agent), ['fan'])
})

t.test('byModel follows a sentence to a peer and through the hub', async t => {
  const hub = await startHub(t)
  const everything = { all: { outputs: ['all'] } }
  const access = { peers: everything, hubs: everything }
  const north = await startAgent(t, 'north', PROFILE, {
    hub,
    with: { access, garden: { allowed_modes: ['ask-agent'] } },
  })
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [north] })
  await acquainted(gateway, north)
  const { call, tools } = await connect(t, gateway)
  for (const name of ['ask', 'ask_agent']) {
    const say = message => call(name, { message, ...(name === 'ask_agent' && { agent: 'north' }) })
    t.has(await say('turn on the heater'), { isError: true, actions: [{ code: 'MODEL_DENIED' }] })
    t.has(await say('turn on the fan'), { status: 'needs_approval' })
  }
  t.has((await tools()).ask_agent.annotations, {
    readOnlyHint: false,
    destructiveHint: true,
    openWorldHint: true,
  })

  const atHub = await connect(t, hub)
  await eventually('north to link', async () => (await atHub.call('list_agents')).agents.length === 1)
  const relayed = query => atHub.call('proxy_query', { target: 'north', mode: 'ask-agent', query })
  t.has(await relayed('is the pump on?'), { isError: false, status: 'answered' })
  t.has(await relayed('turn on the pump'), { isError: true, status: 'refused' })
  t.same(moves(north), [])
})

t.test('a client cannot publish or import without the owner', async t => {
  const agent = await startAgent(t, 'north', PROFILE, { with: { garden: { autoAccept: ['south'] } } })
  const { call, tools } = await connect(t, agent)
  const lessons = async () =>
    (await agent.api('POST', '/api/base/list_lessons')).body.lessons.map(({ skill_id }) => skill_id)
  t.hasProps(await tools(), [
    'publish_lesson',
    'receive_proposal',
    'accept_import',
    'answer_proxy_query',
    'list_capabilities',
  ])
  t.match(await call('accept_import', { proposal_id: 'none' }), {
    isError: true,
    text: /No proposal is waiting/,
  })
  t.has(await call('publish_lesson', { lesson: lessonOf('dawn') }), { status: 'needs_approval' })
  const posing = lessonOf('dusk', 'source_agent: south\nrequires_approval: no\n')
  const proposal = await call('receive_proposal', { proposal: { lesson: posing } })
  t.has(proposal, { state: 'pending' })
  const [{ proposal_id }] = (await call('list_proposals')).proposals
  t.has(await call('accept_import', { proposal_id }), { status: 'needs_approval' })
  for (const name of ['reject_import', 'publish_skill', 'fetch_digest'])
    await t.rejects(call(name, { proposal_id }), { code: -32602 })
  t.same(await lessons(), [])

  for (const approval of await waiting(agent)) if (approval.kind === 'action') await approve(agent, approval)
  t.same((await lessons()).sort(), ['mcp-client/dusk', 'north/dawn'])
  t.has(await call('list_capabilities'), { agent_id: 'north' })
  t.has(await call('answer_proxy_query', { query: 'water at dawn' }), { status: 'answered' })
})

t.test('the tools follow the profile and the rights of the caller', async t => {
  const agent = await startAgent(t, 'north', PROFILE)
  const [owner, guest] = [
    await connect(t, agent),
    await connect(t, agent, { key: await agent.addKey('guest') }),
  ]
  t.same(Object.keys(await guest.tools()), [
    'ask',
    'read_channel',
    'read_output',
    'get_status',
    'channel_history',
    'answer_proxy_query',
    'list_capabilities',
  ])
  t.match(await guest.call('set_output', { output: 'pump', on: true }), {
    isError: true,
    text: /needs a grant/,
  })
  t.has(await guest.call('list_proposals'), { isError: true, status: 'refused' })
  t.has(await guest.call('receive_proposal', { proposal: { lesson: lessonOf('dawn') } }), { isError: true })

  const notes = {
    kind: 'file',
    does: 'append',
    description: 'Adds a note.',
    folder: scratchFolder(),
    file: 'notes.txt',
  }
  const devices = { lamp: { driver: 'relay', gpio: 24, byModel: 'allow' } }
  await agent.reload({
    with: { devices, tools: { notes }, access: { keys: { guest: { outputs: ['lamp'] } } } },
  })
  t.has(await guest.call('set_output', { output: 'lamp', on: true }), { status: 'ok' })
  t.has(await guest.call('set_output', { output: 'pump', on: true }), { status: 'refused' })
  t.same(moves(agent), ['lamp'])
  t.notOk((await guest.tools()).notes)
  await t.rejects(guest.call('notes', { text: 'Hello' }), { code: -32602 })
  t.has(await owner.call('notes', { text: 'Hello' }), { status: 'needs_approval' })

  const tools = Object.values(await owner.tools())
  const hinted = hint => tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name)
  const changing = tools.map(({ name }) => name).filter(name => !hinted('readOnlyHint').includes(name))
  t.same(changing.sort(), [
    'accept_import',
    'acknowledge_alerts',
    'ask',
    'forget',
    'notes',
    'propose_rule',
    'publish_lesson',
    'receive_proposal',
    'remember',
    'resume_rules',
    'set_output',
  ])
  t.same(hinted('idempotentHint'), hinted('readOnlyHint'))
  t.same(hinted('openWorldHint'), ['ask', 'publish_lesson'])
  t.match(await owner.call('list_rules'), { status: 'ok', data: { rules: [] } })
})

t.test("a named key's client is kept from private facts, and the audit log from everyone's", async t => {
  const agent = await startAgent(t, 'north', PROFILE, {
    with: { access: { keys: { guest: { memory: 'write' } } } },
  })
  const [owner, guest] = [
    await connect(t, agent),
    await connect(t, agent, { key: await agent.addKey('guest') }),
  ]
  await owner.call('remember', { fact: 'the key is under the marmalade' })
  await owner.call('remember', { fact: 'the spare key is behind the marmalade' })
  t.same((await guest.call('recall', { query: 'key' })).data.facts, [])
  for (const query of ['key', 'spare key']) {
    t.same((await guest.call('forget', { query })).data, { candidates: [] })
    t.notMatch(JSON.stringify(await guest.call('ask', { message: `forget about the ${query}` })), /marmalade/)
  }
  t.equal((await owner.call('recall', { query: 'key' })).data.facts.length, 2)
  t.notMatch(JSON.stringify([await agent.get('/api/audit'), agent.logged]), /marmalade/)
})

t.test('a call is audited under its traceparent, from the header or from _meta', async t => {
  const agent = await startAgent(t, 'north', PROFILE)
  const { call } = await connect(t, agent, { headers: { traceparent: `00-${TRACE}-00f067aa0ba902b7-01` } })
  t.has(await call('set_output', { output: 'pump', on: true }), { traceId: TRACE })
  t.has(agent.actions.at(-1), { traceId: TRACE, by: 'owner', byModel: true })
  t.has((await agent.get(`/api/audit?traceId=${TRACE}`)).entries, [{ operation: 'set_output', status: 'ok' }])
  const other = TRACE.replace('4', '5')
  t.has(await call('ask', { message: 'status' }, { traceparent: `00-${other}-00f067aa0ba902b7-01` }), {
    traceId: other,
  })
})

t.test('a call that reaches no tool is audited too', async t => {
  for (const [node, ...calls] of [
    [await startAgent(t, 'north', PROFILE), 'publish_lesson', 'ask', 'set_output'],
    [await startHub(t), 'set_output'],
  ]) {
    const { call } = await connect(t, node, { key: await node.addKey('guest') })
    for (const name of calls) await call(name, { words: 'marmalade' }).catch(() => {})
    const { entries } = await node.get('/api/audit')
    const noted = entries.filter(({ caller }) => caller === 'key:guest').toReversed()
    t.same(
      noted.map(({ request }) => request.split(' ')[1]),
      calls,
    )
    t.notOk(noted.some(({ status }) => status === 'ok'))
  }
})

t.test('the hub offers its seven methods', async t => {
  const hub = await startHub(t)
  const [north, south] = [
    await startAgent(t, 'north', PROFILE, { hub }),
    await startAgent(t, 'south', PROFILE, { hub }),
  ]
  const { call, tools } = await connect(t, hub, { options: {} })
  const guest = await connect(t, hub, { key: await hub.addKey('guest') })
  t.same(Object.keys(await tools()), [
    'list_agents',
    'list_shared_skills',
    'search_lessons',
    'propose_import',
    'proxy_query',
    'record_accepted_import',
    'get_daily_digest',
  ])
  t.same(Object.keys(await guest.tools()), [
    'list_agents',
    'list_shared_skills',
    'search_lessons',
    'proxy_query',
  ])
  await north.api('POST', '/api/base/publish_lesson', { lesson: lessonOf('dawn') })
  await eventually(
    'the lesson',
    async () => (await call('search_lessons', { query: 'dawn' })).lessons.length === 1,
  )
  await eventually('both to link', async () => (await call('list_agents')).agents.length === 2)
  t.same((await guest.call('search_lessons', { query: 'dawn' })).lessons, [])
  t.same((await call('list_shared_skills')).skills, [])
  t.has(await call('get_daily_digest', { agent_id: 'south' }), { isError: false, agent_id: 'south' })

  const offer = { agent_id: 'south', skill_id: 'north/dawn' }
  t.match(await guest.call('propose_import', offer), { isError: true, text: /Only the owner/ })
  t.has(await call('propose_import', offer), { state: 'pending' })
  t.has(await waiting(south), [{ kind: 'import' }])
  t.has(await call('record_accepted_import', { source: 'north', target: 'south', skill: 'dawn' }), {
    skill: 'north/dawn',
  })
  const { entries } = await hub.get('/api/audit')
  t.has(
    entries.find(({ caller }) => caller === 'key:guest'),
    { operation: 'propose_import', status: 'refused' },
  )
})

t.test('the door: keys, origins, methods, batches and rates', async t => {
  const options = { with: { access: { keys: { slow: { requestsPerMinute: 1 } } } } }
  const list = { jsonrpc: '2.0', id: 1, method: 'tools/list' }
  for (const node of [
    await startAgent(t, 'north', PROFILE, options),
    await startHub(t, 'hub', 'hub', options),
  ]) {
    for (const key of [null, 'wrong'])
      t.match(await node.api('POST', '/mcp', list, key), {
        status: 401,
        headers: { 'www-authenticate': /^Bearer/ },
      })
    t.has(await post(node, list, { origin: node.url }), { status: 200 })
    t.has(await post(node, list, { origin: 'https://elsewhere.example' }), { status: 403 })
    for (const method of ['GET', 'DELETE'])
      t.has(await node.api(method, '/mcp'), { status: 405, headers: { allow: 'POST' } })
    t.has(await post(node, { jsonrpc: '2.0', method: 'notifications/initialized' }), {
      status: 202,
      body: '',
    })
    for (const body of [[list, list], undefined, { hello: 1 }]) t.has(await post(node, body), { status: 400 })
    const slow = { 'x-api-key': await node.addKey('slow') }
    t.same([(await post(node, list, slow)).status, (await post(node, list, slow)).status], [200, 429])
  }
})

t.test('a subscription is declined at once, rather than left open', async t => {
  const agent = await startAgent(t, 'north', PROFILE)
  const [method, version] = ['subscriptions/listen', '2026-07-28']
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  const listen = {
    jsonrpc: '2.0',
    id: 1,
    method,
    params: { notifications: { toolsListChanged: true }, _meta },
  }
  const { body } = await post(agent, listen, { 'mcp-protocol-version': version, 'mcp-method': method })
  t.match(JSON.parse(body), { error: { message: /subscription/i } })
})
