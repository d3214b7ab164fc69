import t from 'tap'
import { maySeePrivate } from '../../../src/assistant/models/privacy.ts'
import { startModelServer } from '../../support/model-server.ts'
import { startRig } from '../../support/rig.ts'

const SECRET = 'zebra-4711'
const withModels = (...providers) => `extends: greenhouse\nllm: ${JSON.stringify(providers)}`
const saw = server => JSON.stringify(server.requests).includes(SECRET)
const recallThenAnswer = [{ call: ['recall', { query: 'safe' }] }, { text: 'That is all I can say.' }]

for (const [sharePrivate, expected] of [
  [undefined, false],
  [true, true],
]) {
  t.test(
    `a hosted model with sharePrivate ${sharePrivate} ${expected ? 'sees' : 'never sees'} a private fact`,
    async t => {
      const hosted = await startModelServer(t)
      const rig = await startRig(
        t,
        withModels({ ...hosted.provider('openai'), apiKey: 'a-hosted-key', sharePrivate }),
      )
      await rig.ask(`remember that the safe code is ${SECRET}`)
      hosted.script(...recallThenAnswer)
      t.match(await rig.ask('I wonder how one would get into the safe'), { status: 'ok', mode: 'direct' })
      t.equal(hosted.requests.length, 2)
      t.equal(saw(hosted), expected)
    },
  )
}

t.test('what a local model made of a private fact does not reach the hosted one that takes over', async t => {
  const [local, hosted] = [await startModelServer(t), await startModelServer(t)]
  const providers = [
    { provider: 'openai', url: local.provider('openai').url, model: 'local' },
    { ...hosted.provider('openai'), apiKey: 'a-hosted-key' },
  ]
  const rig = await startRig(t, withModels(...providers))
  await rig.api('POST', '/api/facts', { text: `the safe code is ${SECRET}` })
  local.script(
    { call: ['recall', { query: 'safe' }] },
    { call: ['recall', { query: SECRET }] },
    { status: 400 },
  )
  hosted.script({ text: 'That is all I can say.' })
  t.match(await rig.ask('I wonder how one would get into the safe'), { status: 'ok' })
  t.strictSame([saw(local), saw(hosted), hosted.requests.length], [true, false, 1])
})

t.test('the audit log keeps no fact', async t => {
  const rig = await startRig(t, 'greenhouse')
  await rig.ask(`remember that the safe code is ${SECRET}`)
  await rig.ask('what do you remember about the safe?')
  const { entries } = await rig.get('/api/audit')
  t.strictSame(
    entries.map(({ request, reply }) => [request, reply]),
    [
      ['(private)', '(private)'],
      ['(private)', '(private)'],
    ],
  )
})

t.test('only a model on the local network counts as local', async t => {
  const cases = [
    [{ provider: 'ollama' }, true],
    [{ provider: 'ollama', url: 'http://desktop.local:11434' }, true],
    [{ provider: 'openai', url: 'http://192.168.1.5:1234/v1' }, true],
    [{ provider: 'openai', url: 'http://[::1]:1234/v1' }, true],
    [{ provider: 'ollama', model: 'gpt-oss:120b-cloud' }, false],
    [{ provider: 'ollama', url: 'https://ollama.com' }, false],
    [{ provider: 'openai' }, false],
    [{ provider: 'openai', url: 'http://203.0.113.9/v1' }, false],
    [{ provider: 'openai', url: 'http://127.0.0.1/v1', apiKey: 'k' }, false],
    [{ provider: 'yandexgpt', url: 'http://127.0.0.1' }, false],
    [{ provider: 'ollama', sharePrivate: false }, false],
  ] as const
  for (const [config, expected] of cases) t.equal(maySeePrivate(config), expected, JSON.stringify(config))
})
