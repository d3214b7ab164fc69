/** What a running agent and hub show to others. The tests share one site, and the last one stops it. */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import t from 'tap'
import { WebSocket } from 'ws'
import { stringify } from 'yaml'
import { connect } from '../modules/mcp/clients.ts'
import { eventually } from '../support/namespaces.ts'
import { assertPinned, propertiesOf } from './pinned.ts'
import { startSite } from './site.ts'

const { agent, hub, model, broker } = await startSite(t)
const nodes = Object.entries({ agent, hub })
const { version } = await agent.json('GET', '/agent.manifest.json')

const yamlOf = value =>
  stringify(value, { sortMapEntries: true, lineWidth: 0 }).replaceAll(version, 'VERSION')
const signature = (name, schema) => `${name} ${propertiesOf(schema)}`.trim()

async function askModel() {
  const payload = { message: 'Compose a limerick about otters' }
  await agent.json('POST', '/api/mesh/intent', {
    requestId: randomUUID(),
    sender: 'test',
    intent: 'ask',
    payload,
  })
  return model.requests.at(-1).body
}

for (const [role, node] of nodes) {
  t.test(`the ${role}'s manifest`, async t => {
    const manifest = await node.json('GET', '/agent.manifest.json')
    const text = yamlOf(manifest).replace(/127\.0\.0\.1:\d+/g, 'ADDRESS')
    assertPinned(t, `${role}-manifest.txt`, [text.replace(manifest.fingerprint, 'FINGERPRINT')])
  })

  t.test(`the ${role}'s MCP tools`, async t => {
    const tools = Object.values(await (await connect(t, node)).tools())
    assertPinned(t, `${role}-mcp.txt`, tools.map(tool => signature(tool.name, tool.inputSchema)).sort())
  })
}

t.test('the tools that a model is offered', async t => {
  const tools = (await askModel()).tools.map(({ function: tool }) => signature(tool.name, tool.parameters))
  assertPinned(t, 'model-tools.txt', tools.sort())
})

t.test('MQTT topics and discovery', async t => {
  const discovery = 'homeassistant/device/hercules_shed/config'
  const awaited = [discovery, ...['status', 'probe/state', 'door/state'].map(leaf => `hercules/shed/${leaf}`)]
  await eventually('the first states', () => awaited.every(topic => broker.published.has(topic)))
  // Messages leave in order, so once the last change has arrived, so has all that was queued before it.
  await agent.json('PUT', '/api/simulation/channels/door', { value: 1 })
  await agent.json('PUT', '/api/simulation/channels/probe', { value: 21.5 })
  const stateOf = id => String(broker.published.get(`hercules/shed/${id}/state`).payload)
  await eventually('the held values', () => stateOf('door') === 'ON' && stateOf('probe') === '21.5')
  const describe = ({ topic, retain }) => `${topic}${retain ? ' (retained)' : ''}`
  assertPinned(t, 'mqtt-topics.txt', [
    `will ${describe(broker.will)}: ${broker.will.payload}`,
    ...[...broker.subscribed].map(topic => `subscribes ${topic}`).sort(),
    ...[...broker.published.values()]
      .map(message => `publishes ${describe(message)}${wordsOf(message)}`)
      .sort(),
  ])
  assertPinned(t, 'mqtt-discovery.txt', [yamlOf(JSON.parse(broker.published.get(discovery).payload))])
})

/** A JSON payload by its keys, and any other as it is. */
function wordsOf({ payload }) {
  const text = String(payload)
  return text.startsWith('{') ? `: { ${Object.keys(JSON.parse(text)).sort().join(', ')} }` : `: ${text}`
}

for (const [role, node] of nodes) {
  t.test(`the ${role}'s metrics`, async t => {
    // A metric with no sample is left out, so there must have been a request.
    await askModel()
    const text = await (await node.call('GET', '/metrics')).text()
    const families = text
      .split('# TYPE ')
      .slice(1)
      .map(family => {
        const labels = [...new Set(family.match(/(?<=[{,])\w+(?==")/g))].sort()
        return [family.split('\n')[0], ...labels].join(' ')
      })
    assertPinned(t, `${role}-metrics.txt`, families.sort())
  })
}

/** These routes decide whom to refuse once they have read a valid request. The others get no body, and do little. */
const VALID = {
  'PUT /api/outputs/{id}': { id: 'pump', body: { on: false } },
  'PUT /api/mesh/facts': { body: { revision: 1, facts: [] } },
  'PUT /api/registry/lease': { body: { port: 1 } },
}

/** Those whom a route answers with anything but 401 or 403. */
async function whoMayCall(node, method, path) {
  const { id = 'x', body } = VALID[`${method} ${path}`] ?? {}
  const admitted = []
  for (const [caller, key] of Object.entries({ anonymous: null, ...node.keys, owner: node.ownerKey })) {
    const response = await node.call(method, path.replace(/\{\w+\}/g, id), { key, body })
    const { status } = response
    await response.body?.cancel()
    if (status === 429) throw new Error(`${method} ${path} was not tried for ${caller}: too many requests.`)
    if (status !== 401 && status !== 403) admitted.push(caller)
  }
  return admitted.join(' ') || 'none of these'
}

function inputOf({ parameters, requestBody }) {
  const query = parameters.filter(parameter => parameter.in === 'query').map(({ name }) => name)
  const body = requestBody && propertiesOf(requestBody.content['application/json'].schema)
  return [query.length > 0 && `  query: ${query.sort().join(' ')}`, body && `  body: ${body}`].filter(Boolean)
}

for (const [role, node] of nodes) {
  t.test(`the ${role}'s routes, and who may call each`, async t => {
    const { paths } = await node.json('GET', '/openapi.json')
    const lines = []
    for (const path of Object.keys(paths).sort()) {
      for (const name of Object.keys(paths[path]).sort()) {
        const method = name.toUpperCase()
        lines.push(
          `${method} ${path}: ${await whoMayCall(node, method, path)}`,
          ...inputOf(paths[path][name]),
        )
      }
    }
    assertPinned(t, `${role}-routes.txt`, lines)
  })
}

t.test("the hub's WebSocket for agents, which OpenAPI cannot describe", async t => {
  const socket = new WebSocket(`${hub.url}/api/link?agent=shed`)
  const [error] = await once(socket, 'error')
  t.equal(error.message, 'Unexpected server response: 401', 'it is there, and wants a credential')
})

for (const [role, node] of nodes) {
  t.test(`the ${role}'s schema services, in the order in which a new database gets them`, async t => {
    await node.stop()
    const db = new Database(join(node.folder, 'hercules.db'), { readonly: true })
    t.teardown(() => db.close())
    const services = db.prepare('SELECT service FROM migrations ORDER BY rowid').pluck().all()
    assertPinned(t, `${role}-schemas.txt`, services)
  })
}
