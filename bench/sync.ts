// What sync costs, with the hub as a process of its own: npm run build && node --import=tsx bench/sync.ts
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { newIdentity } from '../src/access/data-folder.ts'
import { dialDirect } from '../src/modules/sync/link/dial.ts'
import { cardOn } from '../src/access/identity/card.ts'
import { Credentials } from '../src/access/identity/credentials.ts'
import { connectSecurely } from '../src/access/secure-channel.ts'
import { OWNER } from '../src/access/caller.ts'
import { AT_START, PUSH_METHOD, RESUME_METHOD } from '../src/modules/sync/protocol/batch.ts'
import { silentLog as log } from '../src/base/log.ts'
import { systemClock } from '../src/base/system-clock.ts'
import { spanBody } from '../src/modules/sync/bodies.ts'
import { CallChannel } from '../src/modules/sync/link/call-channel.ts'
import { envelopeOf, eventually, MESH_KEY } from '../test/support/mesh.ts'
import { spawnCli } from '../test/support/process.ts'
import { Rig } from '../test/support/rig.ts'
import { scratchFolder } from '../test/support/storage.ts'
import { fridge, historyAt } from '../test/modules/sync/site.ts'

const KEY = 'the-owner-key-of-the-bench'
const ENV = { HERCULES_MESH_KEY: MESH_KEY, HERCULES_API_KEY: KEY }
const AGENTS = 1000
const ROUNDS = 5
const PATIENCE = { timeoutMs: 120_000 }

const countTo = count => Array.from({ length: count }, (_, index) => index)
const seconds = ms => `${(ms / 1000).toFixed(2)} s`
const show = (name, figure) => console.log(`${name.padEnd(62)}${figure}`)
const residentMb = ({ child }) =>
  Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024)

/** Whole seconds on Linux. Unlike the time taken, it does not depend on what else the machine is doing. */
const cpuTime = ({ child }) => String(execFileSync('ps', ['-o', 'time=', '-p', String(child.pid)])).trim()

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** A hub or an agent as a process on loopback. */
async function spawn(command, profile, folder = scratchFolder()) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, `${profile}\nmesh: { mdns: false }`)
  const node = spawnCli([...command, file, '--host', '127.0.0.1', '--port', '0', '--data', folder], {
    env: ENV,
  })
  const [, url] = await node.printed(/"url":"(http:[^"]+)".*"ownerKeyIn"/)
  const call = async (path, body?) => {
    const request = {
      method: body ? 'POST' : 'GET',
      headers: { 'x-api-key': KEY },
      body: JSON.stringify(body),
    }
    return (await fetch(url + path, request)).json()
  }
  return { ...node, url, get: call, post: call }
}

async function backlog(samples) {
  const rig = new Rig(fridge({ every: '12s', hub: 'url: 127.0.0.1:1' }), { env: ENV })
  await rig.start()
  await rig.advance((samples / 2) * 12_000)
  await rig.stop()
  const hub = await spawn(['hub'], '')
  const agent = await spawn(['run', '--simulate'], fridge({ hub: `url: "${hub.url}"` }), rig.folder)
  const peaks = [0, 0]
  const ms = await timed(() =>
    eventually(
      'the backlog to drain',
      async () => {
        ;[agent, hub].forEach((node, index) => (peaks[index] = Math.max(peaks[index], residentMb(node))))
        return (await hub.get('/api/fleet/fridge')).waiting?.samples === 0
      },
      150_000,
    ),
  )
  const held = (await historyAt(hub, '/api/fleet/fridge/history/inside?limit=10000')).samples.length
  if (held < samples / 2) throw new Error(`The hub has only ${held} samples of one channel.`)
  show(`${samples} samples, from the agent's start to the hub's disk`, seconds(ms))
  show('  most resident memory: agent, hub', peaks.map(mb => `${mb} MB`).join(', '))
  show('  processor time, with starting: agent, hub', [agent, hub].map(cpuTime).join(', '))
  await Promise.all([agent.stop(), hub.stop()])
}

