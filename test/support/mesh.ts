/**
 * Real agents and hubs in this process, on loopback and the system's clock. They never multicast, so test
 * files that run side by side cannot see each other. All have the same mesh key unless told otherwise.
 *
 *   const fridge = await startAgent(t, 'fridge', FRIDGE)
 *   const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge] })
 *   await acquainted(north, fridge)
 *   await north.ask('how cold is the fridge?')
 */
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse, stringify } from 'yaml'
import { runHub } from '../../src/commands/run/run-hub.ts'
import { runAgent } from '../../src/commands/run/run-agent.ts'
import { httpRequest } from '../../src/base/http-client.ts'
import { eventually } from './namespaces.ts'
import { scratchFolder } from './storage.ts'

export { eventually }

export const MESH_KEY = 'the-mesh-key-of-the-tests-0123456789abcdef'

/** Small profiles with no rules and no limits, so that only a request ever switches anything. */
export const GREENHOUSE = `
agent: { name: Greenhouse }
devices:
  soil: { driver: ads1115, input: 0, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [soil moisture, влажность почвы] }
  pump: { driver: relay, gpio: 17, names: [pump, насос], byModel: allow }
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
`
export const FRIDGE = `
agent: { name: Pharmacy }
devices:
  fridge: { driver: ds18b20, gpio: 4, names: [fridge, холодильник] }
  buzzer: { driver: relay, gpio: 16, names: [buzzer, зуммер], byModel: deny }
`
export const GATEWAY = 'agent: { name: Gateway }'

export interface NodeOptions {
  /** Static peers: nodes, or anything else with a `url`. */
  peers?: { url: string }[]
  hub?: { url: string }
  /** Sections that are merged over the profile: `{ access: { peers: { all: { outputs: ['all'] } } } }`. */
  with?: object
  /** Null for none. */
  meshKey?: string | null
  env?: Record<string, string>
  folder?: string
  port?: number
}

/** `profile` is a built-in name or YAML text. */
export function startAgent(t, id: string, profile = GATEWAY, options: NodeOptions = {}) {
  return new MeshNode(t, runAgent, id, profile, options).start()
}

export function startHub(t, id = 'hub', profile = 'hub', options: NodeOptions = {}) {
  return new MeshNode(t, runHub, id, profile, options).start()
}

/** Resolves once `node` and each of the others trust and can reach each other. */
export async function acquainted(node: MeshNode, ...others: MeshNode[]) {
  for (const other of others)
    await eventually(`${node.id} and ${other.id} to meet`, () => node.sees(other) && other.sees(node))
}

export const meshOf = runtime => runtime.modules.running.find(part => part.mesh).mesh

export class MeshNode {
  /** Every log line, and every action of an agent's guard, across restarts. */
  logged = []
  actions = []
  #run
  #profile
  #options
  #running

  constructor(t, run, id, profile, options) {
    this.id = id
    this.folder = options.folder ?? scratchFolder()
    this.port = options.port ?? 0
    this.ownerKey = options.env?.HERCULES_API_KEY ?? `the-owner-key-of-${id}`
    this.profileFile = join(scratchFolder(), 'profile.yaml')
    this.#run = run
    this.#profile = profile
    this.#options = options
    t.teardown(() => this.stop())
  }

  get mesh() {
    return meshOf(this.runtime)
  }

  get access() {
    return this.runtime.access
  }

  get fingerprint() {
    return this.access.credentials.fingerprint
  }

  /** After a stop it comes back on the same port, with `changes` over its options. */
  async start(changes: NodeOptions = {}) {
    this.#write(changes)
    const { meshKey = MESH_KEY, env } = this.#options
    const note = level => (message, fields) => void this.logged.push({ level, message, ...fields })
    this.folder = changes.folder ?? this.folder
    this.#running = await this.#run({
      profile: this.profileFile,
      simulate: true,
      host: '127.0.0.1',
      port: changes.port ?? this.port,
      folder: this.folder,
      env: { HERCULES_API_KEY: this.ownerKey, HERCULES_MESH_KEY: meshKey ?? undefined, ...env },
      log: { info: note('info'), warn: note('warn'), error: note('error') },
    })
    this.runtime = this.#running.runtime
    this.url = this.#running.url
    this.port = Number(new URL(this.url).port)
    this.runtime.control?.guard.actions.subscribe(action => this.actions.push(action))
    return this
  }

  async stop() {
    const running = this.#running
    this.#running = undefined
    await running?.stop()
  }

  async restart(changes?: NodeOptions) {
    await this.stop()
    return this.start(changes)
  }

  reload(changes: NodeOptions) {
    this.#write(changes)
    return this.#running.reload()
  }

  /** Plain HTTP, as the owner unless another `key` is given. Null sends none. */
  async api(method: string, path: string, body?, key: string | null = this.ownerKey) {
    const { status, headers, ...response } = await httpRequest(this.url + path, {
      method,
      headers: { connection: 'close', ...(key && { 'x-api-key': key }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    })
    const isJson = headers['content-type']?.includes('json')
    return { status, headers, body: isJson ? JSON.parse(response.body) : response.body }
  }

  async get(path: string, key?: string | null) {
    return (await this.api('GET', path, undefined, key)).body
  }

  /** Resolves to the reply's envelope. `key` is the caller's, and the rest goes into the envelope. */
  async ask(message: string, { key, ...fields }: Record<string, unknown> & { key?: string } = {}) {
    return (await this.api('POST', '/api/mesh/intent', envelopeOf(message, fields), key)).body
  }

  /** Resolves to a new named API key. */
  async addKey(name: string): Promise<string> {
    return (await this.api('POST', '/api/keys', { name })).body.key
  }

  /** Holds a simulated channel at a value. */
  set(channel: string, value: number) {
    return this.api('PUT', `/api/simulation/channels/${channel}`, { value })
  }

  async isOn(output: string): Promise<boolean> {
    return (await this.get('/api/devices')).outputs[output].on
  }

  /** The other's row in the peer table, trusted or not. */
  peer({ fingerprint }: { fingerprint: string }) {
    return this.mesh.table.list().find(peer => peer.fingerprint === fingerprint)
  }

  /** Whether it trusts the other, and has reached the process that runs now. */
  sees(other: MeshNode): boolean {
    const peer = this.peer(other)
    const { instance } = other.access.credentials
    return Boolean(peer?.trusted && peer.links.some(link => link.online && link.card.instance === instance))
  }

  /** Probes every known address now, rather than at its next turn. */
  look() {
    for (const contact of this.mesh.contacts.list()) contact.probe()
  }

  #write(changes: NodeOptions) {
    this.#options = { ...this.#options, ...changes }
    const { peers, hub } = this.#options
    const base = /^[\w-]+$/.test(this.#profile) ? { extends: this.#profile } : parse(this.#profile)
    const own = {
      agent: { id: this.id },
      mesh: { mdns: false, ...(peers && { peers: peers.map(peer => peer.url) }) },
      ...(hub && { hub: { url: hub.url } }),
    }
    const profile = [base, own, this.#options.with ?? {}].reduce(merged)
    writeFileSync(this.profileFile, stringify(profile, { aliasDuplicateObjects: false }))
  }
}

export function envelopeOf(message: string, fields = {}) {
  return { requestId: randomUUID(), sender: 'test', intent: 'ask', payload: { message }, ...fields }
}

function merged(base, over) {
  const isMap = value => value?.constructor === Object
  if (!isMap(base) || !isMap(over)) return over
  const keys = Object.keys(over).map(key => [key, merged(base[key], over[key])])
  return { ...base, ...Object.fromEntries(keys) }
}
