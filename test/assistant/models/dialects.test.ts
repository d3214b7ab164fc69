import t from 'tap'
import { MODEL_KEY, startModelServer } from '../../support/model-server.ts'
import { DIALECTS, failureOf, PUMP_ON, QUESTION, startChain, withResults } from './rig.ts'
import { FOLDER } from './wire.ts'

async function start(t, dialect, extra = {}, serverOptions = {}) {
  const server = await startModelServer(t, serverOptions)
  return { server, ...(await startChain(t, [server.provider(dialect, extra)])) }
}

for (const dialect of DIALECTS) {
  t.test(`${dialect}: two rounds of repeated calls, then an answer`, async t => {
    const { server, ask, model } = await start(t, dialect)
    const call = ['set_output', PUMP_ON, 'same']
    server.script(
      { text: 'One moment.', calls: [call, call] },
      { calls: [call, ['set_output', PUMP_ON, null]] },
      { text: 'Готово.', tokens: 42 },
    )
    const first = (await ask()).message
    const second = (await ask(withResults(QUESTION, first))).message
    const answer = await ask(withResults(withResults(QUESTION, first), second))
    const calls = [...first.toolCalls, ...second.toolCalls]
    t.strictSame(
      calls.map(call => [call.name, call.arguments]),
      Array.from({ length: 4 }, () => ['set_output', PUMP_ON]),
    )
    t.equal(new Set(calls.map(call => call.id)).size, 4)
    t.strictSame(answer, {
      message: { role: 'assistant', text: 'Готово.', toolCalls: [] },
      model: model.names[0],
      tokens: 42,
    })
    t.equal(model.spentToday(), 242)
  })

  t.test(`${dialect}: a reply that was cut short is not used, but is paid for`, async t => {
    const { server, ask, model, notices } = await start(t, dialect)
    server.script({ call: ['set_output', PUMP_ON], ending: 'truncated' })
    await t.rejects(ask(), { code: 'MODEL_UNAVAILABLE', message: /cut short. Raise maxTokens/ })
    t.strictSame([model.spentToday(), server.requests.length, notices.told], [100, 1, []])
  })

  t.test(`${dialect}: works with no tools, no usage and keep-alive lines`, async t => {
    const { server, ask } = await start(t, dialect)
    server.script({ text: 'Hello.', tokens: null, padding: '\n\n: PROCESSING\n\n' })
    const { message, tokens } = await ask(QUESTION, { tools: [] })
    t.equal(message.text, 'Hello.')
    t.ok(tokens > 30 && tokens < 100, 'estimated')
  })

  t.test(`${dialect}: takes over a conversation that others began`, async t => {
    const { server, ask } = await start(t, dialect, {}, { reasoning: 'refused' })
    const toolCalls = [
      { id: 'a', name: 'set_output', arguments: '{"output": pu' },
      { id: 'b', name: 'set_output', arguments: [1] },
    ]
    server.script({ text: 'Sorry.' })
    const answer = await ask(
      withResults(QUESTION, { role: 'assistant', text: 'Wait.', reasoning: 'Hm.', toolCalls }),
    )
    t.strictSame([answer.message.text, server.requests.length], ['Sorry.', 1])
  })
}

for (const dialect of DIALECTS.filter(name => name !== 'ollama')) {
  t.test(
    `${dialect}: arguments come as an object, a string, a doubly encoded string, nothing or rubbish`,
    async t => {
      const { server, ask } = await start(t, dialect)
      const json = JSON.stringify(PUMP_ON)
      server.script({
        calls: [PUMP_ON, json, JSON.stringify(json), '', '{"on": tr'].map(args => ['set_output', args]),
      })
      const { toolCalls } = (await ask()).message
      t.strictSame(
        toolCalls.map(call => call.arguments),
        [PUMP_ON, PUMP_ON, PUMP_ON, {}, '{"on": tr'],
      )
    },
  )

  t.test(`${dialect}: the content filter's stock text is not an answer`, async t => {
    const { server, ask } = await start(t, dialect)
    server.script({ text: 'Я не могу обсуждать эту тему.', ending: 'filtered' })
    await t.rejects(ask(), { code: 'MODEL_UNAVAILABLE', message: /content filter/ })
  })
}

t.test('Yandex is asked not to log, on both APIs, with either kind of credential', async t => {
  for (const [dialect, apiKey, authorization] of [
    ['yandex-native', MODEL_KEY, `Api-Key ${MODEL_KEY}`],
    ['yandex-native', 't1.token', 'Bearer t1.token'],
    ['yandex-openai', MODEL_KEY, `Bearer ${MODEL_KEY}`],
  ]) {
    const { server, ask } = await start(t, dialect, { apiKey })
    server.script({ text: 'Да.' })
    await ask()
    t.has(server.requests[0], { dialect, headers: { 'x-data-logging-enabled': 'false', authorization } })
  }
})

