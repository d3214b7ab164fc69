/** A day in the life of an agent and its hub, told through their APIs, that leaves something in every table. */
import assert from 'node:assert/strict'
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { backUp } from '../../src/commands/backup/backup.ts'
import { runHub } from '../../src/commands/run/run-hub.ts'
import { runAgent } from '../../src/commands/run/run-agent.ts'
import { HOUR } from '../../src/base/duration.ts'
import { SimulatedClock } from '../../src/base/simulated-clock.ts'
import { systemClock } from '../../src/base/system-clock.ts'
import { join as joinHub, lesson, share, viaHub } from '../modules/garden/support.ts'
import { Pupil, read, run } from '../modules/learning/support.ts'
import { OTHER_KEY, startWebhook } from '../modules/mesh/doubles.ts'
import { bundleOf, filesOf, FROST, FROST_TESTS } from '../modules/skill-packages/support.ts'
import { acquainted, envelopeOf, eventually, FRIDGE, GATEWAY, MeshNode, startAgent } from '../support/mesh.ts'
import { startModelServer } from '../support/model-server.ts'
import { OWNER_KEY, Rig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'
import { person, startBotServer } from '../modules/telegram/bot-server.ts'
import { environment, open, VALUES } from './folders.ts'
import { syncOf } from '../support/parts.ts'

const ROTATED_KEY = 'a-rotated-mesh-key-that-is-only-test-data'

async function send(node, method, path, body?, key?) {
  const answer = await node.api(method, path, body, key)
  assert(answer.status < 300, `${method} ${path}: ${JSON.stringify(answer.body)}`)
  return answer.body
}

const post = (node, path, body?, key?) => send(node, 'POST', path, body, key)
const approve = (node, id) => post(node, `/api/approvals/${id}`, { decision: 'approve' })

/** Fills `out` with each role's folder, backup and profile. Gives what a test needs to know of them. */
export async function tell(t, out: string) {
  const [model, webhook] = [await startModelServer(t), await startWebhook(t)]
  const env = { ...environment(webhook.url), MODEL: model.url }
  const bots = { agent: await startBotServer(t, systemClock()), hub: await startBotServer(t, systemClock()) }
  const live = join(scratchFolder(), 'agent')
  const folders = { agent: live, hub: join(out, 'hub') }
  for (const [role, folder] of Object.entries(folders)) {
    cpSync(new URL(`${role}.yaml`, import.meta.url), join(out, `${role}.yaml`))
    mkdirSync(folder)
    writeFileSync(join(folder, 'owner.key'), `${OWNER_KEY}\n`)
  }
  const profileOf = role => readFileSync(join(out, `${role}.yaml`), 'utf8')
  const start = (run, id, role, more = {}) => {
    const node = new MeshNode(t, run, id, profileOf(role), {
      folder: folders[role],
      env: { ...env, BOT: bots[role].url, ...more },
    })
    return Object.assign(node, { ownerKey: OWNER_KEY }).start()
  }

  await hoursAlone(
    new Rig(profileOf('agent'), { folder: live, env, values: VALUES, start: Date.now() - 5 * HOUR }),
    webhook,
  )
  const hub = await start(runHub, 'hub', 'hub')
  const north = await start(runAgent, 'north', 'agent', { HUB: hub.url })
  const south = await joinHub(t, hub, 'south', { garden: { allowed_modes: ['consilium'] } }, FRIDGE)
  await acquainted(north, south, hub)
  await north.set('soil', VALUES.soil)

  const keys = { agent: await keysOf(north), hub: await keysOf(hub) }
  await atHome(north, model, keys.agent.named)
  await withOthers(t, { north, south, hub, model }, keys.hub.named)
  await pair(north, bots.agent)
  await pair(hub, bots.hub)

  // A restart empties the write-ahead log, so that the one that is kept holds only what follows.
  for (const node of [north, south, hub]) await send(node, 'PUT', '/api/mesh/key', { key: ROTATED_KEY })
  await north.restart()
  await acquainted(north, south, hub)
  const repeated = envelopeOf('remember that the last word was never checkpointed')
  await post(north, '/api/mesh/intent', repeated)
  await leaveReplyOwed({ north, south, model })
  await south.stop()
  await post(hub, '/api/hub/propose_import', { agent_id: 'south', skill_id: 'north/frost' })
  await eventually('the hub to have it all', async () => {
    await north.runtime.records.store.flush()
    const { linked, waiting } = await north.get('/api/sync')
    return linked && waiting.samples + waiting.records === 0
  })
  await hub.stop()

  // Copied while it runs, the agent's folder is as a power cut leaves it.
  await north.runtime.records.store.flush()
  cpSync(live, join(out, 'agent'), { recursive: true })
  await backUp({ folder: live, file: join(out, 'agent.backup'), clock: new SimulatedClock(Date.now()) })
  await north.stop()

  const endedAt = await hubAlone(await open(t, out, { role: 'hub', at: Date.now() }))
  await backUp({ folder: folders.hub, file: join(out, 'hub.backup'), clock: new SimulatedClock(endedAt) })
  const fingerprints = { agent: north.fingerprint, hub: hub.fingerprint }
  return { endedAt: new Date(endedAt).toISOString(), fingerprints, keys, repeated }
}

/** On simulated time: samples, a probe that fails, a rule that waters, a message that is refused and one that waits. */
async function hoursAlone(rig, webhook) {
  webhook.status = 400
  await rig.start()
  await rig.advance('1h')
  rig.unplug('soil')
  await rig.advance('50m')
  await eventually('a lost message', async () => {
    await rig.advance('10s')
    return (await rig.get('/api/alerts')).outbox.some(({ lost }) => lost > 0)
  })
  webhook.status = 503
  rig.set('soil', 25)
  await rig.advance('12m')
  rig.set('soil', VALUES.soil)
  await rig.advance('1h')
  await rig.stop()
}

async function keysOf(node) {
  const { token } = await post(node, '/api/sessions', { key: OWNER_KEY })
  return { named: await node.addKey('panel'), session: token }
}

async function pair(node, bot) {
  await eventually('the bot', async () => (await node.get('/api/telegram')).bot)
  bot.write(person(101, 'Owner'), `/start ${(await post(node, '/api/telegram/pairing')).code}`)
  await eventually('the chat', async () => (await node.get('/api/telegram')).chats.length > 0)
}

async function atHome(north, model, key) {
  // First, because nothing is learned in a conversation that has touched a private fact.
  const pupil = new Pupil(north, model)
  for (const n of [10, 20, 30]) await pupil.solve(`pamper the ferns for ${n} seconds`, run('mister', `${n}s`))
  await pupil.approve()
  for (const _ of [1, 2, 3]) await pupil.solve('size up the beds', read('soil'))
  await pupil.decide((await pupil.proposals())[0], 'reject')
  for (const _ of [1, 2, 3]) await pupil.solve('sniff the breeze', read('air.humidity'))
  await send(north, 'PUT', '/api/outputs/mister', { on: false })

  await north.ask('remember that запасной ключ в сарае')
  const { id } = await post(north, '/api/facts', { text: 'The tank holds 200 litres.' })
  await send(north, 'PUT', `/api/facts/${id}`, { shared: true })
  await post(north, '/api/skills/import', bundleOf(filesOf(FROST, FROST_TESTS), 'frost'))
  const second = filesOf({ ...FROST, description: 'Warns of frost.' }, FROST_TESTS, {
    'README.md': '# Frost\n',
  })
  await post(north, '/api/skills/import', { ...bundleOf(second, 'frost'), version: 2, replace: true })
  const rule = { when: 'air.temperature > 30', hold: 'fan' }
  await approve(north, (await post(north, '/api/proposed-rules', { id: 'hot', rule })).approval)

  model.script({ text: 'Basil.' })
  await north.ask('which herb suits a windowsill?', { key })
  await post(north, '/api/feedback', { verdict: 'good' })
  await post(north, '/api/reflection')
}

async function withOthers(t, { north, south, hub, model }, hubKey) {
  assert.equal((await north.ask('how cold is the fridge?')).agent, 'south')
  const { id } = await post(south, '/api/facts', { text: 'The fridge is defrosted in March.' })
  await send(south, 'PUT', `/api/facts/${id}`, { shared: true })
  await eventually('the fact', async () =>
    (await north.get('/api/facts')).facts.some(it => it.source === 'south'),
  )

  await share(north, 'dawn', '# Water at dawn\n\nLess water is lost to the sun.', { visibility: 'public' })
  await post(north, '/api/base/publish_lesson', {
    lesson: lesson('own', 'Поливать по средам.', { visibility: 'private' }),
  })
  await post(north, '/api/base/publish_skill', { name: 'frost', visibility: 'hub' })
  for (const name of ['doors', 'ice'])
    await share(south, name, `Mind the ${name} when you water.`, { visibility: 'public' })
  const offer = skill_id => post(hub, '/api/hub/propose_import', { agent_id: 'north', skill_id })
  await post(north, '/api/base/accept_import', { proposal_id: (await offer('south/doors')).proposal_id })
  await offer('south/ice')
  await eventually('the import', async () => (await viaHub(hub, 'list_imports')).imports.length > 0)

  model.script({ text: '{"summary":"At dawn.","agreements":[],"disagreements":[]}' })
  const question = { target: ['north', 'south'], query: 'water', mode: 'consilium' }
  const compared = await post(hub, '/api/hub/proxy_query', question, hubKey)
  assert.equal(compared.answer, 'At dawn.', JSON.stringify(compared))
  mkdirSync(join(north.folder, 'requests'), { recursive: true })
  writeFileSync(join(north.folder, 'requests/water.md'), 'target: north\nmode: search-only\nquery: water\n')
  await eventually('the answer', () => existsSync(join(north.folder, 'requests/water.answer.md')))

  // As from a later release, since a hub refuses nothing that this one sends.
  const { publications } = syncOf(south.runtime)
  await south.runtime.records.store.commit(() => publications.put('unheard-of', 'one', {}))
  await eventually('the rejection', async () => (await south.get('/api/sync')).rejected > 0)

  const stranger = await startAgent(t, 'stranger', GATEWAY, { hub, meshKey: OTHER_KEY })
  await eventually('the stranger', async () => (await hub.get('/api/approvals')).approvals.length > 0)
  await stranger.stop()
}

/** A peer is promised an answer that the model never gives. */
async function leaveReplyOwed({ north, south, model }) {
  const asked = model.requests.length
  model.script({ hang: true })
  const body = envelopeOf('tell a story about moles', { replyTo: `${south.url}/api/mesh/callback` })
  const [contact] = south.peer(north).links
  await contact.call({ method: 'POST', path: '/api/mesh/intent', body, signal: AbortSignal.timeout(20_000) })
  await eventually('the model to be asked', () => model.requests.length > asked)
}

/** Its agents fall silent. The first alert is refused, and the next one waits. */
async function hubAlone(hub) {
  await hub.runtime.modules.start()
  for (const [status, count] of [
    [400, 'lost'],
    [503, 'waiting'],
  ] as const) {
    hub.webhook.status = status
    await eventually(`a message to be ${count}`, async () => {
      await hub.clock.advance(count === 'lost' ? '10s' : '10m')
      return hub.runtime.records.outbox.status().some(queue => queue[count] > 0)
    })
  }
  await hub.stop()
  return Math.round(hub.clock.now())
}
