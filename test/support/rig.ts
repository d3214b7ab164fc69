import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { AgentRuntime } from '../../src/host/agent-runtime.ts'
import { agentServer } from '../../src/host/servers.ts'
import { MODULES } from '../../src/commands/load-profile.ts'
import { ProfileSource } from '../../src/commands/run/profile-source.ts'
import { Reloader } from '../../src/commands/run/reloader.ts'
import { loadSecrets, retrySecrets } from '../../src/access/secrets.ts'
import { SimulatedBoard } from '../../src/hardware/board/simulated-board.ts'
import { World } from '../../src/hardware/simulation/world.ts'
import { parseDuration } from '../../src/base/duration.ts'
import { SimulatedClock } from '../../src/base/simulated-clock.ts'
import { scratchFolder } from './storage.ts'

export const OWNER_KEY = 'the-owner-key-of-the-test-rig'

/** Loading an early part's code takes real time, and the simulated clock must not run on meanwhile. */
const earlyParts = new Set()
for (const part of MODULES.flatMap(({ agent = [] }) => agent).filter(({ early }) => early)) {
  const open = part.open.bind(part)
  part.open = host => {
    const opening = open(host).finally(() => earlyParts.delete(opening))
    earlyParts.add(opening)
    return opening
  }
}

/**
 * The real agent, with its database and HTTP routes, on a simulated board and clock.
 * `profile` is a built-in name or YAML text. Options:
 * - `start`: the wall time; `synchronised: false` starts with a clock that has not been set
 * - `values`: channels held at these values from the first read
 * - `wire(board)`: run the sensors' real drivers against what this attaches, in place of the simulated world
 * - `sync(clock)`: stands in for fsync, and `freeBytes()` for the disk's free space; `env`; `folder`
 * - `modules`: more modules, beside the product's
 */
export async function startRig(t, profile, options = {}) {
  const rig = new Rig(profile, options)
  await rig.start()
  t.teardown(() => rig.stop())
  return rig
}

export class Rig {
  /** Every action, alert event and log line, across restarts. */
  actions = []
  told = []
  logged = []

  constructor(profile, options = {}) {
    this.options = options
    this.folder = options.folder ?? scratchFolder()
    this.clock = new SimulatedClock(options.start)
    if (options.synchronised === false) this.clock.setWall(this.clock.now(), { synchronised: false })
    this.board = new SimulatedBoard()
    this.held = new Map(Object.entries(options.values ?? {}))
    this.profileFile = join(scratchFolder(), 'profile.yaml')
    this.write(profile)
    options.wire?.(this.board)
  }

  write(profile) {
    writeFileSync(
      this.profileFile,
      /^[\w-]+$/.test(profile) ? `extends: ${profile}` : profile || 'extends: empty',
    )
  }

  async start() {
    const { clock, board, folder, options } = this
    const env = options.env ?? {}
    const note = level => (message, fields) => void this.logged.push({ level, message, ...fields })
    const log = { info: note('info'), warn: note('warn'), error: note('error') }
    const source = new ProfileSource({ profile: this.profileFile, folder, env })
    const { loaded: read, refusal } = await source.loadAtStart()
    const loaded = { ...read, modules: [...read.modules, ...(options.modules ?? [])] }
    const { sensors, outputs, agent } = loaded.profile
    this.world = options.wire ? undefined : new World({ clock, timezone: agent.timezone })
    this.world?.configure(sensors, outputs, sensor => loaded.drivers.get(sensor.driver))
    for (const [id, value] of this.held) {
      if (value === 'unplugged') this.world.unplug(id)
      else this.world.hold(id, value)
    }
    const sync = async () => options.sync?.(clock)
    const hardware = { board, world: this.world }
    const keys = { HERCULES_API_KEY: OWNER_KEY, ...env }
    const secrets = loadSecrets(folder, keys)
    const observe = { action: action => this.actions.push(action), alert: alert => this.told.push(alert) }
    const starting = AgentRuntime.start({
      loaded,
      held: refusal?.held,
      hardware,
      secrets,
      folder,
      clock,
      log,
      env,
      sync,
      freeBytes: options.freeBytes,
      observe,
    })
    this.runtime = await (options.wire || options.sync ? this.until(starting) : starting)
    await source.keep(read, this.runtime.starter)
    this.reloader = new Reloader({ runtime: this.runtime, source, refusal })
    await retrySecrets({ secrets, folder, env: keys }, this.runtime.access, this.runtime.starter)
    this.server = await agentServer(this.runtime, { reload: () => this.reloader.reload(), folder, env })
    await this.advance(0)
  }

