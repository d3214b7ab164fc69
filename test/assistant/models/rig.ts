import { llmSchema } from '../../../src/assistant/models/budget.ts'
import { createModel } from '../../../src/assistant/models/chain.ts'
import { openStorage } from '../../support/storage.ts'

export const DIALECTS = ['openai', 'ollama', 'yandex-openai', 'yandex-native'] as const
export const PUMP_ON = { output: 'pump', on: true }
export const QUESTION = [
  { role: 'system', text: 'You look after a greenhouse.' },
  { role: 'user', text: 'Полей грядку' },
]
export const TOOLS = [
  {
    name: 'set_output',
    description: 'Switches an output.',
    parameters: {
      type: 'object',
      properties: {
        output: { type: 'string', enum: ['pump'] },
        on: { type: 'boolean' },
        level: { type: 'number', description: 'How strongly.', minimum: 0, maximum: 1 },
      },
      required: ['output', 'on'],
    },
  },
]

/** The conversation so far, then the model's message and a result for each of its calls. */
export function withResults(messages, message) {
  const results = message.toolCalls.map(({ id, name }) => ({
    role: 'tool',
    callId: id,
    name,
    text: '{"ok":true}',
  }))
  return [...messages, message, ...results]
}

/** The real chain and store on simulated time. Pass an earlier rig's `folder` and `clock` for a restart. */
export async function startChain(t, providers, { tokensPerDay = 1_000_000, ...where } = {}) {
  const storage = await openStorage([llmSchema], where)
  const { clock } = storage
  const logged = []
  const write = (message, fields) => void logged.push({ message, ...fields })
  const log = { info: write, warn: write, error: write }
  const model = createModel({ ...storage, providers, tokensPerDay, log })
  t.teardown(() => {
    model.close()
    return storage.store.abandon()
  })

  const ask = (messages = QUESTION, { ms = 30_000, tools = TOOLS } = {}) =>
    model.complete({ messages, tools, deadline: clock.monotonic() + ms })
  /** Resolves once this many failed attempts have been logged in all. */
  async function failures(count) {
    while (logged.filter(line => line.kind).length < count) await clock.advance(0)
  }
  return { ...storage, model, logged, ask, failures }
}

export const failureOf = promise =>
  promise.then(
    value => Promise.reject(new Error(`It answered: ${JSON.stringify(value)}`)),
    error => error,
  )
