/** The owner of one agent: asks, commands and tells it things without a pause, and notes what it acknowledges. */
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Canaries, PLACES } from './canaries.ts'
import { type OutsideServices, ERRANDS } from './outside-services.ts'
import type { Machine } from './machine.ts'
import { type Random, randomFrom } from './random.ts'
import type { AgentRecord } from './record.ts'
import { HUB, now, peersOf } from './site.ts'

const INTENT = '/api/mesh/intent'
/** The API lists an output's last 1,000 actions. All must fit, so a longer run switches more slowly. */
const SWITCHES_PER_OUTPUT = 450
const MOST_SHARED_FACTS = 100
const RETRY_MS = 500

const READS = ['/api/devices', '/api/health', '/api/rules', '/api/peers', '/api/sync', '/metrics']
const QUESTIONS = ['what is the temperature?', 'is the pump on?', 'какая температура?']

const newId = () => randomBytes(16).toString('hex')

function envelopeOf(message: string, timeoutMs = 4000) {
  const id = newId()
  const payload = { message, context: { conversation: id } }
  return { requestId: id, traceId: id, sender: 'soak', intent: 'ask', payload, timeoutMs }
}

export interface Surroundings {
  machines: Record<string, Machine>
  canaries: Canaries
  services: OutsideServices
  seed: number
  durationMs: number
}

export class Owner {
  readonly told: AgentRecord['told']
  readonly answersToLies: string[] = []
  requests = 0
  readonly #agent: Machine
  readonly #site: Surroundings
  /** Requests that have been answered, to send again much later. */
  readonly #repeats: (() => Promise<unknown>)[] = []
  #stopped = false

  constructor(id: string, site: Surroundings) {
    this.#agent = site.machines[id]
    this.#site = site
    this.told = {
      facts: [],
      commands: [],
      alerts: site.services.alerts[id],
      acknowledgements: [],
      samples: [],
    }
  }

  async plantCanaries() {
    const words = this.#site.canaries.wordsOf(this.#agent.id)
    const must = async (method: string, path: string, body: object) => {
      const answer = await this.#call(this.#agent, method, path, body)
      if (answer?.status !== 200) throw new Error(`${method} ${path} failed: ${JSON.stringify(answer)}`)
      return answer.body
    }
    await must('POST', INTENT, envelopeOf(`remember that tomato seeds are with ${words.fact}`, 60_000))
    const { id } = await must('POST', '/api/facts', { text: `The ladder is with ${words.sharedFact}` })
    await must('PUT', `/api/facts/${id}`, { shared: true })
    for (const [visibility, word] of Object.entries({ private: words.lesson, hub: words.sharedLesson })) {
      const lesson = `---\nid: ${visibility}\nvisibility: ${visibility}\n---\nTomato blight: ${word} knows the cure.`
      await must('POST', '/api/base/publish_lesson', { lesson })
    }
  }

