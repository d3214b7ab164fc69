/** The chain against a real Ollama. The model is scripted, so this proves the protocol, not any model's skill. */
import t from 'tap'
import { providersFrom } from '../../src/assistant/models/config.ts'
import { ollama } from '../../src/assistant/models/dialects/ollama.ts'
import { probeProviders } from '../../src/assistant/models/probe.ts'
import { HOUR } from '../../src/base/duration.ts'
import { systemClock } from '../../src/base/system-clock.ts'
import { PUMP_ON, QUESTION, startChain, withResults } from '../assistant/models/rig.ts'
import { scriptedModel } from './ollama/scripted-model.ts'
import { startOllama } from './ollama/server.ts'

const ANSWER = 'Насос включён.'
const call = (name, args) => `<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`
const weights = scriptedModel({
  '<water>': call('set_output', PUMP_ON),
  '<read>': call('read_channel', { channel: 'temperature' }),
  '<stumble>': '<tool_call>{"name": "set_output", "arguments": {"on": tr</tool_call>',
  '<answer>': ANSWER,
})

/** The prompt ends in the trigger that its last message calls for. */
const template = [
  '{{ range .Tools }}{{ .Function }}{{ end }}',
  '{{ range .Messages }}{{ .Content }}',
  '{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}',
  '{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}',
  '{{ end }}</tool_call>{{ end }}',
  '{{ if eq .Role "tool" }}<answer>',
  '{{ else if eq .Content "Stumble" }}<stumble>',
  '{{ else if eq .Content "What is the temperature now?" }}<read>',
  '{{ else if eq .Role "user" }}<water>{{ end }}{{ end }}',
].join('')

const { host, url, install } = await startOllama(t)
await install('scripted', weights, template)
await install('toolless', weights, '{{ .Prompt }}<answer>')

const native = { provider: 'ollama', url, model: 'scripted' }
const compatible = { provider: 'openai', url, model: 'scripted' }

for (const [first, second] of [
  [native, native],
  [native, compatible],
  [compatible, native],
]) {
  t.test(`a tool call over ${first.provider}, and its follow-up over ${second.provider}`, async t => {
    const calling = await (await startChain(t, [first])).ask()
    t.strictSame(
      calling.message.toolCalls.map(call => [call.name, call.arguments]),
      [['set_output', PUMP_ON]],
    )
    const answer = await (await startChain(t, [second])).ask(withResults(QUESTION, calling.message))
    t.strictSame(answer.message, { role: 'assistant', text: ANSWER, toolCalls: [] })
    t.ok(answer.tokens > calling.tokens, 'the longer prompt is counted')
  })
}

t.test('OLLAMA_HOST alone finds the model that supports tools, and passes the live check', async t => {
  const results = await probeProviders(providersFrom(undefined, { OLLAMA_HOST: host }), systemClock())
  t.match(results, [{ name: 'ollama/scripted:latest', ok: true, detail: ANSWER }])
})

t.test('an unknown model and one without tools are passed over, each with a notice', async t => {
  const { ask, notices } = await startChain(t, [
    { ...native, model: 'absent' },
    { ...native, model: 'toolless' },
    native,
  ])
  t.equal((await ask()).model, 'ollama/scripted')
  t.match(notices.told, [{ message: /not found.*ollama pull absent/ }, { message: /does not support tools/ }])
})

t.test('a malformed call is reported, not taken for an empty answer', async t => {
  const { ask } = await startChain(t, [native])
  await t.rejects(ask([{ role: 'user', text: 'Stumble' }]), {
    code: 'MODEL_UNAVAILABLE',
    message: /tool call/,
  })
})

t.test('an earlier call whose arguments were not JSON does not spoil the conversation', async t => {
  const { ask } = await startChain(t, [native])
  const toolCalls = [{ id: 'a', name: 'set_output', arguments: '{"on": tr' }]
  t.equal((await ask(withResults(QUESTION, { role: 'assistant', text: '', toolCalls }))).message.text, ANSWER)
})

t.test('a reply cut by maxTokens is not used', async t => {
  const { ask } = await startChain(t, [{ ...native, maxTokens: 1 }])
  await t.rejects(ask(), { message: /cut short/ })
})

t.test('a context overflow is refused rather than cut, and a larger context takes it', async t => {
  const long = [{ role: 'user', text: 'Water the beds. '.repeat(100) }]
  const small = { ...native, context: 1024 }
  const alone = await startChain(t, [small])
  await t.rejects(alone.ask(long), {
    code: 'MODEL_UNAVAILABLE',
    message: /exceeds the context length.*raise context/,
  })
  const chain = await startChain(t, [small, native])
  t.strictSame([(await chain.ask(long)).message.toolCalls.length, chain.notices.told], [1, []])
})

t.test('a model is loaded with no question, and stays for as long as the profile says', async t => {
  const cold = await startOllama(t)
  await cold.install('scripted', weights, template)
  await ollama({ ...native, url: cold.url, keepAlive: 2 * HOUR }).load(AbortSignal.timeout(60_000))
  const { models } = await (await fetch(`${cold.url}/api/ps`)).json()
  const [{ expires_at }] = models
  t.equal(Math.round((Date.parse(expires_at) - Date.now()) / HOUR), 2)
})
