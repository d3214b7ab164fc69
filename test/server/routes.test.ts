import { createRequire } from 'node:module'
import { parse } from 'csv-parse/sync'
import t from 'tap'
import { startGreenhouse, startWithModel } from '../assistant/support.ts'
import { MODEL_KEY } from '../support/model-server.ts'
import { OWNER_KEY, startRig } from '../support/rig.ts'

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      ...operation,
    })),
  )

t.test('the manifest is public, has addresses that work for the caller, and no secret', async t => {
  const { rig } = await startWithModel(t)
  const { body } = await rig.api('GET', '/agent.manifest.json', undefined, { host: 'pi.test:8421' })
  t.match(body, {
    agentId: /^hercules-\w+$/,
    version: /^\d+\.\d+\.\d+/,
    displayName: 'Greenhouse',
    description: /^Waters/,
    endpoint: 'http://pi.test:8421/api/mesh/intent',
    health: 'http://pi.test:8421/api/health',
    transport: 'http',
    protocol: 1,
    fingerprint: /^\S{32,}$/,
    transports: [{ type: 'http', url: /^http:\/\/pi\.test:8421/ }],
    auth: { type: 'apikey', header: 'X-Api-Key' },
    models: { primary: /scripted/ },
  })
  t.notMatch(JSON.stringify(body), new RegExp(`${OWNER_KEY}|${MODEL_KEY}|127\\.0\\.0\\.1|21\\.5`))
  await rig.restart()
  t.has(await rig.get('/agent.manifest.json'), { agentId: body.agentId, fingerprint: body.fingerprint })
  const bare = await (await startRig(t, 'empty')).get('/agent.manifest.json')
  t.strictSame(bare.models, { primary: null, fallback: [] })
  t.notOk(bare.capabilities.some(({ name }) => name === 'set_output'))
})

t.test('every route but the public ones needs the key, and no key is logged or repeated', async t => {
  const rig = await startGreenhouse(t)
  const operations = operationsOf(await rig.get('/openapi.json'))
  const open = operations.filter(
    it => it.security?.length === 0 && it.path.startsWith('/api/') && !it.path.startsWith('/api/mesh/'),
  )
  t.strictSame(
    open.map(it => it.path),
    ['/api/health', '/api/sessions'],
  )
  const wrongKey = `${OWNER_KEY}x`
  for (const { method, path } of operations.filter(it => it.security?.length !== 0)) {
    const replies = await Promise.all(
      [{}, { 'x-api-key': wrongKey }, { authorization: `Bearer ${wrongKey}` }].map(headers =>
        rig.api(method, path.replace(/{\w+}/g, 'pump'), undefined, headers),
      ),
    )
    t.strictSame(
      replies.map(({ status, body }) => [status, body.error.code, body.error.message.includes(OWNER_KEY)]),
      replies.map(() => [401, 'UNAUTHORIZED', false]),
      `${method} ${path}`,
    )
    // An address is forgiven one wrong key a minute.
    await rig.advance('2m')
  }
  t.equal(
    (await rig.api('GET', '/api/devices', undefined, { authorization: `bearer ${OWNER_KEY}` })).status,
    200,
  )
  t.notMatch(JSON.stringify([rig.logged, await rig.get('/api/audit')]), OWNER_KEY)
})

t.test('OpenAPI describes the routes, and real replies fit it', async t => {
  const rig = await startGreenhouse(t)
  // The validator that fastify brings.
  const require = createRequire(createRequire(import.meta.url).resolve('@fastify/ajv-compiler'))
  const ajv = new (require('ajv/dist/2020'))()
  const operations = operationsOf(await rig.get('/openapi.json'))
  for (const { method, path } of operations)
    t.ok(rig.server.hasRoute({ method, url: path.replace(/{(\w+)}/g, ':$1') }), path)
  await rig.ask('fan on', { origin: { caller: 'owner', byModel: true } })
  rig.unplug('soil')
  await rig.advance('5m')
  for (const [method, path, id, body] of [
    ['GET', '/agent.manifest.json'],
    ['GET', '/api/health'],
    ['GET', '/api/devices'],
    ['GET', '/api/approvals'],
    ['GET', '/api/history/{channel}', 'soil'],
    ['PUT', '/api/outputs/{id}', 'pump', { on: true, for: '5s' }],
    [
      'POST',
      '/api/mesh/intent',
      '',
      { requestId: '1', sender: 'test', intent: 'ask', payload: { message: 'pump off' } },
    ],
  ] as const) {
    const { requestBody, responses } = operations.find(it => it.method === method && it.path === path)
    const fits = (part, value) =>
      ajv.validate(part.content?.['application/json'].schema ?? false, value) ? 'fits' : ajv.errorsText()
    if (body) t.equal(fits(requestBody, body), 'fits', `the body of ${path}`)
    t.equal(
      fits(responses[200], (await rig.api(method, path.replace(/{\w+}/, id), body)).body),
      'fits',
      `the reply of ${path}`,
    )
  }
})

