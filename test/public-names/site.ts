/** The built program as a hub and an agent with every feature on but NATS and mDNS, all on loopback. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startModelServer } from '../support/model-server.ts'
import { eventually } from '../support/namespaces.ts'
import { spawnCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
import { startBroker } from './broker.ts'

const OWNER_KEY = 'the-owner-key-of-the-public-names'
const ENV = { HERCULES_API_KEY: OWNER_KEY, HERCULES_MESH_KEY: 'the-mesh-key-of-the-tests-0123456789abcdef' }

/** API keys by name. With no grant a key has every capability, so `narrow` is there to lack them. */
const GRANTS = {
  narrow: { capabilities: ['read_channel'] },
  plain: {},
  logs: { logs: true },
  conversations: { conversations: true },
  granted: { capabilities: ['all'], outputs: ['all'], memory: 'write', logs: true, conversations: true },
}

/** The model's server stands in for Telegram's too, and answers it with 404. */
const shared = model => `
llm: { provider: openai, url: "${model.url}/v1", model: scripted }
telegram: { url: "${model.url}", token: "7000000001:AAH-made-up_secret-of-the-test-bot0" }
access: { keys: ${JSON.stringify(GRANTS)} }
`

const HUB = `
agent: { id: hub, name: Hub }
mesh: { mdns: false }
`

const NEIGHBOUR = `
agent: { id: barn }
mesh: { mdns: false }
devices:
  hay: { driver: ds18b20, gpio: 4 }
`

const agentProfile = (hub, neighbour, broker) => `
agent: { id: shed, name: Shed, description: Every kind of device., timezone: UTC }
mesh: { mdns: false, group: yard, grpc: { port: 0 }, peers: "${neighbour.url}" }
hub: { url: "${hub.url}" }
mqtt: { url: "${broker.url}", outputs: [pump, lamp, fan, vent] }
devices:
  probe: { driver: ds18b20, gpio: 4, names: [probe, датчик], simulate: { typical: 20, swing: 0 } }
  door: { driver: gpio-input, gpio: 5 }
  pump: { driver: relay, gpio: 17, maxOn: 1m, byModel: allow, expect: { that: probe > 0, within: 30s } }
  lamp: { driver: pwm, gpio: 18, kind: light }
  fan: { driver: relay, gpio: 22, kind: fan }
  vent: { driver: pwm, gpio: 13, kind: valve }
  heater: { driver: relay, gpio: 23, kind: heater, maxOn: 1h }
rules:
  frost: { when: probe < -40, hold: heater }
tools:
  notes: { kind: file, description: Read the notes., folder: "${scratchFolder()}", file: notes.txt }
`

async function startNode(t, command: string[], profile: string) {
  const [folder, file] = [scratchFolder(), join(scratchFolder(), 'profile.yaml')]
  writeFileSync(file, profile)
  const where = ['--host', '127.0.0.1', '--port', '0', '--data', folder]
  const program = spawnCli([...command, file, ...where], { env: ENV })
  t.teardown(program.kill)
  // If the site fails to start, the file ends before any teardown.
  process.once('exit', () => program.child.kill('SIGKILL'))
  const [, url] = await program.printed(/"url":"(http:[^"]+)".*"ownerKeyIn"/)
  /** As the owner, unless another `key` is given. Null sends none. */
  const call = (method, path, { key = OWNER_KEY, body } = {}) =>
    fetch(url + path, { method, headers: key ? { 'x-api-key': key } : {}, body: JSON.stringify(body) })
  const json = async (method, path, body?) => (await call(method, path, { body })).json()
  const keys = {}
  for (const name of Object.keys(GRANTS)) keys[name] = (await json('POST', '/api/keys', { name })).key
  return { url, folder, ownerKey: OWNER_KEY, keys, call, json, stop: program.stop }
}

/** Some tools are offered only while there is a rule to remove, or a lesson to accept. */
async function giveToolsWork(agent) {
  const rule = { when: 'probe > 90', hold: 'fan' }
  await agent.json('POST', '/api/proposed-rules', { id: 'cool', rule })
  const { approvals } = await agent.json('GET', '/api/approvals')
  await agent.json('POST', `/api/approvals/${approvals[0].id}`, { decision: 'approve' })
  const lesson =
    '---\ntopic: watering\nvisibility: hub\nsafe_to_import: yes\n---\n# Water at dawn\n\nLess evaporates.\n'
  await agent.json('POST', '/api/base/receive_proposal', { proposal: { lesson } })
}

export async function startSite(t) {
  const [model, broker] = [await startModelServer(t), await startBroker(t)]
  model.always({ text: 'Hello.' })
  const [hub, neighbour] = await Promise.all([
    startNode(t, ['hub'], HUB + shared(model)),
    startNode(t, ['run', '--simulate'], NEIGHBOUR),
  ])
  const agent = await startNode(
    t,
    ['run', '--simulate'],
    agentProfile(hub, neighbour, broker) + shared(model),
  )
  const says = async (node, line) => line.test(await (await node.call('GET', '/metrics')).text())
  await eventually('the link', () => says(agent, /^hercules_sync_linked 1/m))
  await eventually("the agent's first report", () => says(hub, /^hercules_fleet_sync_waiting/m))
  for (const node of [agent, hub]) await eventually('a peer', () => says(node, /^hercules_peer_online.* 1/m))
  await eventually('the neighbour', () => says(agent, /^hercules_peer_online\{peer="barn".* 1/m))
  await giveToolsWork(agent)
  return { agent, hub, model, broker }
}