  /** Lets simulated time pass until `work` is done. */
  async until(work, step = 10) {
    let done = false
    const finished = work.finally(() => (done = true))
    finished.catch(() => {})
    await this.advance(0)
    while (!done)
      await (earlyParts.size > 0
        ? Promise.allSettled(earlyParts).then(() => this.advance(0))
        : this.advance(step))
    return finished
  }

  advance(duration) {
    return this.clock.advance(duration)
  }

  /** Holds a channel at a value, across restarts too. */
  set(channel, value) {
    this.held.set(channel, Number(value))
    this.runtime.control.simulation.hold(channel, Number(value))
  }

  unplug(channel) {
    this.held.set(channel, 'unplugged')
    this.runtime.control.simulation.unplug(channel)
  }

  release(channel) {
    this.held.delete(channel)
    this.runtime.control.simulation.release(channel)
  }

  async api(method, url, payload, headers = { 'x-api-key': OWNER_KEY }) {
    const response = await this.server.inject({ method, url, payload, headers })
    const isJson = response.headers['content-type']?.includes('json')
    return {
      status: response.statusCode,
      headers: response.headers,
      body: isJson ? response.json() : response.body,
    }
  }

  async get(url) {
    return (await this.api('GET', url)).body
  }

  /** As a reader of this language gets it. */
  async getIn(language, url) {
    return (await this.api('GET', url, undefined, { 'x-api-key': OWNER_KEY, 'accept-language': language }))
      .body
  }

  /** Resolves to the reply's envelope. */
  async ask(message, fields = {}) {
    const envelope = {
      requestId: randomUUID(),
      sender: 'test',
      intent: 'ask',
      payload: { message },
      ...fields,
    }
    return (await this.api('POST', '/api/mesh/intent', envelope)).body
  }

  /** Resolves to the reply's text, without the simulation label. */
  async say(message) {
    return (await this.ask(message)).result.text.replace(/ \((simulated|симуляция)\)$/, '')
  }

  /** The owner's `PUT /api/outputs/:id`. */
  put(output, body) {
    return this.api('PUT', `/api/outputs/${encodeURIComponent(output)}`, body)
  }

  /** What a relay's pin has really done since the rig was made: `['off', 'on', 'off']`. */
  history(output) {
    const { gpio, activeLow } = this.runtime.profile.outputs.find(({ id }) => id === output).options
    const states = this.board.levels(gpio).map(level => (Boolean(level) === activeLow ? 'off' : 'on'))
    return states.filter((state, index) => state !== states[index - 1])
  }

  isOn(output) {
    return this.history(output).at(-1) === 'on'
  }

  /** The alerts that are raised now. */
  alerts() {
    return this.runtime.records.notices.active()
  }

  reload(profile) {
    this.write(profile)
    return this.api('POST', '/api/reload')
  }

  async stop() {
    const { runtime } = this
    if (!this.server) return
    await this.server.close()
    this.server = undefined
    await this.until(runtime.stop())
  }

  /** SIGKILL: nothing more is written, and pins stay as they are. */
  async kill() {
    const { store, outbox } = this.runtime.records
    this.server = undefined
    outbox.stop()
    this.runtime.control.rules.stop()
    await this.board.close()
    await this.until(store.abandon())
    this.clock.dropTimers()
  }

  /**
   * `how` is `stop` (the default), `kill` or `power-cut`, and `down` is for how long.
   * `whileDown()` runs just before the start: the place to set the clock or damage a file.
   */
  async restart({ how = 'stop', down = 0, whileDown = async () => {} } = {}) {
    await (how === 'stop' ? this.stop() : this.kill())
    const downMs = typeof down === 'string' ? parseDuration(down) : down
    if (how === 'power-cut') this.clock.reboot(downMs)
    else await this.advance(downMs)
    await whileDown()
    await this.start()
  }
}
