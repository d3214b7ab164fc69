import { word } from '../../../src/base/messages.ts'
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import t from 'tap'
import { createModel } from '../../../src/assistant/models/chain.ts'
import { MODEL_KEY, startModelServer } from '../../support/model-server.ts'
import { DIALECTS, failureOf, QUESTION, startChain } from './rig.ts'

/** Too short for any back-off, so each request makes one attempt at each provider. */
const HURRIED = { ms: 400 }

async function startAlone(t, dialect = 'openai', extra = {}) {
  const server = await startModelServer(t)
  return { server, ...(await startChain(t, [server.provider(dialect, extra)])) }
}

async function startPair(t, dialect = 'yandex-openai', extra = {}) {
  const [first, second] = [await startModelServer(t), await startModelServer(t)]
  second.always({ text: 'From the fallback.' })
  return {
    first,
    second,
    ...(await startChain(t, [first.provider(dialect, extra), second.provider('ollama', { model: 'spare' })])),
  }
}

t.test('no providers make no model', async t => {
  t.equal(createModel({ providers: [] }), undefined)
})

t.test('an idle day sends nothing, even with a provider down', async t => {
  const { first, second, ask, clock, model } = await startPair(t)
  t.strictSame(model.names, ['yandexgpt/yandexgpt', 'ollama/spare'])
  first.always({ status: 401 })
  await ask()
  await clock.advance('24h')
  t.strictSame([first.requests.length, second.requests.length], [1, 1])
})

for (const dialect of DIALECTS) {
  for (const hang of [true, 'keep-alive']) {
    t.test(
      `${dialect}: a hang (${hang}) leaves half the time for the next, and its connection closes`,
      async t => {
        const { first, second, ask, clock, notices } = await startPair(t, dialect)
        first.always({ hang })
        const answer = ask()
        await first.received(1)
        await clock.advance(14_999)
        t.equal(second.requests.length, 0)
        await clock.advance(1)
        t.equal((await answer).model, 'ollama/spare')
        await first.requests[0].closed
        await ask()
        t.strictSame(
          [first.requests.length, notices.told.length],
          [1, 1],
          'the next step does not wait again',
        )
      },
    )
  }
}

t.test('when all hang, the request times out at its deadline and the attempts are charged', async t => {
  const { first, second, ask, clock, model } = await startPair(t)
  for (const server of [first, second]) server.always({ hang: true })
  const failure = failureOf(ask())
  await first.received(1)
  await clock.advance('15s')
  await second.received(1)
  await clock.advance('15s')
  t.match(await failure, { code: 'TIMEOUT', message: /yandexgpt: No reply came within 15s.*spare: No reply/ })
  t.ok(model.spentToday() > 200)
  await t.rejects(ask(QUESTION, { ms: 0 }), { code: 'TIMEOUT' })
  t.equal(second.requests.length, 1)
})

t.test("a provider's own timeout cuts its turn short", async t => {
  const { first, ask, clock } = await startPair(t, 'openai', { timeout: 2000 })
  first.always({ hang: true })
  const answer = ask()
  await first.received(1)
  await clock.advance('2s')
  t.equal((await answer).model, 'ollama/spare')
})

t.test('hurried callers cannot take a provider out of the chain', async t => {
  const { first, ask, clock, notices } = await startPair(t)
  for (let i = 1; i <= 4; i++) {
    first.script({ hang: true })
    const answer = ask(QUESTION, HURRIED)
    await first.received(i)
    await clock.advance(200)
    await answer
  }
  first.script({ text: 'Here.' })
  t.strictSame([(await ask()).message.text, notices.told], ['Here.', []])
})

for (const fault of [
  { status: 503 },
  { status: 429 },
  { reset: true },
  { garbage: '<html>' },
  { body: { choices: [] } },
]) {
  t.test(`${JSON.stringify(fault)} is retried after a growing pause, with no notice`, async t => {
    const { server, ask, clock, failures, notices } = await startAlone(t)
    const times = []
    const noting = step => () => (times.push(clock.monotonic()), step)
    server.script(noting(fault), noting(fault), noting({ text: 'Here.' }))
    const answer = ask()
    await failures(1)
    await clock.advance(500)
    await failures(2)
    await clock.advance(1000)
    t.strictSame([(await answer).message.text, notices.told], ['Here.', []])
    t.ok(times[1] >= 250 && times[2] - times[1] >= 500, `asked at ${times.join(', ')} ms`)
  })
}

t.test('a short Retry-After is waited out', async t => {
  const { server, ask, clock, failures, model } = await startAlone(t, 'ollama')
  server.script({ status: 429, headers: { 'retry-after': '3' } }, { text: 'Here.' })
  const answer = ask()
  await failures(1)
  await clock.advance('3s')
  t.equal(model.spentToday(), 0, 'no second attempt has begun')
  await clock.advance(500)
  t.equal((await answer).message.text, 'Here.')
})

for (const headers of [
  { 'retry-after': '120' },
  { 'retry-after': 'Tue, 01 Jun 1999 10:02:00 GMT', date: 'Tue, 01 Jun 1999 10:00:00 GMT' },
]) {
  t.test(`Retry-After: ${headers['retry-after']} sends every request to the fallback until then`, async t => {
    const { first, ask, clock, notices } = await startPair(t)
    first.script({ status: 429, headers }, { text: 'Here.' })
    t.strictSame([(await ask()).model, notices.active.size], ['ollama/spare', 1])
    await clock.advance('119s')
    t.equal((await ask()).model, 'ollama/spare')
    await clock.advance('1s')
    t.equal((await ask()).message.text, 'Here.')
  })
}

