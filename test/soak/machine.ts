/** One Pi: a network namespace, a small disk, and what systemd would do for the program on it. */
import { type ChildProcess, execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, openSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually, type Host } from '../support/namespaces.ts'
import { CLI } from '../support/process.ts'
import { RESTART_MS } from './plan.ts'
import { type Life, type Outage, seconds, type Span } from './record.ts'
import { addressOf, DESK, HUB, now, PORT } from './site.ts'

const ENGINE = [
  '--max-semi-space-size=1',
  '--max-old-space-size=160',
  '--expose-gc',
  ...['wrong-clock.mjs', 'collect-garbage.mjs'].map(
    name => `--import=${new URL(name, import.meta.url).href}`,
  ),
]
const REPLY_WITHIN_MS = 20_000
const START_WITHIN_MS = 120_000
const NOTICE_WITHIN_MS = 60_000

const hex = (number: number, digits: number) => number.toString(16).padStart(digits, '0')
const DESK_IN_PROC = hex(Buffer.from(DESK.split('.').map(Number)).readUInt32LE(), 8)
/** A line of /proc/net/tcp6: from the desk to the program's port, established (01), and accepted (it has an inode). */
const OWNERS_CONNECTION = new RegExp(
  `:${hex(PORT, 4)} \\w{24}${DESK_IN_PROC}:\\w+ 01(?: +\\S+){5} +[1-9]`,
  'gi',
)

export class Machine {
  readonly id: string
  readonly host: Host
  readonly folder: string
  readonly logFile: string
  readonly lives: Life[] = []
  readonly outages: Outage[] = []
  readonly fullDisks: Span[] = []
  /** What no fault explains: an exit, or an answer of HTTP 500. */
  readonly troubles: string[] = []
  /** Called as the owner sends a sentence that writes here. */
  onWrite = () => {}
  readonly #home: string
  readonly #env: Record<string, string>
  readonly #log: number
  readonly #connections = new Agent({ keepAlive: true, timeout: REPLY_WITHIN_MS })
  #child: ChildProcess
  /** The last life that has answered. How long a start takes says nothing about a leak. */
  #started: Life | undefined
  #turn = Promise.resolve()
  #waited = { before: 0, now: 0 }

  constructor(id: string, host: Host, { root, profile, keys, diskMegabytes }) {
    this.id = id
    this.host = host
    this.#home = join(root, id)
    this.folder = join(this.#home, 'data')
    this.logFile = join(this.#home, 'log')
    this.#env = { ...keys, PATH: process.env.PATH, HOME: this.#home, CLOCK_FILE: join(this.#home, 'clock') }
    mkdirSync(this.folder, { recursive: true })
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${diskMegabytes}m`, 'tmpfs', this.folder])
    writeFileSync(join(this.#home, 'profile.yaml'), JSON.stringify(profile))
    this.#log = openSync(this.logFile, 'a')
    this.setClock(0)
  }

  async start() {
    const life: Life = { from: now(), usage: [] }
    const args = this.id === HUB ? ['hub'] : ['run', '--simulate']
    this.#spawn(ENGINE, [...args, '--port', String(PORT)]).once('exit', (status, signal) => {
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
  end(signal: 'SIGKILL' | 'SIGTERM', frozenMs = 0) {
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
      await this.start()
    })
  }

  setClock(offsetMs: number) {
    const file = this.#env.CLOCK_FILE
    writeFileSync(`${file}.new`, String(offsetMs))
    renameSync(`${file}.new`, file)
  }

  /** Keeps it full for `ms`, and on until the program notices. Resolves once it saves again, to whether it did notice. */
  async fillDisk(ms: number) {
    const full: Span = { from: now(), to: Infinity }
    this.fullDisks.push(full)
    const filler = join(this.folder, 'filler')
    let noticed = false
    // Topped up, because the program can give room back.
    for (; now() < full.from + ms + (noticed ? 0 : NOTICE_WITHIN_MS); await sleep(500)) {
      fill(filler)
      noticed ||= (await this.get('/api/health'))?.status === 'degraded'
    }
    rmSync(filler)
    const saves = async () =>
      ((await this.get('/api/audit?limit=1')) && (await this.get('/api/health'))?.status === 'ok') ||
      sleep(250)
    await eventually(`${this.id} to save again`, saves, START_WITHIN_MS)
    full.to = now()
    return noticed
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
    const [, kilobytes] = /RssAnon:\s*(\d+)/.exec(String(this.#proc('status', readFileSync))) ?? []
    const open = this.#proc('fd', readdirSync)?.length
    // The owner opens more connections as the machine gets slower. One that the program fails to close still counts.
    const owners = String(this.#proc('net/tcp6', readFileSync)).match(OWNERS_CONNECTION)?.length ?? 0
    if (kilobytes && open)
      life.usage.push({ at: now(), megabytes: Number(kilobytes) / 1024, descriptors: open - owners })
  }

  /** As the owner. Undefined if no whole answer came. */
  async call(method: string, path: string, body?: unknown): Promise<{ status: number; body } | undefined> {
    const headers = { 'x-api-key': this.#env.HERCULES_API_KEY }
    const options = { host: addressOf(this.id), port: PORT, method, path, headers, agent: this.#connections }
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

  /** A crash is dealt with like a kill, and must not get in the way of a planned one. */
  #inTurn(task: () => Promise<void>) {
    return (this.#turn = this.#turn.then(task))
  }

  #spawn(engine: string[], [command, ...args]: string[], env = {}) {
    const [node, ...program] = CLI
    const words = [command, join(this.#home, 'profile.yaml'), '--data', this.folder, ...args]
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