t.test('outputs switch, and a refusal is 409', async t => {
  const rig = await startGreenhouse(t)
  t.has(await rig.put('pump', { on: true, for: '5s' }), { status: 200, body: { on: true, leftMs: 5000 } })
  t.has(await rig.get('/api/devices'), {
    outputs: { pump: { on: true } },
    channels: { soil: { status: 'ok', value: 45, unit: '%' } },
  })
  await rig.advance('5s')
  t.match(await rig.put('pump', { on: true }), {
    status: 409,
    body: { error: { code: 'MIN_OFF', message: String, retryInMs: 600_000 } },
  })
})

t.test('mistakes get their status and the one shape of error', async t => {
  const rig = await startGreenhouse(t)
  for (const [status, method, url, body] of [
    [404, 'GET', '/api/nothing'],
    [404, 'PUT', '/api/outputs/soil', { on: true }],
    [404, 'PUT', '/api/outputs/__proto__', { on: true }],
    [404, 'GET', '/api/history/nothing'],
    [404, 'PUT', '/api/simulation/channels/nothing', { value: 1 }],
    [404, 'POST', '/api/approvals/nothing', { decision: 'approve' }],
    [400, 'POST', '/api/approvals/nothing', { decision: 'yes' }],
    [400, 'PUT', '/api/outputs/%E0%A4%A', { on: true }],
    [400, 'PUT', '/api/outputs/pump', { on: 'false' }],
    [400, 'PUT', '/api/outputs/pump', { on: true, for: '20' }],
    [400, 'PUT', '/api/outputs/pump', { on: true, for: '0s' }],
    [400, 'PUT', '/api/outputs/pump', { on: true, duration: '5s' }],
    [400, 'PUT', '/api/outputs/pump', { on: true, level: 0.5 }],
    [400, 'PUT', '/api/simulation/channels/soil', { value: 'dry' }],
    [400, 'GET', '/api/history/soil?from=yesterday'],
    [400, 'GET', '/api/history/soil?from=2027-02-30'],
    [400, 'GET', '/api/history/soil?from=2027-02-02&to=2027-02-01'],
    [400, 'GET', '/api/history/soil?limit=0'],
    [400, 'GET', '/api/history/soil?after=nonsense'],
  ] as const) {
    t.match(
      await rig.api(method, url, body),
      { status, body: { error: { code: /^[A-Z_]+$/, message: /\w/ } } },
      `${url} ${JSON.stringify(body)}`,
    )
  }
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('history comes page by page, and as CSV', async t => {
  const rig = await startGreenhouse(t)
  await rig.advance('5m')
  await rig.api('PUT', '/api/simulation/channels/soil', { fault: 'unplugged' })
  await rig.advance('5m')
  await rig.api('PUT', '/api/simulation/channels/soil', { value: 61 })
  await rig.advance('5m')
  const whole = await rig.get('/api/history/soil')
  t.match(whole.samples[0], {
    epoch: /./,
    seq: Number,
    at: /^2027-.*Z$/,
    clockSynced: true,
    value: 45,
    status: 'ok',
  })
  t.strictSame([whole.samples.at(-1).value, whole.gaps.length, whole.next], [61, 1, null])
  const paged = []
  for (let url = '/api/history/soil?limit=4'; url;) {
    const page = await rig.get(url)
    paged.push(...page.samples)
    url = page.next
  }
  t.strictSame(paged, whole.samples)
  const [from, to] = [whole.samples[2].at, whole.samples[5].at]
  t.strictSame((await rig.get(`/api/history/soil?from=${from}&to=${to}`)).samples, whole.samples.slice(2, 5))
  const csv = await rig.api('GET', '/api/history/soil?format=csv')
  t.match(csv.headers['content-type'], 'text/csv')
  const values = rows => rows.filter(row => row.status === 'ok').map(row => Number(row.value))
  t.strictSame(values(parse(csv.body, { columns: true, bom: true })), values(whole.samples))
})

t.test('there is nothing to simulate when drivers read the board', async t => {
  const rig = await startRig(t, 'devices: { door: { driver: gpio-input, gpio: 27 } }', { wire() {} })
  t.equal((await rig.api('PUT', '/api/simulation/channels/door', { value: 1 })).status, 404)
  t.equal((await rig.api('DELETE', '/api/simulation/channels/door')).status, 404)
})
