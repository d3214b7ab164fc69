/** A real agent and a real hub, each with its own simulated clock and card, on a simulated network. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as settle } from 'node:timers/promises'
import { backUp } from '../../../src/commands/backup/backup.ts'
import { restore } from '../../../src/commands/backup/restore.ts'
import { HubRuntime } from '../../../src/host/hub-runtime.ts'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { loadSecrets } from '../../../src/access/secrets.ts'
import { readCard } from '../../../src/access/identity/card.ts'
import { parseDuration } from '../../../src/base/duration.ts'
import { HerculesError } from '../../../src/base/errors.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { Card } from '../../base/store/card.ts'
import { MESH_KEY } from '../../support/mesh.ts'
import { OWNER_KEY, Rig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'
import { Network } from './network.ts'
import { hubServer } from '../../../src/host/servers.ts'
import { fleetOf, syncOf } from '../../support/parts.ts'

const ENV = { HERCULES_MESH_KEY: MESH_KEY, HERCULES_API_KEY: OWNER_KEY }

/** `hub` goes inside the profile's hub section. */
export const fridge = ({ hub = '', more = '', every = '1m' } = {}) => `
agent: { id: fridge }
devices:
  inside: { driver: ds18b20, id: 28-000000000001, every: ${every} }
  room: { driver: ds18b20, id: 28-000000000002, every: ${every} }
  fan: { driver: relay, gpio: 22, names: [fan], maxOn: 10m }
hub: { ${hub} }
${more}`

const cardOf = access => readCard(access.credentials.certificate)
const ms = duration => (typeof duration === 'string' ? parseDuration(duration) : duration)

export class Hub {
  clock = new SimulatedClock()
  card = new Card()
  logged = []
  told = []

  constructor(profile = '', timezone = 'UTC') {
    this.file = join(scratchFolder(), 'hub.yaml')
    writeFileSync(this.file, `agent: { id: hub, timezone: ${timezone} }\n${profile}`)
  }

  get store() {
    return this.runtime.records.store
  }

  async start() {
    const { clock, card } = this
    const loaded = await loadAgentProfile(this.file, ENV)
    const note = level => (message, fields) => void this.logged.push({ level, message, ...fields })
    const log = { info: note('info'), warn: note('warn'), error: note('error') }
    const { folder, sync } = card.options
    const secrets = loadSecrets(folder, ENV)
    this.runtime = await HubRuntime.start({
      loaded,
      secrets,
      folder,
      clock,
      log,
      env: ENV,
      sync: () => sync(clock),
    })
    this.runtime.records.notices.events.subscribe(alert => this.told.push(alert))
    await this.#receiveNotes()
    this.server = await hubServer(this.runtime, { folder, env: ENV })
  }

  /** Publications of kind `note`, by key. */
  get notes() {
    const rows = this.store.all('SELECT key, value FROM notes')
    return Object.fromEntries(rows.map(({ key, value }) => [key, JSON.parse(value)]))
  }

  async #receiveNotes() {
    const { store } = this
    await store.commit(() => store.run('CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT)'))
    fleetOf(this.runtime).fleet.records.receive('note', (_, key, value) => {
      if (value === null) store.run('DELETE FROM notes WHERE key = ?', key)
      else store.run('INSERT OR REPLACE INTO notes VALUES (?, ?)', key, JSON.stringify(value))
      if (value?.bad) throw new HerculesError('BAD_REQUEST', 'It is a bad note.')
    })
  }

  api(...request) {
    return Rig.prototype.api.apply(this, request)
  }

  async get(url) {
    return (await this.api('GET', url)).body
  }

  async stop() {
    if (!this.server) return
    await this.server.close()
    this.server = undefined
    this.card.recover()
    await this.runtime.stop()
  }

  async kill() {
    this.server = undefined
    const abandoned = this.store.abandon()
    this.card.recover()
    await abandoned
    fleetOf(this.runtime).stop()
    this.clock.dropTimers()
  }
}

export async function startSite(t, profile = fridge(), { hub, ...options } = {}) {
  const site = new Site(profile, hub, options)
  await site.hub.start()
  await site.startAgent()
  t.teardown(() => site.stop())
  return site
}

class Site {
  network = new Network()
  card = new Card()

  constructor(profile, hubProfile, { hubZone, ...options }) {
    this.hub = new Hub(hubProfile, hubZone)
    const sync = clock => this.card.options.sync(clock)
    this.agent = new Rig(profile, { folder: this.card.folder, sync, env: ENV, ...options })
  }

  get sync() {
    return syncOf(this.agent.runtime)
  }

