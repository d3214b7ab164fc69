import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { envelopeOf, FRIDGE, GATEWAY, GREENHOUSE, MESH_KEY } from '../support/mesh.ts'
import { addHost, addLan, eventually, requireProgram } from '../support/namespaces.ts'
import { CLI } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
import { watch } from './mdns/rig.ts'

const OWNER_KEY = 'the-owner-key-of-the-interop-tests'
const QUESTION = 'how cold is the fridge?'
const SWITCHABLE = `${GREENHOUSE}\naccess: { peers: { all: { outputs: all } } }`

await requireProgram('curl', 'curl', '--version')
t.setTimeout(400_000)
const test = (name, body) => t.test(name, { timeout: 200_000 }, body)

/** The real program in `host`. It is called over that machine's own loopback, which no fault here touches. */
async function start(host, id, profile, { hub = false, port = 8421, meshKey = MESH_KEY } = {}) {
  const folder = scratchFolder()
  const file = join(folder, 'profile.yaml')
  writeFileSync(file, profile.replace('agent: { ', `agent: { id: ${id}, `))
  const command = hub ? ['hub', file] : ['run', file, '--simulate']
  const args = [...CLI.slice(1), ...command, '--port', String(port), '--data', join(folder, 'data')]
  const env = { PATH: process.env.PATH, HERCULES_API_KEY: OWNER_KEY, HERCULES_MESH_KEY: meshKey }
  const { child, prints } = watch(host, CLI[0], args, { env })
  await prints(/"url":"http:/)
  const api = async (path, body?) => {
    const options = ['-s', '-H', `x-api-key: ${OWNER_KEY}`, ...(body ? ['-d', JSON.stringify(body)] : [])]
    return JSON.parse(await host.run('curl', [...options, `http://127.0.0.1:${port}${path}`]))
  }
  const peers = async () => (await api('/api/peers')).peers
  const node = {
    id,
    child,
    api,
    peers,
    ask: (text, fields?) => api('/api/mesh/intent', envelopeOf(text, fields)),
    sees: async other => (await peers()).some(peer => peer.agentId === other && peer.trusted && peer.online),
    /** What other machines have asked it. */
    heard: async () =>
      (await api('/api/audit?limit=1000')).entries.filter(({ caller }) => caller !== 'owner'),
  }
  return node
}

/** Resolves to how long `check` took to come true. Each try is a process, so it does not try often. */
async function msUntil(what, check, limit = 45_000, pause = 250) {
  const startedAt = performance.now()
  await eventually(what, async () => (await check()) || sleep(pause), limit)
  return Math.round(performance.now() - startedAt)
}

const answers = (node, text, agent) => async () => {
  const reply = await node.ask(text, { timeoutMs: 5000 })
  return reply.status === 'ok' && reply.agent === agent
}

/** A gateway and a greenhouse that it may switch, which have found each other by mDNS. */
async function pair(t) {
  const lan = await addLan(t)
  const [desk, pi] = await Promise.all([1, 2].map(n => addHost(t, lan, `10.0.0.${n}/24`)))
  const [gateway, north] = await Promise.all([
    start(desk, 'gateway', GATEWAY),
    start(pi, 'north', SWITCHABLE),
  ])
  await msUntil('them to meet', async () => (await gateway.sees('north')) && north.sees('gateway'))
  return { lan, desk, pi, gateway, north }
}

// The tests that time something short, or that fill the processor, run alone.
await test('with only a mesh key, a new agent answers within 2 s, and a killed one is routed around at once', async t => {
  const { lan, gateway, north } = await pair(t)
  const [shop, shed] = await Promise.all([3, 4].map(n => addHost(t, lan, `10.0.0.${n}/24`)))
  const fridge = await start(shop, 'fridge', FRIDGE)
  const waits = await Promise.all([
    msUntil('the fridge to be asked', answers(north, QUESTION, 'fridge'), 45_000, 0),
    msUntil('the fridge to ask', answers(fridge, 'is the pump on?', 'north'), 45_000, 0),
  ])
  t.ok(Math.max(...waits) < 2000, `answered after ${waits.join(' and ')} ms`)

  const south = await start(shed, 'south', SWITCHABLE)
  await msUntil('the second greenhouse', () => gateway.sees('south'))
  const { agent } = await gateway.ask('is the pump on?')
  const [killed, survivor] = agent === 'north' ? [north, south] : [south, north]
  killed.child.kill('SIGKILL')
  t.match(await gateway.ask('is the pump on?', { timeoutMs: 1000 }), { status: 'ok', agent: survivor.id })
  t.comment(
    `offline after ${await msUntil('it to be offline', async () => !(await gateway.sees(killed.id)))} ms`,
  )
})

await test('25 agents on five machines converge', async t => {
  const lan = await addLan(t)
  const hosts = await Promise.all([1, 2, 3, 4, 5].map(n => addHost(t, lan, `10.0.0.${n}/24`)))
  const nodes = []
  for (const port of [8421, 8422, 8423, 8424, 8425]) {
    const profile = n => (nodes.length + n === 24 ? FRIDGE : GREENHOUSE)
    nodes.push(
      ...(await Promise.all(
        hosts.map((host, n) => start(host, `pi-${nodes.length + n}`, profile(n), { port })),
      )),
    )
  }
  const converged = async node =>
    (await node.peers()).filter(({ trusted, online, cloned }) => trusted && online && !cloned).length === 24
  let ms = 0
  for (const node of nodes) ms += await msUntil(`${node.id} to know everyone`, () => converged(node))
  t.comment(`all had been seen to converge ${ms} ms after the last was ready`)
  const replies = await Promise.all(nodes.map(node => node.ask(QUESTION)))
  t.same(new Set(replies.map(({ status, agent }) => `${status} ${agent}`)), new Set(['ok pi-24']))
})

// The rest mostly wait, each on a LAN of its own.
t.jobs = 8

test('an unplugged agent is offline within 45 s, and is back by itself', async t => {
  const { pi, gateway } = await pair(t)
  await pi.eth0.unplug()
  t.comment(
    `offline after ${await msUntil('it to be offline', async () => !(await gateway.sees('north')))} ms`,
  )
  t.match(await gateway.ask('turn on the pump'), {
    status: 'error',
    result: { data: { code: 'UNREACHABLE' } },
  })
  await pi.eth0.replug()
  t.comment(`back after ${await msUntil('it to answer', answers(gateway, 'is the pump on?', 'north'))} ms`)
})

test('a command sent into a partition does not arrive when it heals', async t => {
  const { desk, pi, gateway, north } = await pair(t)
  const cut = () => Promise.all([desk.drop(), pi.drop()])
  const heal = mends => Promise.all(mends.map(mend => mend()))

  // Briefly, while the kernel would still be resending it.
  const brief = await cut()
  // If a probe has the open connection just then, the command waits for another and is never sent.
  const lost = { result: { data: { code: /^(OUTCOME_UNKNOWN|UNREACHABLE)$/ } } }
  t.match(await gateway.ask('turn on the pump', { timeoutMs: 1500 }), lost)
  await heal(brief)
  await sleep(4000)

  const long = await cut()
  await msUntil(
    'both to notice',
    async () => !(await gateway.sees('north')) && !(await north.sees('gateway')),
  )
  await heal(long)
  t.comment(`healed after ${await msUntil('it to answer', answers(gateway, 'is the pump on?', 'north'))} ms`)
  t.same((await north.api('/api/actions')).actions, [])
})

test('an agent whose address changes is followed, and is not taken for a clone', async t => {
  const { pi, gateway, north } = await pair(t)
  await pi.eth0.setAddresses('10.0.0.77/24')
  t.comment(
    `followed after ${await msUntil('it to answer', answers(gateway, 'is the pump on?', 'north'))} ms`,
  )
  t.match(await gateway.ask('turn on the pump'), { status: 'ok' })
  t.equal((await north.api('/api/actions')).actions.length, 1)
  t.match(await gateway.peers(), { length: 1, 0: { cloned: false } })
})

test('through 20% packet loss each way, no command runs twice and every reply is true', async t => {
  const { desk, pi, gateway, north } = await pair(t)
  const mends = await Promise.all([desk, pi].map(host => host.drop('numgen random mod 100 < 20')))
  const replies = []
  const until = performance.now() + 20_000
  const send = async () => {
    for (let turn = 0; turn < 25 && performance.now() < until; turn++) {
      replies.push(await gateway.ask(`turn ${turn % 2 ? 'off' : 'on'} the fan`, { timeoutMs: 10_000 }))
      await sleep(200)
    }
  }
  await Promise.all([send(), send(), send()])
  await Promise.all(mends.map(mend => mend()))
  await msUntil('it to answer', answers(gateway, 'is the fan on?', 'north'))

  const { actions } = await north.api('/api/actions?limit=1000')
  // One sender's "off" can overtake another's "on", and cancel it.
  const allowed = { ok: ['done'], refused: ['CANCELLED'], timeout: ['', 'done', 'CANCELLED'], error: [''] }
  const logged = ({ traceId }) =>
    actions
      .filter(action => action.traceId === traceId)
      .map(({ outcome, code }) => code ?? outcome)
      .join()
  t.same(
    replies.filter(reply => !allowed[reply.status]?.includes(logged(reply))),
    [],
  )
  const done = replies.filter(({ status }) => status === 'ok').length
  t.ok(done >= 5, `${done} of ${replies.length} commands were confirmed`)
})

test('across a router, a static peer or a registry stands in for multicast', async t => {
  const [left, right] = await Promise.all([addLan(t), addLan(t)])
  const router = await addHost(t, left, '10.0.1.1/24')
  await router.connect(right, '10.0.2.1/24')
  await router.run('sh', ['-c', 'echo 1 > /proc/sys/net/ipv4/ip_forward'])
  const machine = async (lan, subnet, n) => {
    const host = await addHost(t, lan, `10.0.${subnet}.${n}/24`)
    await host.ip(`route add default via 10.0.${subnet}.1`)
    await host.drop('udp dport 5353')
    return host
  }
  const [desk, pi, shop] = await Promise.all([machine(left, 1, 2), machine(left, 1, 3), machine(right, 2, 2)])
  const hubUrl = '\nhub: { url: "http://10.0.1.1:8420" }'
  const [fridge, nothing] = await Promise.all([
    start(shop, 'fridge', FRIDGE + hubUrl),
    desk.run(CLI[0], [...CLI.slice(1), 'discover']),
  ])
  t.match(nothing, /No agents found.*does not cross subnets/s)

  const gateway = await start(desk, 'gateway', `${GATEWAY}\nmesh: { peers: [10.0.2.2, 10.0.2.2:9] }`)
  await msUntil('the static peer', answers(gateway, QUESTION, 'fridge'))
  await msUntil('it to call back', () => fridge.sees('gateway'))
  t.match((await gateway.api('/api/peers')).silent, [{ url: /:9$/, problem: /ECONNREFUSED/ }])

  const [north] = await Promise.all([
    start(pi, 'north', GREENHOUSE + hubUrl),
    start(router, 'hub', 'agent: { name: Hub }', { hub: true, port: 8420 }),
  ])
  await msUntil('the registry', answers(fridge, 'is the pump on?', 'north'))
  await msUntil('the way back', () => north.sees('fridge'))
  t.match(await north.ask(QUESTION), { status: 'ok', agent: 'fridge', via: { length: 1 } })
})

test('an agent with another key, or with a copied id, gets nothing and is sent nothing', async t => {
  const { lan, gateway, north } = await pair(t)
  const outside = await addHost(t, lan, '10.0.0.66/24')
  const meshKey = 'another-mesh-key-altogether-0123456789'
  const open = `${FRIDGE}\naccess: { peers: { all: { outputs: all } } }`
  const others = await Promise.all([
    start(outside, 'stranger', open, { meshKey }),
    start(outside, 'north', SWITCHABLE, { meshKey, port: 8422 }),
    start(outside, 'north', SWITCHABLE, { port: 8423 }),
  ])
  await msUntil('all to be found', async () => (await gateway.peers()).length === 4)
  const { fingerprint } = (await gateway.api('/api/peers')).self
  for (const other of others) {
    // They would take anything that was sent, and log it.
    await msUntil(
      'the gateway to be found',
      async () => (await other.api('/api/peers/gateway/approve', { fingerprint })).approved,
    )
    await other.ask('what does the gateway know?')
  }
  t.same(
    (await gateway.heard()).filter(({ request }) => /gateway know/.test(request)),
    [],
  )

  north.child.kill('SIGKILL')
  for (const text of ['turn on the pump', 'is the pump on?', QUESTION])
    t.not((await gateway.ask(text)).status, 'ok', text)
  for (const other of others)
    t.same(
      (await other.heard()).filter(({ caller }) => caller === 'peer:gateway'),
      [],
    )
  t.same((await gateway.peers()).map(({ standing }) => standing).sort(), [
    'impostor',
    'impostor',
    'member',
    'stranger',
  ])
})
