import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { connect } from 'node:tls'
import Database from 'better-sqlite3'
import t from 'tap'
import { runAgent } from '../../src/commands/run/run-agent.ts'
import { runHub } from '../../src/commands/run/run-hub.ts'
import { isGuessable } from '../../src/access/identity/key-strength.ts'
import { readValue } from '../../src/commands/setup/values.ts'
import { encode } from '../support/encodings.ts'
import { eventually, MESH_KEY } from '../support/mesh.ts'
import { Rig, startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'

const SHED = `devices:
  air: { driver: ds18b20 }
  heater: { driver: relay, gpio: 17, maxOn: 2h }
rules:
  frost: { when: air < 60, hold: heater }
`

const ROLES = { agent: [runAgent, SHED], hub: [runHub, 'extends: hub\n'] }

/** A real agent or hub on loopback. Each `start` stops the one before. */
function site(t, role, more = '') {
  const [run, text] = ROLES[role]
  const [folder, profile] = [scratchFolder(), join(scratchFolder(), 'profile.yaml')]
  writeFileSync(profile, `${text}mesh: { mdns: off${more} }\n`)
  const log = { info() {}, warn() {}, error() {} }
  const node = {
    profile,
    file: name => join(folder, name),
    async start({ port = 0, env = {} } = {}) {
      await node.running?.stop()
      node.running = await run({ profile, folder, simulate: true, host: '127.0.0.1', port, env, log })
      return node
    },
    get credentials() {
      return node.running.runtime.access.credentials
    },
    retry: () => node.running.runtime.starter.retryNow(),
    alerts: () =>
      Object.fromEntries(
        node.running.runtime.records.notices
          .active()
          .filter(({ key }) => /^(part|profile):/.test(key))
          .map(it => [it.key, it.message]),
      ),
    get: (path, key = '') =>
      fetch(node.running.url + path, { headers: { 'x-api-key': key, connection: 'close' } }),
    health: async () => (await (await node.get('/api/health')).json()).status,
    rulesRun: () =>
      role === 'hub' ||
      eventually('the heater', () => readFileSync(node.file('board/gpio17'), 'utf8') === '1'),
    async speaksTls() {
      const socket = connect({
        host: '127.0.0.1',
        port: Number(new URL(node.running.url).port),
        rejectUnauthorized: false,
      })
      return once(socket, 'secureConnect')
        .then(
          () => true,
          () => false,
        )
        .finally(() => socket.destroy())
    },
  }
  t.teardown(() => node.running?.stop())
  return node
}

async function takePort(t) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.teardown(() => server.close())
  return { port: server.address().port, free: () => once(server.close(), 'close') }
}

for (const role of Object.keys(ROLES)) {
  t.test(`${role}: with its port taken it runs, and listens once the port is free`, async t => {
    const { port, free } = await takePort(t)
    const node = await site(t, role).start({ port })
    await node.rulesRun()
    t.equal(node.running.url, undefined)
    t.match(node.alerts(), { 'part:port': /Cannot listen.*EADDRINUSE.*Stop what uses/ })
    await free()
    await eventually('its own retry', () => !node.alerts()['part:port'])
    t.strictSame([await node.health(), await node.speaksTls()], ['ok', true])
  })

  t.test(`${role}: a damaged identity or mesh key is kept, and only the mesh waits for it`, async t => {
    const env = { HERCULES_MESH_KEY: MESH_KEY }
    const node = await site(t, role).start({ env })
    const { id, fingerprint } = node.credentials
    writeFileSync(node.file('mesh.key'), `the-rotated-mesh-key-of-this-little-test\n${'0a'.repeat(32)}\n`)
    const flipInKey = text => text.slice(0, 140) + (text[140] === 'A' ? 'B' : 'A') + text.slice(141)
    for (const [name, damage] of [
      ['identity.json', () => ''],
      ['identity.json', text => text.slice(0, 100)],
      ['identity.json', flipInKey],
      ['mesh.key', () => ''],
      ['mesh.key', text => text.slice(0, 36)],
    ]) {
      const whole = readFileSync(node.file(name), 'utf8')
      writeFileSync(node.file(name), damage(whole))
      await node.start({ env })
      await node.rulesRun()
      t.match(node.alerts(), { 'part:identity': `${String(name)} is damaged. Restore it` })
      t.strictSame(
        [node.credentials.id, await node.health(), await node.speaksTls()],
        [id, 'degraded', false],
      )
      t.equal(readFileSync(node.file(name), 'utf8'), damage(whole))
      writeFileSync(node.file(name), whole)
      await node.retry()
      t.strictSame(
        [node.credentials.fingerprint, await node.health(), await node.speaksTls()],
        [fingerprint, 'ok', true],
      )
    }
  })

  t.test(`${role}: a credential that is not valid text is named, and the owner still signs in`, async t => {
    const folder = scratchFolder()
    writeFileSync(join(folder, 'HERCULES_API_KEY'), MESH_KEY)
    writeFileSync(join(folder, 'PASSWORD'), encode('пароль'))
    const node = await site(t, role).start({ env: { CREDENTIALS_DIRECTORY: folder } })
    await node.rulesRun()
    t.strictSame(Object.keys(node.alerts()), ['part:credentials'])
    t.match(node.alerts()['part:credentials'], /PASSWORD is not valid UTF-8.*Save it/)
    t.equal((await node.get('/api/storage', MESH_KEY)).status, 200)
  })

  t.test(`${role}: a guessable owner key opens nothing`, async t => {
    const node = await site(t, role).start({ env: { HERCULES_API_KEY: '1' } })
    await node.rulesRun()
    const refused = await node.get('/api/storage', '1')
    t.match([refused.status, await refused.text()], [401, /easy to guess.*openssl rand/])
    t.match(node.alerts(), { 'part:owner-key': /HERCULES_API_KEY is easy to guess.*openssl rand/ })
    for (const cut of ['7', '']) {
      writeFileSync(node.file('owner.key'), cut)
      await node.start()
      t.strictSame([(await node.get('/api/storage', cut)).status, await node.health()], [401, 'degraded'])
      t.equal(readFileSync(node.file('owner.key'), 'utf8'), cut)
    }
    rmSync(node.file('owner.key'))
    await node.retry()
    const made = readFileSync(node.file('owner.key'), 'utf8').trim()
    t.strictSame([(await node.get('/api/storage', made)).status, await node.health()], [200, 'ok'])
  })

  t.test(`${role}: wrong variables cost only the part that they are for`, async t => {
    const node = await site(t, role).start({
      env: { YANDEX_API_KEY: 'half', HERCULES_MESH_KEY: 'ab'.repeat(20) },
    })
    await node.rulesRun()
    t.match(node.alerts(), {
      'part:model': /YANDEX_FOLDER_ID is not/,
      'part:identity': /HERCULES_MESH_KEY is easy to guess/,
    })
    await node.start()
    t.strictSame([node.alerts(), await node.health()], [{}, 'ok'])
  })

  t.test(`${role}: it starts on the last profile that worked`, async t => {
    const node = await site(t, role).start()
    writeFileSync(node.profile, '')
    await node.start()
    await node.rulesRun()
    t.match([node.alerts(), await node.health()], [{ 'profile:invalid': /is empty/ }, 'degraded'])
  })
}

