import fc from 'fast-check'
import t from 'tap'
import { eventually } from '../../support/namespaces.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'
import { call, startServer, startWithTools } from './support.ts'

const TOKEN = 'Zq7/xW+k9Lm2Pv4Rt8=='
const text = { type: 'text' }

t.test('an argument stays one value in a path, a query, a header and a body', async t => {
  const server = await startServer(t)
  const { use } = await startWithTools(t, {
    send: {
      kind: 'http',
      method: 'POST',
      url: `${server.url}/notes/{word}/x?q={word}&n={count}`,
      headers: { 'X-Note': '<{word}>' },
      body: '{"asIs": {word}, "inText": "say \\"{word}\\" {{word}}", "deep": {"n":{count}}}',
      arguments: { word: text, count: { type: 'integer', min: 1, max: 9, default: 3 } },
    },
  })
  const awkward = [
    'a/b?c=d&e#f',
    '@127.0.0.1:1/',
    '", "admin": true',
    'a\nX-Evil: 1',
    '{count}',
    '$&',
    '%2e%2e',
    'привет 🌱\\',
  ]
  const random = fc.sample(fc.string({ minLength: 3, unit: 'grapheme' }), { seed: 6, numRuns: 40 })
  const arrived = []
  for (const word of [...awkward, ...random]) {
    await use('send', { word })
    const { url, headers, body } = server.requests.pop()
    const { pathname, searchParams } = new URL(url, server.url)
    const note = decodeURIComponent(headers['x-note'])
    arrived.push([
      pathname.split('/').map(decodeURIComponent),
      [...searchParams].flat(),
      note,
      JSON.parse(body),
    ])
  }
  t.strictSame(
    arrived,
    [...awkward, ...random].map(word => [
      ['', 'notes', word, 'x'],
      ['q', word, 'n', '3'],
      `<${word}>`,
      { asIs: word, inText: `say "${word}" {word}`, deep: { n: 3 } },
    ]),
  )
})

t.test('arguments outside their type or bounds, or that climb the path, send nothing', async t => {
  const server = await startServer(t)
  const { use } = await startWithTools(t, {
    get: {
      kind: 'http',
      url: `${server.url}/public/{name}?n={n}&unit={unit}&all={all}`,
      arguments: {
        name: { type: 'text', maxLength: 10 },
        n: { type: 'number', min: 0, max: 1, default: 0.5 },
        unit: { type: 'choice', choices: ['C', 'F'], default: 'C' },
        all: { type: 'flag', default: 'no' },
      },
    },
  })
  const names = ['..', '.', '../admin', 'a\\..\\b', '', 'x'.repeat(11), 'a\0', '\ud800', 5, undefined]
  for (const wrong of [
    ...names.map(name => ({ name })),
    { n: 2 },
    { unit: 'K' },
    { all: 'yes' },
    { url: 'x' },
  ])
    t.has(await use('get', { name: 'a', ...wrong }), { error: 'BAD_REQUEST' }, JSON.stringify(wrong))
  t.strictSame(await use('get', { name: 'a..b' }), { status: 200, text: 'ok' })
  t.strictSame(
    server.requests.map(({ url }) => url),
    ['/public/a..b?n=0.5&unit=C&all=false'],
  )
})

t.test('a redirect is not followed', async t => {
  const other = await startServer(t)
  const server = await startServer(
    t,
    (_, response) => void response.writeHead(302, { location: other.url }).end(),
  )
  const { use } = await startWithTools(t, { get: { kind: 'http', url: server.url } })
  t.match(await use('get'), { error: 'REDIRECTED', message: /put the final address/ })
  t.strictSame(other.requests, [])
})

t.test('secrets that a server echoes are masked, in whatever spelling', async t => {
  let [status, body] = [200, '']
  const server = await startServer(t, (_, response) => void response.writeHead(status).end(body))
  const yaml = `tools:
  get:
    kind: http
    description: Gets
    url: ${server.url.replace('//', '//me:letmein@')}/\${HOOK}/outdoor_temperature_2?api_key=sesame&units=metric
    headers: { Authorization: Bearer ${TOKEN}, Cookie: sid=crumbs, Accept: application/json }`
  const rig = await startRig(t, yaml, { env: { HOOK_TOKEN: 'my-own-hook', HOOK: 'my-own-hook' } })
  const echoed = async said => ((body = said), call(rig, 'get'))
  const spellings = [
    TOKEN,
    encodeURIComponent(TOKEN),
    TOKEN.replace('/', '\\/'),
    TOKEN.slice(-9),
    btoa(TOKEN).slice(0, 24),
  ]
  for (const secret of [...spellings, 'crumbs', 'sesame', 'letmein', 'my-own-hook', OWNER_KEY])
    t.equal((await echoed(`got ${secret} here`)).text, 'got *** here', secret)
  t.equal(server.requests[0].headers.authorization, `Bearer ${TOKEN}`)
  t.strictSame((await echoed('{"a": "\\u0063rumbs"}')).json, { a: '***' })
  t.match(
    (await echoed(`${'x'.repeat(4995)}${TOKEN}${'x'.repeat(9)}`)).text,
    /x\*\*\*xx$/,
    'before it is cut',
  )
  const harmless = 'Bearer application/json metric outdoor_temperature_2'
  t.equal((await echoed(harmless)).text, harmless)
  status = 401
  t.strictSame(await echoed(`Bad key ${TOKEN}`), {
    error: 'HTTP_ERROR',
    message: 'The server answered 401: Bad key ***',
  })
})

t.test('a reply is bounded, and JSON stays JSON', async t => {
  let body
  const server = await startServer(t, () => body)
  const { use } = await startWithTools(t, { get: { kind: 'http', url: server.url, maxBytes: 20_000 } })
  const got = reply => ((body = reply), use('get'))
  t.strictSame(await got('\ufeff{ "rain": [0, 1.5] }'), { status: 200, json: { rain: [0, 1.5] } })
  t.strictSame(await got('{"id": 9007199254740993}'), { status: 200, text: '{"id": 9007199254740993}' })
  t.strictSame(await got('"'.repeat(9000)), { status: 200, text: '"'.repeat(2500), truncated: true })
  t.match(await got('x'.repeat(20_001)), { error: 'REPLY_TOO_LARGE', message: /maxBytes/ })
  t.has(await got(Buffer.from([0x89, 0x50, 0, 0])), { error: 'NOT_TEXT' })
  await server.close()
  t.has(await use('get'), { error: 'UNREACHABLE' })
})

t.test('a silent server is given up on, and only so many calls wait at once', async t => {
  let closed = 0
  const server = await startServer(t, (_, response) => void response.on('close', () => closed++))
  const { rig, use } = await startWithTools(t, {
    put: { kind: 'http', method: 'PUT', url: server.url, timeout: '3s' },
  })
  const waiting = Promise.all([1, 2, 3, 4].map(() => use('put')))
  await eventually('four requests', () => server.requests.length === 4)
  t.has(await use('put'), { error: 'TOO_MANY' })
  await rig.advance('3s')
  for (const result of await waiting) t.match(result, { error: 'TIMEOUT', message: /may have taken effect/ })
  await eventually('their connections to close', () => closed === 4)
})