  get store() {
    return this.agent.runtime.records.store
  }

  get notices() {
    return this.agent.runtime.records.notices
  }

  async startAgent() {
    await this.agent.start()
    this.sync.start(() => this.#dial())
  }

  async #dial() {
    if (this.network.partitioned || !this.hub.server) throw new Error('The hub cannot be reached.')
    const { access } = this.agent.runtime
    const { links } = fleetOf(this.hub.runtime)
    const entrant = links.admit('fridge', { card: cardOf(access), from: '192.0.2.1' })
    const ends = this.network.connect()
    links.accept({ ...entrant, wire: ends.hub })
    const card = cardOf(this.hub.runtime.access)
    return { id: 'hub', wire: ends.agent, identify: () => access.authenticator.identify({ card }) }
  }

  /** One hop of every frame that is on its way, and then some time at both ends. */
  async step(duration) {
    this.network.deliver()
    await this.agent.clock.advance(duration)
    await this.hub.clock.advance(duration)
  }

  /** Time passes on a network with no delay. */
  async run(duration, step = 10_000) {
    for (let left = ms(duration); left > 0; left -= step) {
      await this.step(Math.min(step, left))
      while (this.network.deliver()) await settle()
    }
  }

  /** Time passes for both, with no way between them. */
  async offline(duration) {
    this.network.partitioned = true
    await this.step(duration)
    this.network.partitioned = false
  }

  /** Runs until the hub has all that the agent has recorded. */
  async drained() {
    for (let turn = 0; turn < 60; turn++) {
      await this.store.flush()
      await this.run(0.001)
      const { linked, waiting, problem } = await this.agent.get('/api/sync')
      const heard = fleetOf(this.hub.runtime).links.silenceOf('fridge')
      if (linked && !problem && turn > 15 && heard < 25_000 && waiting.samples + waiting.records === 0) return
      await this.run('5s')
    }
    throw new Error(`It did not drain: ${JSON.stringify(await this.agent.get('/api/sync'))}`)
  }

  publish(key, value, kind = 'note') {
    const { store, sync } = this
    return store.commit(() => sync.publications.put(kind, key, value))
  }

  /** Ends one side at this very moment, with whatever it has in hand. */
  async crash(side: 'agent' | 'hub', how: 'kill' | 'power-cut') {
    const { card } = side === 'hub' ? this.hub : this
    const loseUnsynced = how === 'power-cut' ? card.cutPower() : undefined
    this.network.drop(side, how)
    if (side === 'hub') await this.hub.kill()
    else {
      this.sync.link.stop()
      card.recover()
      await this.agent.kill()
    }
    loseUnsynced?.()
    if (how === 'power-cut') this[side].clock.reboot()
    card.failing = false
  }

  /** Gives the function that stops that side, puts the backup back and starts it again. */
  async backUp(side: 'agent' | 'hub') {
    const { folder } = (side === 'hub' ? this.hub : this).card
    const options = { folder, file: join(scratchFolder(), 'backup'), clock: this[side].clock }
    await backUp(options)
    return async () => {
      await this[side].stop()
      await restore(options)
      await (side === 'hub' ? this.hub.start() : this.startAgent())
    }
  }

  /** What each side says of the agent's records, in a form that must come out the same. */
  async records() {
    return {
      atAgent: await recordsAt(this.agent, '/api'),
      atHub: await recordsAt(this.hub, '/api/fleet/fridge'),
    }
  }

  async stop() {
    this.card.recover()
    await this.agent.stop()
    await this.hub.stop()
  }
}

/** Follows every page. */
export async function historyAt(node, url) {
  const all = { samples: [], gaps: [] }
  for (let next = url; next;) {
    const page = await node.get(next)
    all.samples.push(...page.samples)
    all.gaps.push(...page.gaps)
    next = page.next?.replace(/^https?:\/\/[^/]+/, '')
  }
  return all
}

const sorted = list => list.map(item => JSON.stringify(item, Object.keys(item).sort())).sort()

export async function recordsAt(node, base, channels = ['inside', 'room']) {
  const { alerts, past } = await node.get(`${base}/alerts?limit=1000`)
  const { actions } = await node.get(`${base}/actions?limit=1000`)
  const records = {
    alerts: sorted([...alerts, ...past]),
    actions: sorted(actions.map(({ reason: _reason, clockSynced: _synced, ...action }) => action)),
  }
  for (const channel of channels) {
    const { samples, gaps } = await historyAt(node, `${base}/history/${channel}`)
    records[channel] = { samples, gaps: sorted(gaps) }
  }
  return records
}
