import { generateKeyPairSync, X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { Agent } from 'node:https'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { connect } from 'node:tls'
import { gunzipSync } from 'node:zlib'
import t from 'tap'
import { selfSigned } from '../../../src/access/identity/certificate.ts'
import { httpRequest } from '../../../src/base/http-client.ts'
import { packagePath } from '../../../src/base/package.ts'
import { story } from '../../control/outputs/story.ts'
import { acquainted, eventually, GATEWAY, GREENHOUSE, startAgent, startHub } from '../../support/mesh.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'

const BROWSER = { 'user-agent': 'Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/128.0' }
const bearer = token => ({ authorization: `Bearer ${token}` })
const signIn = (rig, key = OWNER_KEY) => rig.api('POST', '/api/sessions', { key }, {})
const tokenOf = async rig => (await signIn(rig)).body.token
const statusWith = async (rig, token) => (await rig.api('GET', '/api/about', undefined, bearer(token))).status
const tryKey = (rig, remoteAddress, key, headers = {}) =>
  rig.server.inject({ url: '/api/devices', remoteAddress, headers: { 'x-api-key': key, ...headers } })
const statusFrom = async (...request: Parameters<typeof tryKey>) => (await tryKey(...request)).statusCode
const audited = async (node, status) =>
  (await node.get('/api/audit?limit=1000')).entries.filter(entry => entry.status === status)

await t.test('the page is public, compressed, cached by its tag, and locked down', async t => {
  const { server } = await startRig(t, GATEWAY)
  for (const [url, file, type] of [
    ['/', 'index.html', 'text/html'],
    ['/app.js', 'app.js', 'text/javascript'],
    ['/app.css', 'app.css', 'text/css'],
    ['/icon.svg', 'icon.svg', 'image/svg+xml'],
  ]) {
    const built = readFileSync(packagePath(`dist/web/${file}`))
    const plain = await server.inject({ url, headers: { 'accept-encoding': 'gzip;q=0, identity' } })
    const packed = await server.inject({ url, headers: { 'accept-encoding': 'gzip, br' } })
    t.ok(plain.rawPayload.equals(built) && gunzipSync(packed.rawPayload).equals(built), url)
    t.has(packed.headers, { 'content-type': `${type}; charset=utf-8`, 'content-encoding': 'gzip' })
    const again = async etag => (await server.inject({ url, headers: { 'if-none-match': etag } })).statusCode
    t.same([await again(plain.headers.etag), await again(packed.headers.etag)], [304, 200])
  }
  const policy = (await server.inject('/')).headers['content-security-policy']
  t.match(policy, /default-src 'none'.*frame-ancestors 'none'.*require-trusted-types-for 'script'/)
  t.notMatch(policy, /unsafe|\*/)
})

await t.test("a session opens for the owner's key alone, and ends in each way that it should", async t => {
  const rig = await startRig(t, GATEWAY)
  const { key } = (await rig.api('POST', '/api/keys', { name: 'panel' })).body
  const { body, headers } = await signIn(rig)
  t.equal(Date.parse(body.expiresAt) - rig.clock.now(), 30 * 86_400_000)
  t.notOk(headers['set-cookie'])
  const refused = await Promise.all(['not-the-key', key, body.token].map(it => signIn(rig, it)))
  t.same(
    refused.map(({ status }) => status),
    [401, 403, 403],
  )
  t.match(await audited(rig, '401'), [{ caller: 'address:127.0.0.1', operation: 'POST /api/sessions' }])
  const kept = JSON.stringify([
    await rig.get('/api/audit'),
    rig.runtime.records.store.all('SELECT * FROM sessions'),
  ])
  for (const secret of ['not-the-key', OWNER_KEY, body.token]) t.notOk(kept.includes(secret))

  const second = await tokenOf(rig)
  t.equal((await rig.api('DELETE', '/api/sessions/current', undefined, bearer(second))).status, 200)
  t.equal((await rig.api('DELETE', '/api/sessions/current')).status, 404, 'a key has none')
  await rig.restart({ how: 'kill' })
  t.same([await statusWith(rig, body.token), await statusWith(rig, second)], [200, 401])

  rig.clock.setWall(rig.clock.now() + 400 * 86_400_000)
  t.equal(await statusWith(rig, body.token), 200, 'setting the clock ends nothing')
  await rig.restart({ down: '29d' })
  t.equal(await statusWith(rig, body.token), 200)
  await rig.restart({ down: '1d' })
  t.equal(await statusWith(rig, body.token), 401, 'thirty days do')

  const tokens = []
  while (tokens.length < 21) tokens.push(await tokenOf(rig))
  t.same([await statusWith(rig, tokens[0]), await statusWith(rig, tokens[1])], [401, 200], 'the oldest goes')
  for (const HERCULES_API_KEY of ['the-new-key-of-the-owner', OWNER_KEY]) {
    rig.options.env = { HERCULES_API_KEY }
    await rig.restart()
    t.equal(await statusWith(rig, tokens[20]), 401, 'a new key ends it, and the old one does not revive it')
  }
})

await t.test('sessions and keys outlive the loss of the database under a running agent', async t => {
  const rig = await story(t, GATEWAY)
  const { key } = (await rig.until(rig.api('POST', '/api/keys', { name: 'panel' }))).body
  const token = await rig.until(tokenOf(rig))
  rig.card.deleteDatabase()
  await rig.until(rig.runtime.records.store.flush())
  await rig.advance('2m')
  await rig.restart({ how: 'kill' })
  t.same([await statusFrom(rig, '::1', key), await statusWith(rig, token)], [200, 200])
})

await t.test('wrong keys are limited, and shut nobody else out', async t => {
  const rig = await startRig(t, GATEWAY)
  const { key } = (await rig.api('POST', '/api/keys', { name: 'panel' })).body
  const token = await tokenOf(rig)
  const [guesser, laptop] = ['192.0.2.1', '192.0.2.2']
  for (let n = 0; n < 20; n++) await tryKey(rig, laptop, `hs_${'0'.repeat(48)}`)
  t.equal(await statusFrom(rig, laptop, OWNER_KEY), 200, 'an ended session is no guess')

  const statuses = []
  for (let n = 0; n < 12; n++)
    statuses.push(await statusFrom(rig, guesser, `guess-${n}`, { 'x-forwarded-for': `192.0.2.${n + 50}` }))
  t.same(statuses, [...Array(10).fill(401), 429, 429])
  t.match(await tryKey(rig, guesser, OWNER_KEY), { statusCode: 429, headers: { 'retry-after': '60' } })
  const payload = { key: OWNER_KEY }
  const signedIn = await rig.server.inject({
    method: 'POST',
    url: '/api/sessions',
    remoteAddress: guesser,
    payload,
  })
  t.equal(signedIn.statusCode, 429, 'a right guess is not told from a wrong one')
  t.same([await statusFrom(rig, guesser, token), await statusFrom(rig, guesser, key)], [200, 200])
  await rig.advance('1m')
  t.equal(await statusFrom(rig, guesser, OWNER_KEY), 200)

  const viaProxy = (client, tried) =>
    statusFrom(rig, '127.0.0.1', tried, { 'x-forwarded-for': `::1, ${client}` })
  for (let n = 0; n < 10; n++) await viaProxy('192.0.2.3', `guess-${n}`)
  t.same([await viaProxy('192.0.2.3', OWNER_KEY), await viaProxy('192.0.2.4', OWNER_KEY)], [429, 200])

  const flood = async (from, to) => {
    let judged = 0
    for (let n = from; n < to; n++)
      for (const guess of ['one', 'two'])
        judged += Number((await statusFrom(rig, `2001:db8::${n}`, guess)) === 401)
    return judged
  }
  await flood(0, 50)
  t.equal(await flood(50, 100), 50, 'past the total, each address has one try')
  t.equal(await statusFrom(rig, '192.0.2.5', OWNER_KEY), 200, 'which is enough for the owner')
  await flood(100, 260)
  t.equal(await flood(260, 270), 0, 'with too many addresses to remember, new ones wait')
  for (const [address, shown] of [
    [laptop, OWNER_KEY],
    ['::1', OWNER_KEY],
    ['192.0.2.6', token],
    ['192.0.2.6', key],
  ])
    t.equal(await statusFrom(rig, address, shown), 200)
  t.equal((await audited(rig, '429')).length, 30, 'the flood does not fill the audit log')
  await rig.advance('10m')
  t.equal(await flood(270, 271), 2)
})

await t.test('scripts that repeat stale keys are held back, and the owner beside them is not', async t => {
  const rig = await startRig(t, GATEWAY)
  const statuses = []
  for (let n = 0; n < 12; n++) statuses.push(await statusFrom(rig, '127.0.0.1', 'stale'))
  t.same(statuses, [...Array(10).fill(401), 429, 429])
  t.match(await audited(rig, '429'), [{ caller: 'address:127.0.0.1' }], 'the log tells where to look')
  const owners = new Set()
  for (let n = 0; n < 40; n++) {
    for (const stale of ['stale', 'older', 'oldest']) await tryKey(rig, '127.0.0.1', stale)
    owners.add(await statusFrom(rig, '127.0.0.1', OWNER_KEY))
    await rig.advance('15s')
  }
  t.same([...owners], [200])
})

await t.test(
  "a guesser on a peer's own address does not stop it, and its 429s are audited sparingly",
  async t => {
    const access = { keys: { panel: { requestsPerMinute: 0 } } }
    const north = await startAgent(t, 'north', GREENHOUSE, { with: { access } })
    const gate = await startAgent(t, 'gate', GATEWAY, { peers: [north] })
    await acquainted(gate, north)
    const key = await north.addKey('panel')
    for (let n = 0; n < 15; n++) await north.api('GET', '/api/devices', undefined, key)
    t.match(await audited(north, '429'), {
      length: 10,
      0: { caller: 'key:panel', operation: 'GET /api/devices', reply: 'More like this are left out' },
    })
    for (let n = 0; n < 10; n++) await north.get('/api/devices', `guess-${n}`)
    t.equal((await north.api('GET', '/api/devices')).status, 429)
    t.match(await gate.ask('is the pump on?'), { status: 'ok', agent: 'north' })
  },
)

await t.test("wrong keys at a hub's link count with those at its routes", async t => {
  const hub = await startHub(t)
  const link = n =>
    httpRequest(`${hub.url}/api/link?agent=north`, {
      headers: { connection: 'upgrade', upgrade: 'websocket', 'x-api-key': `guess-${n}` },
      signal: AbortSignal.timeout(30_000),
    })
  for (let n = 0; n < 10; n++) await link(n)
  t.match(await link(10), { status: 429, headers: { 'retry-after': /^\d+$/ } })
  t.equal((await hub.api('GET', '/api/fleet')).status, 429)
})

await t.test("other sites' pages are refused on every route, and programs and proxies are not", async t => {
  const rig = await startRig(
    t,
    'dashboard: { hosts: [Edge.Example.org, "example.net:8443", теплица.example] }',
  )
  const statusOf = async (headers, url = '/api/devices') =>
    (await rig.api('GET', url, undefined, { 'x-api-key': OWNER_KEY, ...headers })).status
  for (const host of [
    '192.0.2.7:8421',
    '[::1]:8421',
    'localhost',
    'pi:8421',
    'North.local.',
    'pi.lan:8421',
    'pi.home.arpa',
    'pi.fritz.box',
    'pi.shed.internal',
    'edge.example.org',
  ])
    t.equal(await statusOf({ ...BROWSER, host, origin: `http://${host.toLowerCase()}` }), 200, host)
  for (const host of [
    'evil.example',
    '192.0.2.7.evil.example',
    'pi.local.evil.example:8421',
    'pi.notfritz.box',
    'evil.arpa',
    'pi.milan',
  ]) {
    for (const sign of [BROWSER, { origin: `http://${host}` }, { 'sec-fetch-site': 'same-origin' }])
      t.same(
        [await statusOf({ ...sign, host }), await statusOf({ ...sign, host }, '/api/health')],
        [403, 403],
      )
    t.equal(await statusOf({ 'user-agent': 'curl/8.5.0', host }), 200, 'a program may use any name')
  }
  t.match(
    (await rig.api('GET', '/', undefined, { ...BROWSER, host: 'a.example' })).body.error.message,
    'dashboard.hosts',
  )
  for (const origin of [
    'null',
    'https://evil.example',
    'http://pi:3000',
    'http://edge.example.org',
    'https://example.net',
  ])
    t.equal(await statusOf({ host: 'pi:8421', origin }), 403, origin)
  for (const origin of [
    'https://edge.example.org',
    'https://example.net:8443',
    new URL('https://теплица.example').origin,
  ])
    t.equal(await statusOf({ ...BROWSER, host: '127.0.0.1:8421', origin }), 200, `a proxy at ${origin}`)

  t.match(
    (await rig.reload('dashboard: { hosts: ["https://a.example/"] }')).body.error.message,
    'not a host name',
  )
  await rig.reload(GATEWAY)
  t.equal(await statusOf({ ...BROWSER, host: 'edge.example.org' }), 403)
})

function makePair(serial: string) {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString()
  return { key, cert: selfSigned(key, { CN: 'localhost' }, serial) }
}

const httpsPortOf = node => node.logged.findLast(({ message }) => message === 'Listening for HTTPS').port

async function serialAt(port: number) {
  const socket = connect({ host: '127.0.0.1', port, rejectUnauthorized: false })
  try {
    await once(socket, 'secureConnect')
    return new X509Certificate(socket.getPeerCertificate().raw).serialNumber
  } catch {
    return undefined
  } finally {
    socket.destroy()
  }
}

await t.test("HTTPS follows the owner's files, and says what is wrong with them", async t => {
  const folder = scratchFolder()
  const tls = { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem'), port: 0 }
  const [first, second] = [makePair('11'), makePair('22')]
  const north = await startAgent(t, 'north', GREENHOUSE, { with: { dashboard: { tls } } })
  const port = httpsPortOf(north)
  const troubleWith = async files => {
    for (const which of Object.keys(files)) writeFileSync(tls[which], files[which])
    const serial = await serialAt(port)
    return [serial, ...(await north.get('/api/alerts')).alerts.map(({ message }) => message)]
  }
  t.match(await troubleWith({}), [undefined, `HTTPS is not working. Cannot read ${tls.cert} (ENOENT)`])
  t.match(await troubleWith({ cert: first.cert, key: 'junk' }), [undefined, 'holds no private key'])
  t.same(await troubleWith(first), ['11'])
  t.match(await troubleWith({ cert: second.cert }), ['11', `${tls.key} is not the key of ${tls.cert}`])
  t.same(await troubleWith(second), ['22'])

  const hub = await startHub(t, 'hub', 'hub', { peers: [north], with: { dashboard: { tls } } })
  await acquainted(hub, north)
  // A client that has a trusted card shows it only when asked, and would then be let in.
  const { privateKey: key, certificate: cert } = north.access.credentials
  const peersAt = async (at, headers = {}) => {
    const agent = new Agent({ key, cert, rejectUnauthorized: false })
    const signal = AbortSignal.timeout(30_000)
    return (await httpRequest(`https://127.0.0.1:${at}/api/peers`, { agent, headers, signal })).status
  }
  t.same([await peersAt(hub.port), await peersAt(httpsPortOf(hub))], [200, 401])
  t.equal(await peersAt(httpsPortOf(hub), bearer(hub.ownerKey)), 200)

  await north.reload({ with: { dashboard: { tls: { ...tls, port: hub.port } } } })
  const alert = await eventually('an alert', async () => (await north.get('/api/alerts')).alerts[0])
  t.match(alert.message, 'Choose another dashboard.tls.port')
  const over = () => eventually('it to end', async () => (await north.get('/api/alerts')).alerts.length === 0)
  await north.reload({ with: {} })
  await over()

  const squatter = createServer().listen(0, '127.0.0.1').unref()
  await once(squatter, 'listening')
  const taken = { with: { dashboard: { tls: { ...tls, port: squatter.address().port } } } }
  await north.reload(taken)
  await eventually('an alert', async () => (await north.get('/api/alerts')).alerts[0])
  await once(squatter.close(), 'close')
  await north.reload(taken)
  await over()
  t.equal(await serialAt(taken.with.dashboard.tls.port), '22', 'a reload tries a port that was taken again')
})
