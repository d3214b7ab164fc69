/** Real agents on Debian's nats-server, all on loopback. */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect } from '@nats-io/transport-node'
import t from 'tap'
import { ServerConnection } from '../../src/modules/nats/connection.ts'
import { systemClock } from '../../src/base/system-clock.ts'
import { freePort } from '../support/free-port.ts'
import { acquainted, eventually, GATEWAY, GREENHOUSE, MESH_KEY, startAgent } from '../support/mesh.ts'
import { requireProgram } from '../support/namespaces.ts'
import { startAgent as startProcess } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
import { conformance, switchedOn } from '../modules/mesh/transports/conformance.ts'

t.setTimeout(180_000)

// Debian installs it in /usr/sbin.
process.env.PATH += ':/usr/sbin'
await requireProgram('nats-server', 'nats-server', '--version')
await requireProgram('openssl', 'openssl', 'version')

async function startServer(t, args = [], port = -1) {
  const child = spawn('nats-server', ['-a', '127.0.0.1', '-p', String(port), ...args], {
    timeout: 120_000,
    killSignal: 'SIGKILL',
  })
  const ended = once(child, 'exit')
  const kill = () => (child.kill('SIGKILL'), ended)
  t.teardown(kill)
  let log = ''
  child.stderr.on('data', text => (log += text))
  const [, address] = await eventually('nats-server', () =>
    /client connections on (\S+)[^]*Server is ready/.exec(log),
  )
  return { child, kill, address, url: `nats://${address}` }
}

async function startCluster(t) {
  const routes = []
  while (routes.length < 3) routes.push(`nats://127.0.0.1:${await freePort()}`)
  const nodes = []
  for (const own of routes) {
    const others = routes.filter(route => route !== own).join()
    nodes.push(await startServer(t, ['--cluster_name', 'test', '--cluster', own, '--routes', others]))
  }
  return nodes
}

const using = (servers, { mesh = {}, ...nats } = {}) => ({
  with: {
    mesh: { ...mesh, nats: { servers: servers.map(({ url }) => url), ...nats } },
    access: {
      peers: { all: { outputs: ['all'], requestsPerMinute: 100_000 } },
      total: { requestsPerMinute: 100_000 },
    },
  },
})
const serverOf = agent => agent.logged.findLast(({ message }) => message === 'Connected to NATS')?.server

await t.test('conformance', async t => {
  await conformance(t, 'nats', { nats: { servers: [(await startServer(t)).url] } })
})

await t.test(
  'a newcomer answers within a second, a subscriber reads nothing, and a leaver is offline',
  async t => {
    const server = await startServer(t)
    const subscriber = await connect({ servers: server.address, reconnect: false })
    t.teardown(() => subscriber.close())
    const seen = []
    subscriber.subscribe('>', { callback: (_, message) => seen.push(message) })
    await subscriber.flush()
    const gate = await startAgent(t, 'gate', GATEWAY, using([server]))
    const apart = await startAgent(t, 'apart', GATEWAY, using([server], { prefix: 'other' }))
    const north = await startAgent(t, 'north', GREENHOUSE, using([server]))
    const since = performance.now()
    await acquainted(gate, north)
    t.ok(performance.now() - since < 1000, `known after ${Math.round(performance.now() - since)} ms`)
    t.match(await gate.ask('would you turn on the pump', { traceId: 'my-trace' }), {
      status: 'ok',
      agent: 'north',
    })
    await subscriber.flush()
    const everything = seen.map(message => message.string()).join()
    t.match(everything, /"type":"request"/)
    t.notMatch(everything, /would you|my-trace/)
    t.strictSame(apart.mesh.table.list(), [], 'another prefix is another mesh')

    await north.restart()
    await acquainted(gate, north)
    await eventually('the old process to be offline', () => !gate.peer(north).cloned, 3000)
    await north.stop()
    await eventually('north to be offline', () => !gate.peer(north).online, 3000)
  },
)

await t.test('agents start before their server, outlive it, and send nothing late', async t => {
  const port = await freePort()
  const [servers, args] = [[{ url: `nats://127.0.0.1:${port}` }], ['--auth', 'the-right-token']]
  const north = await startAgent(t, 'north', GREENHOUSE, using(servers, { token: 'the-right-token' }))
  const gate = await startAgent(t, 'gate', GATEWAY, using(servers, { token: 'the-right-token' }))
  const wrong = await startAgent(t, 'wrong', GATEWAY, using(servers, { token: 'the-wrong-token' }))
  t.equal((await north.ask('is the pump on?')).status, 'ok')
  const server = await startServer(t, args, port)
  await acquainted(gate, north)
  await eventually('the refusal', () => wrong.logged.some(({ problem }) => /authorization/i.test(problem)))

  await server.kill()
  await eventually('the loss', () => gate.logged.some(({ problem }) => /lost|ECONNRESET/.test(problem)))
  t.match((await gate.ask('turn on the pump')).result.data, { code: 'UNREACHABLE' })
  await startServer(t, args, port)
  await eventually('an answer', async () => (await gate.ask('is the pump on?')).status === 'ok')
  t.equal(switchedOn(north), 0)
  t.notMatch(JSON.stringify([north, gate, wrong].map(agent => agent.logged)), /the-\w+-token/)
})

