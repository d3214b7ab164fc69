/** What is under test: the machines, their outputs' limits and their profiles. */
export const AGENTS = ['north', 'south', 'east']
export const HUB = 'hub'
export const MACHINES = [...AGENTS, HUB]
/** The only agent whose database is damaged, so that the others must lose nothing at all. */
export const DAMAGED = 'east'
export const PORT = 8421
export const SERVICES_PORT = 8000
export const BEACON_GPIO = 25

/** The soak's own machine, which has the owner, the models and the webhook. */
export const SERVICES_HOST = '10.0.0.100'
/** A second address of the same machine, for connections that bring no key. */
export const STRANGER = '10.0.0.200'
export const addressOf = (id: string) => `10.0.0.${MACHINES.indexOf(id) + 1}`
export const peersOf = (id: string) => AGENTS.filter(other => other !== id)

/** Milliseconds on the soak's monotonic clock, in which the whole record is kept. */
export const now = () => performance.now()

export interface Output {
  gpio: number
  activeLow?: boolean
  maxOn?: number
  minOff?: number
  maxOnPerDay?: number
  interlock?: string
  byModel?: 'allow' | 'confirm' | 'deny'
}

export function outputsFor(durationMs: number): Record<string, Output> {
  // Where there is time, long enough for many a fault to fall inside a run.
  const maxOn = Math.min(15_000, Math.round(durationMs / 30))
  return {
    pump: { gpio: 17, activeLow: true, maxOn, minOff: 3000, byModel: 'allow' },
    mister: { gpio: 18, minOff: 2000 },
    // Spent part of the way through, so that the later faults have the chance to give it back.
    valve: { gpio: 19, maxOnPerDay: Math.round(durationMs / 10) },
    fan: { gpio: 22 },
    heater: { gpio: 23, interlock: 'fan' },
    lamp: { gpio: 24 },
    // A rule holds it, so that every kill finds a pin on.
    beacon: { gpio: BEACON_GPIO },
    // Only a model ever asks for these two, and nobody approves.
    winch: { gpio: 26, byModel: 'deny' },
    horn: { gpio: 27, byModel: 'confirm' },
  }
}

function relay({ maxOn, minOff, maxOnPerDay, ...rest }: Output) {
  const [longest, rests, daily] = [maxOn, minOff, maxOnPerDay].map(ms => ms && `${ms}ms`)
  return { driver: 'relay', ...rest, maxOn: longest, minOff: rests, maxOnPerDay: daily }
}

export function profileOf(id: string, outputs: Record<string, Output>) {
  const services = `http://${SERVICES_HOST}:${SERVICES_PORT}`
  const home = { provider: 'openai', url: `${services}/home/${id}`, model: 'scripted' }
  // A key makes it count as hosted, so that it may see nothing private.
  const hosted = { ...home, url: `${services}/hosted/${id}`, apiKey: '${MODEL_KEY}' }
  const generous = { tokensPerDay: 1e9, requestsPerMinute: 1e6 }
  const all = { all: { ...generous, outputs: 'all' } }
  const common = {
    agent: { id, timezone: 'UTC' },
    alerts: { webhook: { url: `${services}/webhook/${id}` } },
    budget: { tokensPerDay: 1e9 },
    access: { peers: all, hubs: all, total: generous },
  }
  if (id === HUB) return { ...common, llm: [hosted] }
  return {
    ...common,
    llm: id === 'east' ? [hosted] : [home, hosted],
    hub: { url: `http://${addressOf(HUB)}:${PORT}` },
    garden: { allowed_modes: ['search-only', 'ask-base', 'ask-agent', 'consilium'] },
    devices: {
      temp: { driver: 'ds18b20', every: '1s' },
      ...Object.fromEntries(Object.entries(outputs).map(([name, output]) => [name, relay(output)])),
    },
    rules: {
      lit: { when: 'temp > -50', hold: 'beacon' },
      cool: { when: 'temp > 30', hold: 'fan' },
      // oxlint-disable-next-line unicorn/no-thenable -- the profile's own key
      hot: { when: 'temp > 30', then: [{ alert: 'It is hot' }] },
    },
  }
}