t.test('a Yandex model is a name or a URI that brings its folder', async t => {
  const uri = `gpt://${FOLDER}/yandexgpt/rc`
  for (const extra of [{ model: 'yandexgpt/rc' }, { model: uri, folderId: undefined }]) {
    const { server, ask, model } = await start(t, 'yandex-native', extra)
    server.script({ text: 'Да.' })
    await ask()
    t.strictSame([server.requests[0].body.modelUri, model.names], [uri, ['yandexgpt/yandexgpt/rc']])
  }
})

t.test('an address works with or without the path of its API', async t => {
  const server = await startModelServer(t)
  server.always({ text: 'Yes.' })
  const paths = {
    openai: ['', '/', '/v1/', '/v1/chat/completions'],
    ollama: ['/', '/api', '/api/chat', '/v1'],
    'yandex-openai': ['/', '/v1', '/v1/chat/completions'],
    'yandex-native': ['/foundationModels/v1/completion'],
  }
  for (const dialect of DIALECTS) {
    for (const path of paths[dialect]) {
      const { ask } = await startChain(t, [
        server.provider(dialect, { url: server.url + path, api: undefined }),
      ])
      await ask()
      t.equal(server.requests.at(-1).dialect, dialect, path)
    }
  }
})

t.test("llama.cpp's flat call with no id is read", async t => {
  const { server, ask } = await start(t, 'openai')
  const message = { content: null, tool_calls: [{ name: 'set_output', arguments: JSON.stringify(PUMP_ON) }] }
  server.script({ body: { choices: [{ finish_reason: 'tool', message }], usage: { total_tokens: -5 } } })
  const answer = await ask()
  t.strictSame(answer.message.toolCalls, [{ id: 'call00001', name: 'set_output', arguments: PUMP_ON }])
  t.ok(answer.tokens > 0)
})

t.test('an error under HTTP 200 is an error', async t => {
  const error = { error: { code: 402, message: 'Insufficient credits' } }
  for (const step of [
    { body: error },
    { garbage: `: PROCESSING\n\ndata: ${JSON.stringify(error)}\n\ndata: [DONE]\n\n` },
  ]) {
    const { server, ask } = await start(t, 'openai')
    server.script(step)
    await t.rejects(ask(), { message: /HTTP 402: "Insufficient credits". Top up/ })
  }
  const { server, ask } = await start(t, 'ollama')
  server.script({ garbage: '{"message":{"content":"It"},"done":false}\n{"error":"runner crashed"}\n' })
  await t.rejects(ask(QUESTION, { ms: 100 }), { message: /reported an error: "runner crashed"/ })
})

t.test('reasoning goes back to a server that demands it', async t => {
  const { server, ask } = await start(t, 'openai', {}, { reasoning: 'required' })
  server.script({ call: ['set_output', PUMP_ON], reasoning: 'It is dry.' }, { text: 'Done.' })
  await ask(withResults(QUESTION, (await ask()).message))
  t.strictSame(
    [server.requests.length, server.requests[1].body.messages[2].reasoning_content],
    [2, 'It is dry.'],
  )
})

t.test("a server's objection about reasoning is met at once, and remembered", async t => {
  const foreign = {
    role: 'assistant',
    text: '',
    toolCalls: [{ id: 'a', name: 'set_output', arguments: PUMP_ON }],
  }
  const demanding = await start(t, 'openai', {}, { reasoning: 'required' })
  demanding.server.always({ text: 'Done.' })
  for (let i = 0; i < 3; i++) await demanding.ask(withResults(QUESTION, foreign))
  t.equal(demanding.server.requests.length, 4)

  const refusing = await start(t, 'openai', {}, { reasoning: 'refused' })
  refusing.server.always({ text: 'Done.', reasoning: 'Hm.' })
  await refusing.ask()
  for (let i = 0; i < 3; i++) await refusing.ask(withResults(QUESTION, foreign))
  t.equal(refusing.server.requests.length, 5)
})

t.test('thoughts left in the text are removed', async t => {
  const { server, ask } = await start(t, 'openai')
  for (const text of ['<think>\nHm.\n</think>\n\n21 °C', 'Hm.</think>21 °C', '21 °C<think>or is it']) {
    server.script({ text })
    t.equal((await ask()).message.text, '21 °C', text)
  }
})