await t.test('tls:// checks the certificate, and never falls back to plain text', async t => {
  const folder = scratchFolder()
  const [key, cert, profile] = ['key.pem', 'cert.pem', 'profile.yaml'].map(name => join(folder, name))
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=nats'.split(' ')
  const more = ['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert]
  execFileSync('openssl', [...request, ...more], { stdio: 'ignore' })
  const login = ['--user', 'pi', '--pass', 'the-password']
  const secure = await startServer(t, ['--tls', '--tlscert', cert, '--tlskey', key, ...login])
  const servers = [await startServer(t), secure].map(({ address }) => ({ url: `tls://${address}` }))
  const settings = using(servers, { user: 'pi', password: 'the-password', mesh: { mdns: false } })

  const doubter = await startAgent(t, 'doubter', GATEWAY, settings)
  const problems = () => doubter.logged.flatMap(({ problem }) => problem ?? [])
  await eventually('both to be refused', () => problems().length === 2)
  t.match(problems(), [/tls/, /self.signed/])

  writeFileSync(profile, JSON.stringify(settings.with))
  const agent = await startProcess(t, profile, {
    env: { NODE_EXTRA_CA_CERTS: cert, HERCULES_MESH_KEY: MESH_KEY },
  })
  t.equal((await agent.printed(/"Connected to NATS","server":"([^"]+)"/))[1], secure.address)
})

for (const right of ['publish', 'subscribe']) {
  await t.test(`a server that does not let the agent ${right} raises an alert`, async t => {
    const file = join(scratchFolder(), 'nats.conf')
    const user = `{ user: pi, password: the-password, permissions: { ${right}: { deny: ">" } } }`
    writeFileSync(file, `authorization { users = [${user}] }`)
    const settings = using([await startServer(t, ['-c', file])], { user: 'pi', password: 'the-password' })
    const north = await startAgent(t, 'north', GREENHOUSE, settings)
    const refused = () => north.runtime.records.notices.active().find(({ key }) => key === 'nats:refused')
    t.match(
      (await eventually('the alert', refused)).message,
      /Permissions Violation.*subscribe to hercules\.>/,
    )
  })
}

await t.test('a frozen server is left in its usual time, though it has not read what was sent', async t => {
  const servers = [await startServer(t), await startServer(t)]
  const clock = systemClock()
  const used = []
  const log = { info: (_, { server }) => used.push(server), warn: (_, { problem }) => used.push(problem) }
  const config = { servers: servers.map(({ url }) => url) }
  const connection = new ServerConnection(config, { clock, log, notices: { resolve() {} } })
  t.teardown(() => connection.close())
  connection.open()
  await eventually('the first server', () => used.length > 0)
  servers[0].child.kill('SIGSTOP')
  // Enough to fill the kernel's buffers, and no more.
  const port = servers[0].address.split(':')[1]
  const unsent = () =>
    execFileSync('ss', ['-Htn', 'dport', '=', `:${port}`], { encoding: 'utf8' }).split(/ +/)[2]
  for (let before; before !== unsent(); await sleep(30)) {
    before = unsent()
    connection.publish({ subject: 'filler', data: Buffer.alloc(500_000) })
  }
  await eventually('the second server', () => used.includes(servers[1].address), 12_000)
  t.strictSame(used, [servers[0].address, 'The connection was lost.', servers[1].address])
})

await t.test('a group shares questions through the queue, and outlives a member', async t => {
  const server = await startServer(t)
  const member = id => startAgent(t, id, GREENHOUSE, using([server], { mesh: { group: 'pumps' } }))
  const members = [await member('a'), await member('b'), await member('c')]
  const gate = await startAgent(t, 'gate', GATEWAY, using([server]))
  await acquainted(gate, ...members)
  const answerers = new Set()
  for (let n = 0; n < 60; n++) answerers.add((await gate.ask('is the pump on?')).agent)
  t.strictSame(answerers, new Set(['a', 'b', 'c']))

  const { agent } = await gate.ask('turn on the pump')
  t.equal(switchedOn(...members), 1)
  await members.find(({ id }) => id === agent).stop()
  t.equal((await gate.ask('turn on the fan')).status, 'ok')
  t.equal(switchedOn(...members), 2)
})

for (const [loss, signal] of [
  ['killed', 'SIGKILL'],
  ['frozen', 'SIGSTOP'],
]) {
  await t.test(`commands flow, and none runs twice, when the cluster's node in use is ${loss}`, async t => {
    const [first, second, third] = await startCluster(t)
    const north = await startAgent(t, 'north', GREENHOUSE, using([first, second, third]))
    const gate = await startAgent(t, 'gate', GATEWAY, using([first, third, second]))
    await acquainted(gate, north)
    t.strictSame([serverOf(north), serverOf(gate)], [first.address, first.address])

    // The worst moment: the tenth command has run, and its reply is not yet out.
    north.runtime.control.guard.actions.subscribe(
      () => north.actions.length === 10 && first.child.kill(signal),
    )
    const statuses = []
    const since = performance.now()
    for (let n = 0; n < 300 && statuses.filter(status => status === 'ok').length < 30; n++) {
      const { status } = await gate.ask(`turn ${n % 2 ? 'off' : 'on'} the pump`, { traceId: `command-${n}` })
      statuses.push(status)
      if (status !== 'ok') await sleep(100)
    }
    t.comment(
      `${Math.round(performance.now() - since)} ms; not ok: ${statuses.filter(status => status !== 'ok').join()}`,
    )

    const runs = statuses.map(
      (_, n) => north.actions.filter(({ traceId }) => traceId === `command-${n}`).length,
    )
    // A command whose outcome the sender could not learn is `timeout`, and may have run or not.
    const expected = statuses.map((status, n) =>
      status === 'timeout' ? Math.min(runs[n], 1) : Number(status === 'ok'),
    )
    t.strictSame(runs, expected)
    t.equal(runs[9], 1)
    t.equal(statuses.at(-1), 'ok')
    if (signal === 'SIGKILL') t.strictSame(new Set(statuses), new Set(['ok']))
    t.strictSame([serverOf(north), serverOf(gate)], [second.address, third.address])
  })
}
