/** The real agent's alerts on a real ntfy server, on loopback. */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import t from 'tap'
import { freePort } from '../support/free-port.ts'
import { eventually } from '../support/namespaces.ts'
import { condaProgram } from '../support/conda.ts'
import { startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'

const NTFY = condaProgram('ntfy', 'ntfy=2.21.0')

/** Only the holder of `token` may publish or read. */
async function startNtfy(t) {
  const [folder, host] = [scratchFolder(), `127.0.0.1:${await freePort()}`]
  const env = {
    HOME: folder,
    NTFY_LISTEN_HTTP: host,
    NTFY_AUTH_FILE: join(folder, 'users.db'),
    NTFY_AUTH_DEFAULT_ACCESS: 'deny-all',
    NTFY_PASSWORD: 'the-password',
  }
  const server = spawn(NTFY, ['serve'], { env, stdio: 'ignore', timeout: 120_000 })
  const exited = once(server, 'exit')
  t.teardown(() => (server.kill(), exited))
  await eventually('ntfy', () =>
    fetch(`http://${host}/v1/health`).then(
      ({ ok }) => ok,
      () => false,
    ),
  )
  const run = (...args) => execFileSync(NTFY, args, { env, encoding: 'utf8', stdio: 'pipe' })
  run('user', 'add', '--role=admin', 'pi')
  const [token] = /tk_\w+/.exec(run('token', 'add', 'pi'))
  const url = `http://${host}/shed`
  const messages = async () => {
    const response = await fetch(`${url}/json?poll=1`, { headers: { authorization: `Bearer ${token}` } })
    return (await response.text())
      .split('\n')
      .filter(Boolean)
      .map(line => JSON.parse(line))
  }
  return { url, token, messages }
}

const profileOf = ntfy => `
agent: { id: shed, name: Сарай, timezone: UTC }
devices: { temp: { driver: ds18b20 } }
rules: { hot: { when: temp > 30, then: [{ alert: "Жарко: {temp}", severity: critical }] } }
alerts: { ntfy: ${JSON.stringify(ntfy)} }
`

t.test('an alert and its end arrive with their title, text and priority', async t => {
  const { url, token, messages } = await startNtfy(t)
  const rig = await startRig(t, profileOf({ url, token }), { values: { temp: 35 } })
  const received = count =>
    eventually(`${count} messages`, async () => (await rig.advance(100), (await messages())[count - 1]))
  t.match(await received(1), {
    title: 'Сарай (симуляция)',
    message: /^Жарко: 35 °C\n\d{4}-/,
    priority: 5,
    tags: ['warning'],
  })
  rig.set('temp', 20)
  t.match(await received(2), { message: /^Устранено: Жарко/, priority: 3, tags: ['white_check_mark'] })
})

t.test('an alert waits while the token is wrong, and arrives once it is mended', async t => {
  const { url, token, messages } = await startNtfy(t)
  const rig = await startRig(t, profileOf({ url, token: `tk_${'x'.repeat(29)}` }), { values: { temp: 35 } })
  const refused = async () => (await rig.get('/api/alerts')).outbox.find(({ error }) => error)
  t.match(await eventually('the refusal', refused), { waiting: 1, error: /HTTP 401/ })
  await rig.reload(profileOf({ url, token }))
  const arrived = async () => (await rig.advance(100), (await messages())[0])
  t.match(await eventually('the alert', arrived), { message: /^Жарко/ })
})