t.test('a call written as text is neither run nor shown', async t => {
  const { server, ask } = await start(t, 'openai')
  const json = JSON.stringify({ name: 'set_output', arguments: PUMP_ON })
  for (const text of [
    `<tool_call>${json}</tool_call>`,
    '[TOOL_CALL_START]set_output\n{"on":true}',
    '[TOOL_CALLS]set_output[ARGS]{}',
    '<function=set_output>',
    '{"arguments": {"on": true}, "name": "set_output"}',
    '{"type": "function", "function": {"name": "set_output"}}',
    "{'tool': 'set_output', 'on': True}",
    '[set_output(output="pump", on=True)]',
    'Calling set_output {"on": true}',
    '{"set_output": {"on": true}}',
    'set_output output=pump on=true',
    `Sure!\n\`\`\`json\n${json}\n\`\`\``,
    '<think>never finished',
  ]) {
    server.script({ text }, { text: 'Which bed?' })
    t.strictSame((await ask()).message, { role: 'assistant', text: 'Which bed?', toolCalls: [] }, text)
  }
  server.script({ text: '{"name": "north", "parameters": 3}' })
  t.match((await ask()).message.text, 'north', 'other JSON is an answer')
})

t.test('Ollama is told not to truncate or think, and sees limits in descriptions', async t => {
  const { server, ask } = await start(t, 'ollama', { apiKey: MODEL_KEY })
  server.script({ text: 'Yes.' })
  await ask()
  const [{ body, headers }] = server.requests
  t.has(body, { stream: false, truncate: false, think: false, options: { num_ctx: 8192 } })
  t.equal(
    body.tools[0].function.parameters.properties.level.description,
    'How strongly. (minimum: 0, maximum: 1)',
  )
  t.equal(headers.authorization, `Bearer ${MODEL_KEY}`)
  await t.rejects(ask([{ role: 'user', text: 'x'.repeat(40_000) }]), {
    message: /context length.*raise context/,
  })
})

t.test('GPT-OSS is asked to think little, since it cannot be asked not to', async t => {
  const { server, ask } = await start(t, 'ollama', { model: 'gpt-oss:20b' })
  server.script({ text: 'Yes.' })
  await ask()
  t.equal(server.requests[0].body.think, 'low')
})

t.test("Ollama's empty reply to a malformed call gets one more try", async t => {
  const { server, ask } = await start(t, 'ollama')
  server.script({ call: ['set_output', '{oops'] }, { call: ['set_output', PUMP_ON] })
  t.equal((await ask()).message.toolCalls.length, 1)
  server.always({ call: ['undeclared'] })
  t.match(await failureOf(ask()), { code: 'MODEL_UNAVAILABLE', message: /reply was empty/ })
  t.equal(server.requests.length, 4)
})

t.test(
  'with no model named, Ollama uses a local one that supports tools, and another once that is removed',
  async t => {
    const models = [
      { name: 'big:cloud', capabilities: ['tools'], remote_host: 'https://ollama.com:443' },
      { name: 'embedder', capabilities: ['embedding'] },
      { name: 'qwen3:4b', capabilities: ['completion', 'tools'] },
      { name: 'older', capabilities: ['tools'] },
    ]
    const { server, ask, model, clock } = await start(t, 'ollama', { model: undefined }, { models })
    server.always({ text: 'Yes.' })
    t.strictSame(model.names, ['ollama/auto'])
    t.strictSame([(await ask()).model, model.names], ['ollama/qwen3:4b', ['ollama/qwen3:4b']])
    models.splice(2, 1)
    await t.rejects(ask(), { message: /not found/ })
    await clock.advance('30s')
    t.equal((await ask()).model, 'ollama/older')
    models.pop()
    const other = await startChain(t, [server.provider('ollama', { model: undefined })])
    await t.rejects(other.ask(), { message: /No installed model supports tools.*ollama pull/ })
  },
)

for (const dialect of DIALECTS) {
  t.test(`${dialect}: there is one system message, from which only the private part is withheld`, async t => {
    const { server, ask } = await start(t, dialect, { sharePrivate: false })
    server.script({ text: 'Done.' })
    const [system, question] = QUESTION
    const skills = [
      { role: 'system', text: 'Be brief.' },
      { role: 'system', text: 'The code is 4321.', private: true },
    ]
    await ask([system, ...skills, question])
    const [first, ...rest] = server.requests[0].body.messages
    t.match(first.content ?? first.text, /^You look after a greenhouse.\n\nBe brief.\n\nWithheld[^\d]+$/)
    t.strictSame([first.role, ...rest.map(({ role }) => role)], ['system', 'user'])
  })
}

t.test("a call's extra_content goes back to the provider that wrote it, and to no other", async t => {
  const [gemini, other] = [await startModelServer(t), await startModelServer(t)]
  const { ask } = await startChain(t, [gemini.provider('openai'), other.provider('openai')])
  const extra_content = { google: { thought_signature: 'c2lnbmVk' } }
  const call = { id: 'a', function: { name: 'set_output', arguments: '{}' }, extra_content }
  gemini.script({ body: { choices: [{ message: { tool_calls: [call] } }] } })
  other.script({ text: 'Done.' })
  await ask(withResults(QUESTION, (await ask()).message))
  t.strictSame(
    [gemini, other].map(({ requests }) => requests.at(-1).body.messages[2].tool_calls[0].extra_content),
    [extra_content, undefined],
  )
})
