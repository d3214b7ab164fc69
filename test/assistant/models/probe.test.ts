import t from 'tap'
import { probeProviders } from '../../../src/assistant/models/probe.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { MODEL_KEY, startModelServer } from '../../support/model-server.ts'
import { DIALECTS } from './rig.ts'

const CALL = { call: ['read_channel', { channel: 'temperature' }] }

t.test('each provider makes a call, takes its result and answers', async t => {
  const server = await startModelServer(t)
  server.always(({ body }) => (JSON.stringify(body).includes('23.7') ? { text: 'It is 23.7 °C.' } : CALL))
  const results = await probeProviders(
    DIALECTS.map(dialect => server.provider(dialect)),
    new SimulatedClock(),
  )
  const names = ['openai/scripted', 'ollama/scripted', 'yandexgpt/yandexgpt', 'yandexgpt/yandexgpt']
  const detail = 'It called a tool and answered: "It is 23.7 °C."'
  t.strictSame(
    results,
    names.map(name => ({ name, ok: true, detail, ms: 0, tokens: 200 })),
  )
})

t.test('a failure says how to fix it', async t => {
  const models = [{ name: 'chatty', capabilities: [] }]
  for (const [dialect, extra, steps, detail] of [
    [
      'yandex-native',
      {},
      [{ status: 401, message: `Unknown api key '${MODEL_KEY}'` }],
      /401: "Unknown api key \[hidden\]". Check apiKey/,
    ],
    ['yandex-openai', { model: 'gpt://other/yandexgpt' }, [], /400.*Check that folderId/],
    ['ollama', { model: 'qwen3:4b' }, [], /not found.*ollama pull qwen3:4b/],
    ['ollama', { model: 'chatty' }, [], /Choose a model that supports tools/],
    ['openai', {}, [{ text: 'Warm.' }], /without calling the tool. Choose/],
    ['openai', {}, [{ call: ['read_channel', '{oops'] }], /malformed. Choose/],
    ['openai', {}, [CALL, CALL], /called again. Choose/],
    ['openai', {}, [{ text: '<tool_call>{}' }], /--jinja/],
    ['openai', {}, [{ garbage: '<html>' }], /not JSON. Check url/],
    ['openai', {}, [{ garbage: 'x'.repeat(2_000_000) }], /over 1048576 bytes/],
  ]) {
    const server = await startModelServer(t, { models })
    for (const step of steps) server.script(step)
    t.match(await probeProviders([server.provider(dialect, extra)], new SimulatedClock()), [
      { ok: false, detail },
    ])
  }
})

t.test('a server that is off, silent or not on https is told apart', async t => {
  const [off, silent] = [await startModelServer(t), await startModelServer(t)]
  await off.close()
  silent.always({ hang: true })
  const clock = new SimulatedClock()
  const https = silent.provider('openai', { url: silent.url.replace('http', 'https') })
  t.match(await probeProviders([off.provider('ollama'), https], clock), [
    { detail: /ECONNREFUSED.*Check that Ollama is running/ },
    { detail: /No secure connection.*Check http or https/ },
  ])
  const probing = probeProviders([silent.provider()], clock)
  await silent.received(1)
  await clock.advance('1m')
  t.match(await probing, [{ ok: false, detail: /No reply came within 1m/, ms: 60_000 }])
})
