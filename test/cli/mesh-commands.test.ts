import t from 'tap'
import { acquainted, eventually, FRIDGE, GREENHOUSE, startAgent } from '../support/mesh.ts'
import { runCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'

function commandLineFor(node, env = {}) {
  return (args, input?) =>
    runCli([...args, '--url', node.url], { env: { HERCULES_API_KEY: node.ownerKey, ...env }, input })
}

t.test('ask, trace and peers show who answered and why', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge] })
  await acquainted(north, fridge)
  await fridge.set('fridge', 4.5)
  const cli = commandLineFor(north)

  t.match(await cli(['ask', 'how cold is the fridge?']), { status: 0, stdout: '[fridge] Fridge: 4.5 °C.' })
  t.match((await cli(['ask', '--all', 'how cold is the fridge?'])).stdout, 'Picked by vote: fridge')
  const { traceId } = await north.ask('how cold is the fridge?')
  t.match(
    (await cli(['trace', traceId])).stdout,
    /north got from owner.*\n.*north sent to peer:fridge.*\n.*fridge got from peer:north/,
  )
  t.match((await cli(['peers'])).stdout, /fridge +agent +online +trusted \(mesh key\)/)
  t.match(
    (await cli(['peers', 'explain', 'how cold is the fridge?'])).stdout,
    /forward\nfridge +devices +choice 1/,
  )
  t.match((await cli(['peers', 'revoke', 'fridge'])).stdout, 'keys rotate')
  t.equal((await north.ask('how cold is the fridge?')).status, 'unhandled')
})

t.test('keys are added and revoked, and a rotated mesh key is carried to another agent', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge] })
  await acquainted(north, fridge)
  const cli = commandLineFor(north)

  const [key] = (await cli(['keys', 'add', 'grafana'])).stdout.split('\n')
  t.equal((await north.api('GET', '/api/devices', undefined, key)).status, 200)
  await cli(['keys', 'revoke', 'grafana'])
  t.equal((await north.api('GET', '/api/devices', undefined, key)).status, 401)

  const [meshKey] = (await cli(['keys', 'rotate'])).stdout.split('\n')
  await eventually('the fridge to lose trust', () => !north.sees(fridge))
  t.match(await commandLineFor(fridge)(['keys', 'rotate', '--stdin'], `${meshKey}\r\n`), { status: 0 })
  north.look()
  await acquainted(north, fridge)
  t.equal((await north.ask('how cold is the fridge?')).agent, 'fridge')
})

t.test('a key goes only to the identity that was pinned', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE)
  const env = { HERCULES_API_KEY: north.ownerKey, XDG_DATA_HOME: scratchFolder() }
  const ask = (...args) =>
    runCli(['ask', 'status', '--url', `https://127.0.0.1:${north.port}`, ...args], { env })
  t.match(await ask(), {
    status: 0,
    stderr: `Pinned north at 127.0.0.1:${north.port}, fingerprint ${north.fingerprint}.`,
  })

  await north.restart({ folder: scratchFolder() })
  t.match(await ask(), { status: 1, stderr: /No key was sent/ })
  t.strictSame((await north.get('/api/audit')).entries, [])
  t.match(await ask('--fingerprint', north.fingerprint.slice(0, 16)), { status: 0 })
  t.strictSame(await ask().then(({ status, stderr }) => [status, stderr]), [0, ''])
})
