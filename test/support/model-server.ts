/**
 * A model server on loopback that speaks Ollama's API, both of Yandex's and OpenAI's, chosen by path.
 *
 *   const server = await startModelServer(t)
 *   server.script({ call: ['set_output', { output: 'pump', on: true }] }, { text: 'Done.' })
 *   createModel({ providers: [server.provider('ollama')], … })
 */
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import type { ProviderConfig } from '../../src/assistant/models/config.ts'
import { dialects, FOLDER, type Step } from '../assistant/models/wire.ts'

export const MODEL_KEY = 'AQVN-test-key-0123456789abcdef'

export interface ModelServerOptions {
  /** What Ollama has installed, newest first. By default it has `scripted`, and serves any name. */
  models?: { name: string; capabilities: string[]; remote_host?: string }[]
  /** The OpenAI dialect demands `reasoning_content` back, as DeepSeek does, or refuses the field. */
  reasoning?: 'required' | 'refused'
}

export async function startModelServer(t, options: ModelServerOptions = {}) {
  const steps = []
  const requests = []
  const loads = []
  const events = new EventEmitter()
  let standing: Step | ((request) => Step) = { status: 418, message: 'The script has run out.' }

  const server = createServer(async (incoming, response) => {
    const { url: path, headers } = incoming
    const sent = await readText(incoming).catch(() => '')
    const body = sent ? JSON.parse(sent) : {}
    if (path === '/api/tags' || path === '/api/show') return describeModels(response, body.model, options)
    const dialect = dialectOf(path, body)
    if (!dialect) return response.writeHead(404).end('404 page not found')

    if (path === '/api/chat' && body.messages.length === 0) return void loads.push({ body, response })

    const closed = new Promise(resolve => response.on('close', resolve))
    const request = { dialect, path, headers, body, closed }
    requests.push(request)
    const [status, message] = dialects[dialect].refuse(request, options) ?? []
    const step = status ? { status, message } : (steps.shift() ?? standing)
    events.emit('request')
    answer(response, request, typeof step === 'function' ? await step(request) : step)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const close = () => new Promise(resolve => server.close(resolve).closeAllConnections())
  t.teardown(close)

  return {
    url,
    close,
    /** Every request for a completion: `{ dialect, path, headers, body, closed }`. */
    requests,
    /** Ollama's requests to load a model, which are left unanswered: `{ body, response }`. */
    loads,
    /** Queues one step for each coming request. A function gets the request and returns its step. */
    script: (...more: (typeof standing)[]) => void steps.push(...more),
    /** What to do whenever the script has run out. By default, a refusal that is not retried. */
    always: (step: typeof standing) => void (standing = step),
    /** Resolves once this many requests have arrived in all. */
    async received(count: number) {
      while (requests.length < count) await once(events, 'request')
    },
    /** An entry for `llm:` that points here. */
    provider(dialect: keyof typeof dialects = 'openai', extra = {}): ProviderConfig {
      const yandex = { provider: 'yandexgpt', url, apiKey: MODEL_KEY, folderId: FOLDER }
      const configs = {
        openai: { provider: 'openai', url: `${url}/v1`, model: 'scripted', apiKey: MODEL_KEY },
        ollama: { provider: 'ollama', url, model: 'scripted' },
        'yandex-openai': yandex,
        'yandex-native': { ...yandex, api: 'native' },
      }
      return { ...configs[dialect], ...extra }
    },
  }
}

function dialectOf(path, body) {
  if (path === '/api/chat') return 'ollama'
  if (path === '/foundationModels/v1/completion') return 'yandex-native'
  if (path !== '/v1/chat/completions') return undefined
  return body.model?.startsWith('gpt://') ? 'yandex-openai' : 'openai'
}

function describeModels(response, name, { models = [{ name: 'scripted', capabilities: ['tools'] }] }) {
  const listed = models.map(({ name, remote_host }) => ({ name, remote_host }))
  response.end(JSON.stringify(name ? models.find(model => model.name === name) : { models: listed }))
}

function answer(response, request, step: Step) {
  const dialect = dialects[request.dialect]
  if (step.hang === true) return
  if (step.reset) return void response.destroy()
  response.writeHead(step.status ?? 200, { 'content-type': 'application/json', ...step.headers })
  if (step.hang) return void response.write('\n\n')
  const calls = step.calls ?? (step.call ? [step.call] : [])
  const body =
    step.body ??
    (step.status
      ? dialect.error(step.status, step.message ?? 'Scripted failure')
      : dialect.reply({ text: '', tokens: 100, ...step, calls }, request))
  response.end((step.padding ?? '') + (step.garbage ?? JSON.stringify(body)))
}
