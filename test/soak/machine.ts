/** One Pi: a network namespace, a small disk, and what systemd would do for the program on it. */
import { type ChildProcess, execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, openSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { stringify } from 'yaml'
import { SerialQueue } from '../../src/base/serial-queue.ts'
import { eventually, type Host } from '../support/namespaces.ts'
import { CLI, serviceFlags } from '../support/process.ts'
import { RESTART_MS } from './plan.ts'
import { type Demand, type Life, type MachineRecord, type Outage, seconds, type Span } from './record.ts'
import { addressOf, BEACON_GPIO, HUB, now, PORT } from './site.ts'
import { usageOf } from './usage.ts'

const PRELOADS = ['wrong-clock.mjs', 'heap-report.mjs'].map(
  name => `--import=${new URL(name, import.meta.url).href}`,
)
const REPLY_WITHIN_MS = 20_000
const START_WITHIN_MS = 120_000
/** Longer than a part's longest pause between tries, or an output's forced rest, with a hang on top. */
const SHOW_WITHIN_MS = 120_000

export class Machine {
  readonly id: string
  readonly host: Host
  readonly folder: string
  readonly logFile: string
  readonly profileFile: string
  readonly lives: Life[] = []
  readonly outages: Outage[] = []
  readonly fullDisks: Span[] = []
  /** What no fault explains: an exit, or an answer of HTTP 500. */
  readonly troubles: string[] = []
  readonly demands: Demand[] = []
  readonly damages: MachineRecord['damages'] = []
  /** A fault that changes the profile, or the disk, waits until the one before has been put right. */
  readonly profileEdits = new SerialQueue()
  readonly diskFaults = new SerialQueue()
  /** Called as the owner sends a sentence that writes here. */
  onWrite = () => {}
  readonly #home: string
  readonly #env: Record<string, string>
  readonly #log: number
  readonly #connections = new Agent({ keepAlive: true, timeout: REPLY_WITHIN_MS })
  #child: ChildProcess
  /** The last life that has answered. How long a start takes says nothing about a leak. */
  #started: Life | undefined
  #logAtStart = 0
  #turn = Promise.resolve()
  #waited = { before: 0, now: 0 }

  constructor(id: string, host: Host, { root, profile, keys, diskMegabytes }) {
    this.id = id
    this.host = host
    this.#home = join(root, id)
    this.folder = join(this.#home, 'data')
    this.logFile = join(this.#home, 'log')
    this.profileFile = join(this.#home, 'profile.yaml')
    const files = { CLOCK_FILE: join(this.#home, 'clock'), HEAP_FILE: join(this.#home, 'heap') }
    this.#env = { ...keys, ...files, PATH: process.env.PATH, HOME: this.#home }
    mkdirSync(this.folder, { recursive: true })
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${diskMegabytes}m`, 'tmpfs', this.folder])
    writeFileSync(this.profileFile, stringify(profile, { aliasDuplicateObjects: false }))
    this.#log = openSync(this.logFile, 'a')
    this.setClock(0)
  }

  async start() {
    const life: Life = { from: now(), usage: [] }
    const args = this.id === HUB ? ['hub'] : ['run', '--simulate']
    this.#logAtStart = statSync(this.logFile).size
    this.#spawn(
      [...serviceFlags(this.id === HUB ? 'hub' : 'run'), ...PRELOADS],
      [...args, '--port', String(PORT)],
    ).once('exit', (status, signal) => {
      if (life.to !== undefined) return
      life.to = now()
      this.troubles.push(`ended by itself with ${signal ?? status} at ${seconds(life.to)}`)
      this.end('SIGKILL').catch(() => {})
    })
    this.lives.push(life)
    const answers = async () => {
      if (life.to !== undefined) throw new Error(`${this.id} ended as it started`)
      return (await this.get('/api/health')) || sleep(100)
    }
    await eventually(`${this.id} to start`, answers, START_WITHIN_MS)
    this.#started = life
  }

  freeze(ms: number) {
    return this.#inTurn(async () => {
      const close = this.#openOutage('freeze')
      this.#child.kill('SIGSTOP')
      await sleep(ms)
      this.#child.kill('SIGCONT')
      close()
    })
  }

  /** Ends the program, makes the outputs safe and starts it again, as the service does. */
  end(signal: 'SIGKILL' | 'SIGTERM', { frozenMs = 0, whileDown = () => {} } = {}) {
    return this.#inTurn(async () => {
      const close = this.#openOutage(frozenMs > 0 ? 'hang' : 'death')
      if (frozenMs > 0 && this.#child.kill('SIGSTOP')) await sleep(frozenMs)
      this.lives.at(-1).to ??= now()
      if (this.#child.kill(signal)) await this.#succeeds('a stop', signal === 'SIGKILL')
      if (this.id !== HUB) {
        this.#spawn([], ['safe-state', '--simulate'], { SERVICE_RESULT: 'signal' })
        await this.#succeeds('safe-state')
      }
      close()
      await sleep(RESTART_MS)
      whileDown()
      await this.start()
    })
  }

  setClock(offsetMs: number) {
    const file = this.#env.CLOCK_FILE
    writeFileSync(`${file}.new`, String(offsetMs))
    renameSync(`${file}.new`, file)
  }

  /** Keeps it full for `ms`, and on until the program notices. Resolves once it saves again. */
  async fillDisk(ms: number) {
    const full: Span = { from: now(), to: Infinity }
    this.fullDisks.push(full)
    const filler = join(this.folder, 'filler')
    fill(filler)
    // Topped up, because the program can give room back.
    const topUp = setInterval(() => fill(filler), 500)
    const isFailing = async (failing: boolean) => (await this.get('/api/storage'))?.failing === failing
    await Promise.all([sleep(ms), this.#demand('notice a full disk', () => isFailing(true))])
    clearInterval(topUp)
    rmSync(filler)
    await this.#demand('save again', async () => (await this.get('/api/audit?limit=1')) && isFailing(false))
    full.to = now()
  }

  /** In spite of `trouble`, it must run its rules, have the alert `key` raised, and say that it is degraded. */
  async standsAlone(trouble: string, key: string) {
    // No route lists a hub's own alerts.
    const hasAlert = async () =>
      this.id === HUB ? this.loggedSinceStart(`"alert":"${key}"`) : this.#hasAlert(key)
    await this.#demand(`tell of ${trouble}`, async () => (await hasAlert()) && this.#healthIs('degraded'))
    await this.runsRules(`with ${trouble}`)
  }

  async runsRules(when: string) {
    const beacon = join(this.folder, 'board', `gpio${BEACON_GPIO}`)
    if (this.id !== HUB)
      await this.#demand(`run its rules ${when}`, () => readFileSync(beacon, 'utf8') === '1')
  }

  /** Another fault can keep its health degraded, and an alert that has come and gone thrice stays for a while. */
  recovers(key: string) {
    const isOver = async () => (await this.#healthIs('ok')) || (await this.#hasAlert(key)) === false
    return this.#demand(`recover from ${key}`, isOver)
  }

  /** On a new connection. No other fault may end or freeze the program meanwhile, so one try must do. */
  servesOwner(trouble: string) {
    return this.#inTurn(async () => {
      const answer = await this.call(
        'GET',
        '/api/storage',
        undefined,
        new Agent({ timeout: REPLY_WITHIN_MS }),
      )
      const what = `serve its owner beside ${trouble} at ${seconds(now())}`
      this.demands.push({ check: 'strangers', what, met: answer?.status === 200 })
    })
  }

  loggedSinceStart(text: string) {
    return readFileSync(this.logFile).includes(text, this.#logAtStart)
  }

  /** How long the programs here have been ready to run and had no core, in all. */
  waitedMs() {
    const [, waitedNs] = this.#proc('schedstat', readFileSync)?.toString().split(' ') ?? []
    if (waitedNs) this.#waited.now = Number(waitedNs) / 1e6
    return this.#waited.before + this.#waited.now
  }

  noteUsage() {
    const life = this.#started
    if (!life || life.to !== undefined) return
    const usage = usageOf(this.#child.pid, this.#env.HEAP_FILE)
    if (usage) life.usage.push(usage)
  }

  /** As the owner. Undefined if no whole answer came. */
  async call(
    method: string,
    path: string,
    body?: unknown,
    agent = this.#connections,
  ): Promise<{ status: number; body } | undefined> {
    const headers = { 'x-api-key': this.#env.HERCULES_API_KEY }
    const options = { host: addressOf(this.id), port: PORT, method, path, headers, agent }
    const sent = request(options).on('error', () => {})
    sent.on('timeout', () => sent.destroy(new Error('No reply'))).end(JSON.stringify(body))
    try {
      const [response] = await once(sent, 'response')
      const text = await readText(response)
      if (response.statusCode === 500) this.troubles.push(`answered ${method} ${path} with 500: ${text}`)
      const isJson = response.headers['content-type']?.includes('json')
      return { status: response.statusCode, body: isJson ? JSON.parse(text) : text }
    } catch {
      return undefined
    }
  }

  /** The body of a success. */
  async get(path: string) {
    const answer = await this.call('GET', path)
    return answer?.status === 200 ? answer.body : undefined
  }

  async #healthIs(status: string) {
    return (await this.get('/api/health'))?.status === status
  }

  /** Undefined if no answer came. */
  async #hasAlert(key: string): Promise<boolean | undefined> {
    return (await this.get('/api/alerts?limit=1'))?.alerts.some(alert => alert.key === key)
  }

  async #demand(what: string, isMet: () => unknown) {
    const from = now()
    const met = await eventually(what, async () => (await isMet()) || sleep(250), SHOW_WITHIN_MS).catch(
      () => false,
    )
    this.demands.push({ check: 'control', what: `${what} at ${seconds(from)}`, met: Boolean(met) })
  }

  /** A crash is dealt with like a kill, and must not get in the way of a planned one. */
  #inTurn(task: () => Promise<void>) {
    return (this.#turn = this.#turn.then(task))
  }

  #spawn(engine: string[], [command, ...args]: string[], env = {}) {
    const [node, ...program] = CLI
    const words = [command, this.profileFile, '--data', this.folder, ...args]
    this.#waited = { before: this.waitedMs(), now: 0 }
    this.#child = this.host.spawn(node, [...engine, ...program, ...words], {
      env: { ...this.#env, ...env },
      stdio: ['ignore', this.#log, this.#log],
    })
    return this.#child
  }

  async #succeeds(what: string, killed = false) {
    const [status, signal] = await once(this.#child, 'exit')
    if (status !== 0 && !killed) this.troubles.push(`${what} ended with ${signal ?? status}`)
  }

  #openOutage(kind: Outage['kind']) {
    const outage: Outage = { kind, from: now(), to: Infinity }
    this.outages.push(outage)
    return () => void (outage.to = now())
  }

  /** The process can go at any moment. */
  #proc<T>(name: string, read: (path: string) => T) {
    try {
      return read(`/proc/${this.#child.pid}/${name}`)
    } catch {
      return undefined
    }
  }
}

const BLOCK = Buffer.alloc(1 << 20)

function fill(file: string) {
  try {
    for (;;) writeFileSync(file, BLOCK, { flag: 'a' })
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error
  }
}
