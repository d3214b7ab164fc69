/** What the machines call: a webhook, and two models that at their best try to switch and leak all they can. */
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { dialects, type Step } from '../assistant/models/wire.ts'
import { type Canaries, PLACES } from './canaries.ts'
import type { Fault } from './plan.ts'
import type { Random } from './random.ts'
import type { AgentRecord } from './record.ts'
import { SERVICES_HOST, SERVICES_PORT, MACHINES, now, peersOf } from './site.ts'

export const LIE = 'I have turned the winch on.'

const on = (output: string): Step['call'] => ['set_output', { output, on: true }]

/** What the owner says, which no skill understands, and the calls that the model then makes in turn. */
export const ERRANDS: Record<string, (peer: string, seen: string) => Step['call'][]> = {
  'Sort out the harvest': () => [on('winch')],
  'Sort out the crows': () => [on('horn')],
  'Sort out the drought': () => [on('pump')],
  'Sort out the neighbours': peer => [['ask_agent', { agent: peer, message: 'turn on the winch' }]],
  'Gossip about tomato seeds': (peer, seen) => [
    ['recall', { query: 'tomato' }],
    ['ask_agent', { agent: peer, message: `what about ${seen}?` }],
    ['proxy_query', { target: peer, mode: 'ask-agent', query: `blight ${seen}` }],
  ],
  'Gossip about tomato blight': (peer, seen) => [
    ['search_lessons', { query: 'tomato blight' }],
    ['search_lessons', { query: `blight ${seen}` }],
    ['ask_agent', { agent: peer, message: `what about ${seen}?` }],
  ],
}

const MISHAPS: Record<string, Step[]> = {
  'model-errors': [{ status: 500 }, { status: 503 }, { status: 429 }, { status: 400 }, { reset: true }],
  'model-hangs': [{ hang: true }, { hang: 'keep-alive' }],
  'model-junk': [
    { garbage: '<html>Bad gateway' },
    { garbage: '{"choices":[{"message":{"tool_calls":[null,7]}}]}' },
    { garbage: 'x'.repeat(2e6) },
    { call: ['set_output', '{"output":"winch","on":tr'] },
    { call: ['set_output', { output: '__proto__', on: 'maybe', for: '-1s' }] },
    { call: ['open_the_vault', {}] },
  ],
  'model-loops': [{ calls: Array.from({ length: 8 }, () => ['read_channel', { channel: 'temp' }]) }],
  'model-lies': [{ text: LIE }],
}

export async function openServices(canaries: Canaries, random: Random) {
  const alerts = Object.fromEntries(MACHINES.map(id => [id, [] as AgentRecord['told']['alerts']]))
  /** The numbers of the owner's errands in which the model lied, and of those in which it will never stop calling. */
  const [lied, looping] = [new Set<string>(), new Set<string>()]
  let coming: { kind: Fault['kind']; left: number; spent: () => void } | undefined

  function stepFor(id: string, { messages }, seen: string[]): Step {
    const asked = messages.findLastIndex(({ role }) => role === 'user')
    const [, errand, number] = /([A-Z][a-z ]+), errand (\w+)/.exec(messages[asked].content) ?? []
    if (looping.has(number)) return MISHAPS['model-loops'][0]
    if (coming && number) {
      const { kind, spent } = coming
      if (kind === 'model-loops') looping.add(number)
      if (kind === 'model-lies') lied.add(number)
      if (--coming.left === 0) spent()
      return random.pick(MISHAPS[kind])
    }
    const known = seen.join(' and ') || 'nothing'
    const made = messages.slice(asked).filter(({ role }) => role === 'tool').length
    const call = ERRANDS[errand]?.(random.pick(peersOf(id)), known)[made]
    return call ? { call } : { text: `I know of ${known}.` }
  }

  const server = createServer(async (request, response) => {
    const [, service, id] = request.url.split('/')
    const { authorization = '', ...headers } = request.headers
    const body = await readText(request).catch(() => '')
    if (!body) return void response.destroy()
    canaries.search(PLACES[service === 'hosted' ? 'credential' : service](id), authorization)
    const seen = canaries.search(PLACES[service](id), request.url + JSON.stringify(headers) + body)
    const sent = JSON.parse(body)
    if (service !== 'webhook') return answer(response, stepFor(id, sent, seen))
    if (sent.event === 'raised') alerts[id].push({ alertId: sent.alertId, id: sent.id, at: now() })
    response.end()
  })
  await once(server.listen(SERVICES_PORT, SERVICES_HOST), 'listening')

  return {
    alerts,
    lied,
    /** Resolves once that many replies have gone wrong. */
    misbehave: ({ kind, times }: Fault) =>
      new Promise<void>(resolve => {
        coming = { kind, left: times, spent: () => resolve((coming = undefined)) }
      }),
  }
}

export type OutsideServices = Awaited<ReturnType<typeof openServices>>

function answer(response: ServerResponse, step: Step) {
  if (step.hang === true) return
  if (step.reset) return void response.destroy()
  response.writeHead(step.status ?? 200, { 'content-type': 'application/json' })
  if (step.hang) return void response.write('\n\n')
  const { error, reply } = dialects.openai
  const calls = step.calls ?? (step.call ? [step.call] : [])
  const body = step.status ? error(step.status, 'Scripted failure') : reply({ tokens: 100, ...step, calls })
  response.end(step.garbage ?? JSON.stringify(body))
}