t.test('a transport whose port is taken is retried, and then offered', async t => {
  const { port, free } = await takePort(t)
  const node = await site(t, 'agent', `, grpc: { port: ${port} }`).start()
  const offered = async () => (await (await node.get('/agent.manifest.json')).text()).includes('"grpc"')
  await node.rulesRun()
  t.strictSame(
    [Object.keys(node.alerts()), await node.health(), await offered()],
    [['part:grpc'], 'degraded', false],
  )
  await free()
  await node.retry()
  t.strictSame([await node.health(), await offered()], ['ok', true])
})

t.test('one line that cannot be claimed stops no other, and is claimed once it is free', async t => {
  const profile = `${SHED}  light: { when: air < 60, hold: lamp }\n`.replace(
    'rules:',
    '  lamp: { driver: relay, gpio: 22, maxOn: 2h }\nrules:',
  )
  const rig = new Rig(profile)
  const other = await rig.board.output(17, 0)
  await rig.start()
  t.teardown(() => rig.stop())
  await rig.advance('5m')
  t.strictSame([rig.history('heater'), rig.isOn('lamp')], [['off'], true])
  t.match(rig.alerts()[0], { key: 'part:output:heater', severity: 'critical', message: /not run.*heater: / })
  t.equal((await rig.get('/api/health')).status, 'degraded')
  t.equal((await rig.reload(`${profile}agent: { name: Shed }\n`)).status, 200, 'other edits are still taken')
  other.close()
  await rig.advance('10m')
  t.strictSame([rig.history('heater'), (await rig.get('/api/health')).status], [['off', 'on'], 'ok'])
})

t.test('a saved value that cannot be read is told once, and stops no rule', async t => {
  const rig = await startRig(t, SHED)
  await rig.put('heater', { on: false })
  const whileDown = () =>
    new Database(join(rig.folder, 'hercules.db'))
      .exec("UPDATE rule_state SET value = 'z' WHERE kind = 'pause'")
      .close()
  await rig.restart({ whileDown })
  await rig.restart()
  await rig.advance('2m')
  const told = rig.told.filter(({ key }) => key === 'rules:damaged')
  t.match([told.length, told[0].message, rig.isOn('heater')], [1, /forgotten: pause heater/, true])
})

t.test('a guessable key is refused wherever it is given', async t => {
  for (const key of [
    'hunter2',
    'passwordpassword',
    '1234567890123456',
    'a'.repeat(48),
    'qwertyuiop123456789',
    'Password12345678',
  ])
    t.ok(isGuessable(key), key)
  for (const key of ['9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822c', 'correct horse battery staple'])
    t.notOk(isGuessable(key), key)
  t.throws(() => readValue('HERCULES_API_KEY', '12345678'), /easy to guess.*openssl rand/)
  t.throws(() => readValue('HERCULES_MESH_KEY', 'x'.repeat(40)), /easy to guess.*openssl rand/)
  const rig = await startRig(t, `${SHED}hub: { url: "https://127.0.0.1:9", apiKey: "1234" }\n`)
  await rig.runtime.modules.start()
  await rig.advance('1m')
  t.match(
    [rig.alerts().find(({ key }) => key === 'part:sync'), rig.isOn('heater')],
    [{ message: /hub.apiKey is easy to guess/ }, true],
  )
})