t.test('three failures open the breaker; one probe at a time follows ever longer rests', async t => {
  const { first, ask, clock, notices } = await startPair(t)
  const asked = async () => {
    await Promise.all([ask(QUESTION, HURRIED), ask(QUESTION, HURRIED), ask(QUESTION, HURRIED)])
    return first.requests.length
  }
  first.always({ status: 500 })
  t.strictSame([await asked(), await asked()], [3, 3])
  await clock.advance('30s')
  t.equal(await asked(), 4)
  await clock.advance('59s')
  t.equal(await asked(), 4)
  t.strictSame([notices.told.length, notices.active.size], [1, 1])
  first.always({ text: 'Back.' })
  await clock.advance('1s')
  t.strictSame([await asked(), await asked(), notices.active.size], [5, 8, 0])
})

for (const status of [401, 403]) {
  t.test(
    `HTTP ${status} rests a provider for half an hour, with one notice that says what to check`,
    async t => {
      const { server, ask, clock, notices, model } = await startAlone(t, 'yandex-native')
      server.always({ status })
      for (let minute = 0; minute < 60; minute++) {
        t.match(await failureOf(ask()), { code: 'MODEL_UNAVAILABLE', message: `HTTP ${status}` })
        await clock.advance('1m')
      }
      t.strictSame([server.requests.length, notices.told.length, model.spentToday()], [2, 1, 0])
      t.match(notices.told[0].message, 'ai.languageModels.user')
      server.always({ text: 'Back.' })
      await ask()
      t.equal(notices.active.size, 0)
    },
  )
}

t.test('a request that is filtered or too long goes to the fallback, and blames no provider', async t => {
  const { first, ask, notices } = await startPair(t)
  for (const step of [
    { ending: 'filtered' },
    { status: 403, message: 'Your input was flagged by moderation' },
    { status: 400, message: 'number of input tokens must be no more than 32768' },
    { status: 413 },
  ]) {
    first.script(step)
    t.equal((await ask()).model, 'ollama/spare')
  }
  t.strictSame([first.requests.length, notices.told], [4, []])
})

t.test('a server that is off costs nothing', async t => {
  const { first, ask, model } = await startPair(t)
  await first.close()
  t.strictSame([(await ask(QUESTION, HURRIED)).model, model.spentToday()], ['ollama/spare', 100])
})

t.test('a redirect is not followed, so the key goes nowhere else', async t => {
  const elsewhere = await startModelServer(t)
  const { server, ask } = await startAlone(t)
  server.script({ status: 307, headers: { location: `${elsewhere.url}/v1/chat/completions` } })
  await t.rejects(ask(), { message: /Redirects are not followed/ })
  t.equal(elsewhere.requests.length, 0)
})

t.test('secrets stay out of errors, notices and the log, however a server echoes them', async t => {
  const echoes = [
    `Bad key ${MODEL_KEY}.`,
    `Incorrect API key provided: ${MODEL_KEY.slice(0, 9)}***`,
    `${'x '.repeat(95)}${MODEL_KEY}`,
    'user:hunter2!pw refused',
    `Basic ${Buffer.from('user:hunter2!pw').toString('base64')}`,
  ]
  for (const dialect of DIALECTS) {
    const server = await startModelServer(t)
    const url = server.url.replace('//', '//user:hunter2!pw@')
    const rig = await startChain(
      t,
      echoes.map(() => server.provider(dialect, { url, apiKey: MODEL_KEY })),
    )
    server.script(...echoes.map(message => ({ status: 401, message })))
    const error = await failureOf(rig.ask())
    const shown = JSON.stringify([error.stack, error.cause, rig.notices.told, rig.logged])
    t.equal(rig.notices.told.filter(notice => notice.message.includes('[hidden]')).length, echoes.length)
    t.notMatch(shown, /AQVN|0123456789|hunter2|dXNlcjp/)
  }
})

t.test('closing ends calls in flight and pauses between them, and raises nothing', async t => {
  const { first, second, ask, model, notices, failures } = await startPair(t, 'ollama')
  first.script({ status: 503 }, { hang: true })
  const pausing = failureOf(ask())
  await failures(1)
  const hanging = failureOf(ask())
  await first.received(2)
  model.close()
  for (const failure of [pausing, hanging, failureOf(ask())]) {
    t.match(await failure, { code: 'MODEL_UNAVAILABLE', message: /stopping/ })
  }
  await first.requests[1].closed
  t.strictSame([first.requests.length, second.requests.length, notices.told], [2, 0, []])
})

t.test(
  'asking Ollama neither calls the global fetch nor hides the Headers class from its client',
  async t => {
    const server = await startModelServer(t)
    server.always({ call: ['read_channel'] })
    const script = `
    import { probeProviders } from './src/assistant/models/probe.ts'
    import { systemClock } from './src/base/system-clock.ts'
    const [real, used] = [Headers, new Set()]
    globalThis.fetch = () => used.add('fetch')
    Object.defineProperty(globalThis, 'Headers', { get: () => (used.add('Headers'), real) })
    await probeProviders([{ provider: 'ollama', url: '${server.url}' }], systemClock())
    console.log(...used)`
    const { stdout } = await promisify(execFile)(process.execPath, [
      '--import=tsx',
      '--input-type=module',
      '-e',
      script,
    ])
    t.strictSame([stdout, server.requests.length], ['Headers\n', 2])
  },
)

t.test("the cause of a model's fault is told in the reader's language", async t => {
  const { first, ask, notices } = await startPair(t, 'openai')
  const raised = t.capture(notices, 'raise')
  first.always({ status: 402 })
  await ask()
  const russian = word(raised.args()[0][0].message, 'ru')
  t.match(russian, /не отвечает\. Сервер ответил кодом HTTP 402.*\. Пополните счёт\. Правила/)
})