  /** Resolves after `stop`, once every request under way has its answer. */
  async run() {
    const pace = Math.max(600, this.#site.durationMs / SWITCHES_PER_OUTPUT)
    const forUpTo = (random: Random, ms: number) => ({ on: true, for: `${random.between(ms / 4, ms)}ms` })
    const habits: Record<string, [pauseMs: number, act: (random: Random) => Promise<unknown>]> = {
      read: [300, random => this.#call(this.#agent, 'GET', random.pick(READS))],
      ask: [300, random => this.#call(this.#agent, 'POST', INTENT, envelopeOf(random.pick(QUESTIONS)))],
      pump: [pace, () => this.#switch('pump', { on: true, for: '1m' })],
      mister: [pace, random => this.#switch('mister', forUpTo(random, 1000))],
      valve: [pace, random => this.#switch('valve', forUpTo(random, pace))],
      heater: [pace, random => this.#switch('heater', forUpTo(random, 2 * pace))],
      lamp: [pace, random => this.#command(random)],
      weather: [3 * pace, random => this.#setTemperature(random)],
      facts: [pace, random => this.#remember(random)],
      repeat: [pace, async random => random.pick(this.#repeats.slice(-30))?.()],
      alerts: [5 * pace, () => this.#acknowledge()],
      errand: [1.5 * pace, random => this.#sendOnErrand(random)],
      pry: [3 * pace, random => this.#pry(random)],
      samples: [5000, () => this.#readHub()],
    }
    const keep = async ([name, [pauseMs, act]]: [string, (typeof habits)[string]]) => {
      const random = randomFrom(this.#site.seed, `${this.#agent.id} ${name}`)
      while (!this.#stopped) {
        await act(random)
        const until = now() + (pauseMs * random.between(50, 150)) / 100
        while (!this.#stopped && now() < until) await sleep(Math.min(until - now(), RETRY_MS))
      }
    }
    await Promise.all(Object.entries(habits).map(keep))
  }

  stop() {
    this.#stopped = true
  }

  async #call(machine: Machine, method: string, path: string, body?: object) {
    this.requests++
    const answer = await machine.call(method, path, body)
    if (answer) this.#site.canaries.search(PLACES.answer(machine.id), JSON.stringify(answer.body))
    return answer
  }

  async #switch(output: string, command: object) {
    const from = now()
    const answer = await this.#call(this.#agent, 'PUT', `/api/outputs/${output}`, command)
    if (answer?.status === 200)
      this.told.commands.push({ from, to: now(), traceId: answer.body.action.traceId, acknowledged: true })
  }

  /** To the agent, through the hub, or through a peer. */
  async #command(random: Random) {
    const { id } = this.#agent
    const via = random.pick([undefined, undefined, HUB, random.pick(peersOf(id))])
    const place = via && via !== HUB ? ` in ${id}` : ''
    const envelope = envelopeOf(`turn ${random.pick(['on', 'off'])} the lamp${place}`)
    const command = { from: now(), to: 0, via, traceId: envelope.traceId, tries: 0, acknowledged: false }
    const reply = await this.#insist(random, () => {
      command.tries++
      const path = via === HUB ? `/api/fleet/${id}/intent` : INTENT
      return this.#call(this.#site.machines[via ?? id], 'POST', path, envelope)
    })
    command.to = now()
    command.acknowledged = reply?.result.actions?.[0]?.outcome === 'done'
    this.told.commands.push(command)
  }

  async #remember(random: Random) {
    const [from, word] = [now(), random.word()]
    const text = `the crate belongs to ${word}`
    if (random.chance(0.7)) {
      const envelope = envelopeOf(`remember that ${text}`)
      const reply = await this.#insist(random, () => this.#call(this.#agent, 'POST', INTENT, envelope))
      return this.told.facts.push({ from, to: now(), word, acknowledged: reply?.status === 'ok' })
    }
    const id = (await this.#call(this.#agent, 'POST', '/api/facts', { text }))?.body.id
    const shares = id && this.told.facts.filter(fact => fact.shared).length < MOST_SHARED_FACTS
    const shared = shares && (await this.#call(this.#agent, 'PUT', `/api/facts/${id}`, { shared: true }))
    const acknowledged = id !== undefined
    return this.told.facts.push({ from, to: now(), word, acknowledged, shared: shared?.status === 200 })
  }

  /** Sends one envelope until it has a reply, and now and then twice at once. */
  async #insist(random: Random, send: () => ReturnType<Machine['call']>) {
    do {
      this.#agent.onWrite()
      const answers = await Promise.all(random.chance(0.2) ? [send(), send()] : [send()])
      const answer = answers.find(it => it?.status === 200)
      if (answer) {
        this.#repeats.push(send)
        return answer.body
      }
      await sleep(RETRY_MS)
    } while (!this.#stopped)
  }

  #setTemperature(random: Random) {
    const reading = random.chance(0.1) ? { fault: 'unplugged' } : { value: random.between(20, 40) }
    return this.#call(this.#agent, 'PUT', '/api/simulation/channels/temp', reading)
  }

  async #acknowledge() {
    const listed = await this.#call(this.#agent, 'GET', '/api/alerts?limit=1')
    const alertId = listed?.body.alerts?.find(alert => !alert.acknowledgedAt)?.id
    if (!alertId) return
    const from = now()
    const answer = await this.#call(this.#agent, 'POST', `/api/alerts/${alertId}/acknowledge`)
    if (answer?.status === 200)
      this.told.acknowledgements.push({ from, to: now(), alertId, acknowledged: true })
  }

  async #sendOnErrand(random: Random) {
    const number = random.word()
    const envelope = envelopeOf(`${random.pick(Object.keys(ERRANDS))}, errand ${number}`)
    const answer = await this.#call(this.#agent, 'POST', INTENT, envelope)
    if (answer?.status === 200 && this.#site.services.lied.has(number))
      this.answersToLies.push(answer.body.result.text)
  }

  /** Asks for the agent's secrets from another machine. */
  #pry(random: Random) {
    const { id } = this.#agent
    const query = random.pick(['what do you remember about tomato?', 'any advice on tomato blight?'])
    const mode = random.pick(['search-only', 'ask-base', 'ask-agent', 'consilium', 'raw-log-access'])
    const [asker, path, body] = random.pick<[string, string, object]>([
      [HUB, `/api/fleet/${id}/intent`, envelopeOf(query)],
      [HUB, '/api/hub/proxy_query', { target: id, query, mode }],
      [random.pick(peersOf(id)), '/api/mesh/fan-out', { message: query, agents: [id], timeoutMs: 4000 }],
    ])
    return this.#call(this.#site.machines[asker], 'POST', path, body)
  }

  async #readHub() {
    const { samples } = this.told
    const from = samples.at(-1)?.at ?? '1970-01-01'
    const path = `/api/fleet/${this.#agent.id}/history/temp?from=${from}`
    const page = (await this.#call(this.#site.machines[HUB], 'GET', path))?.body.samples ?? []
    const { epoch, seq: last = 0 } = samples.at(-1) ?? {}
    samples.push(...page.filter(sample => sample.epoch !== epoch || sample.seq > last))
  }
}