/** An identity, a TLS link and a queue's two calls: all that a hub's link sees of an agent. */
async function simulatedAgent(credentials, target, clock) {
  const { id } = credentials
  const access = { credentials, trust: { trusts: () => true }, authenticator: { identify: () => OWNER } }
  const connection = await dialDirect(access, target)
  const answer = ({ requestId }) => ({
    requestId,
    status: 'ok',
    agent: id,
    mode: 'skill',
    result: { text: '4 °C', confidence: 1 },
    traceId: id,
  })
  const session = await new Promise(resolve => {
    const options = { handlers: new Map([['intent', answer]]), admit() {}, clock, log, onClose() {} }
    const opening = new CallChannel(connection, { ...options, onOpen: () => resolve(opening) })
  })
  const about = { version: '0.1.0', name: id, timezone: 'UTC' }
  await session.call(RESUME_METHOD, { lineage: id, cursors: AT_START, offered: 0, about }, PATIENCE)
  const none = { samples: 0, records: 0 }
  const queue = { waiting: none, lost: none, storageFailing: false }
  const block = { epoch: id, block: 1, steady: 0, era: null, correction: null, simulated: 1 }
  /** A minute of five channels that are read every 30 s. */
  const push = round => {
    const rows = [1, 2].map(n => ({ seq: 2 * round + n, at: Date.now() + n, value: Math.random() }))
    const items = countTo(5).map(n => ({
      lane: 'sample',
      name: `c${n}`,
      position: 0,
      body: spanBody({ ...block, channel: `c${n}`, rows }),
    }))
    const [after, through] = [round, round + 1].map(n => ({ ...AT_START, sample: 10 * n }))
    return session.call(PUSH_METHOD, { lineage: id, after, through, items, complete: [], queue }, PATIENCE)
  }
  return { push, session }
}

async function crowd() {
  const cards = countTo(AGENTS).map(
    n => new Credentials({ ...newIdentity(), id: `agent-${n}`, role: 'agent', meshKey: MESH_KEY, log }),
  )
  const hub = await spawn(['hub'], '')
  const address = { host: '127.0.0.1', port: Number(new URL(hub.url).port) }
  const probe = await connectSecurely(address, undefined)
  const target = { address, card: cardOn(probe) }
  probe.destroy()
  const clock = systemClock({ batteryClock: true })
  const idleMb = residentMb(hub)
  const agents = []
  const joinAll = async lane => {
    for (let n = lane; n < AGENTS; n += 25) agents.push(await simulatedAgent(cards[n], target, clock))
  }
  show(
    `${AGENTS} new agents link over mutual TLS`,
    seconds(await timed(() => Promise.all(countTo(25).map(joinAll)))),
  )
  show("  the hub's processor time so far", cpuTime(hub))
  const rounds = []
  for (const round of countTo(ROUNDS))
    rounds.push(await timed(() => Promise.all(agents.map(({ push }) => push(round)))))
  show(`  all send a minute's samples at once (slowest of ${ROUNDS})`, seconds(Math.max(...rounds)))
  let fleet
  show('  GET /api/fleet', seconds(await timed(async () => (fleet = await hub.get('/api/fleet')))))
  show(
    '  a request to one of them',
    seconds(await timed(() => hub.post('/api/fleet/agent-7/intent', envelopeOf('?')))),
  )
  show(
    '  online, with nothing rejected',
    fleet.agents.filter(({ online, rejected }) => online && !rejected).length,
  )
  show("  the hub's resident memory: before, after", `${idleMb} MB, ${residentMb(hub)} MB`)
  show("  the hub's processor time in all", cpuTime(hub))
  for (const { session } of agents) session.close('Done.')
  await hub.stop()
}

await backlog(100_000)
await backlog(400_000)
await crowd()
