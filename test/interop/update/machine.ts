/** A machine under a scratch root. dpkg, the data and the health check's HTTP are real; systemd is a stand-in. */
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { restore } from '../../../src/commands/backup/restore.ts'
import { dataKeeper } from '../../../src/commands/update/data-keeper.ts'
import { runner } from '../../../src/commands/update/machine.ts'
import { Updater } from '../../../src/commands/update/updater.ts'
import { Rig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'

export const NOBODY = 65_534
export const UNIT = readFileSync(
  new URL('../../../systemd/hercules-edge-recover.service', import.meta.url),
  'utf8',
)
export const DPKG_ENV = { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, DPKG_FORCE: 'script-chrootless' }

const PROFILE = `devices:
  temp: { driver: ds18b20, every: 1m }
  pump: { driver: relay, gpio: 17, maxOn: 10m, maxOnPerDay: 10m }`

export function write(file, text) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text, { mode: 0o755 })
}

export function buildPackage(version, { fields = {}, files = {}, program = '#!/bin/sh' } = {}) {
  const tree = join(scratchFolder(), 'tree')
  const control = { Package: 'hercules-edge', Version: version, Architecture: 'all', ...fields }
  const lines = Object.entries({ ...control, Maintainer: 'Test', Description: 'Test\n Two lines.' })
  const isOurs = control.Package === 'hercules-edge'
  const ours = {
    'DEBIAN/conffiles': '/etc/hercules-edge/edited\n',
    'etc/hercules-edge/edited': version,
    'usr/lib/hercules-edge/dist/cli/main.js': program,
    [`usr/lib/hercules-edge/only in ${version}`]: version,
    'usr/lib/systemd/system/hercules-edge-recover.service': UNIT,
  }
  write(join(tree, 'DEBIAN/control'), lines.map(([name, value]) => `${name}: ${value}\n`).join(''))
  for (const [path, text] of Object.entries({ ...(isOurs && ours), ...files })) write(join(tree, path), text)
  if (isOurs) {
    mkdirSync(join(tree, 'usr/bin'))
    symlinkSync('../lib/hercules-edge/dist/cli/main.js', join(tree, 'usr/bin/hercules-edge'))
  }
  execFileSync('dpkg-deb', ['-Zgzip', '--build', tree, `${tree}.deb`])
  return `${tree}.deb`
}

/** An empty root with these packages installed. */
export function rootWith(...packages) {
  const root = scratchFolder()
  for (const path of [
    'var/lib/dpkg/updates',
    'var/lib/dpkg/info',
    'var/log',
    'var/lib/hercules-edge-update',
  ]) {
    mkdirSync(join(root, path), { recursive: true })
  }
  writeFileSync(join(root, 'var/lib/dpkg/status'), '')
  execFileSync('dpkg', [`--root=${root}`, '--install', ...packages], { env: DPKG_ENV })
  return root
}

export function installedIn(root) {
  const format = '--showformat=${Version} ${db:Status-Status}'
  const status = execFileSync('dpkg-query', [`--root=${root}`, '--show', format, 'hercules-edge'])
  return [String(status), ...readdirSync(join(root, 'usr/lib/hercules-edge')).filter(name => name !== 'dist')]
}

/** Version 1.0 is installed, and its agent has run. */
export async function startMachine(t, ...others) {
  const machine = new TestMachine(rootWith(buildPackage('1.0'), ...others))
  mkdirSync(machine.folder)
  await machine.useAgent(rig => rig.advance('5m'))
  machine.migrate(0)
  chownSync(machine.folder, NOBODY, NOBODY)
  const server = createServer((_, reply) => reply.end(JSON.stringify({ status: machine.health() })))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  write(join(machine.root, 'proc/7/cmdline'), `run\0--host\u0000127.0.0.1\0--port=${server.address().port}\0`)
  return machine
}

class TestMachine {
  said = []
  /** What was done to the machine, in order. */
  steps = []
  running = new Set(['hercules-edge.service'])
  /** How version 2.0 behaves. */
  second = {}
  #time = 0
  #startedAt = 0
  #cut
  #run = runner(DPKG_ENV)

  /** Short waits pass at once, and time-outs never do. */
  clock = {
    monotonic: () => this.#time,
    after: (ms, task) => {
      if (ms < 60_000) setImmediate(() => task((this.#time += ms)))
      return () => {}
    },
  }

  constructor(root) {
    this.root = root
    this.folder = join(root, 'var/lib/hercules-edge')
    this.rig = new Rig(PROFILE, { folder: this.folder })
    this.updater = new Updater(this, dataKeeper)
  }

  say = line => void this.said.push(line)

  run = async (program, ...args) => {
    const step = this.#stepOf(program, args)
    if (step) {
      if (this.#cut && this.#cut.after-- === 0) return new Promise(() => this.#cut.resolve(step))
      this.steps.push(step)
    }
    if (program === 'systemctl') return this.#systemctl(args)
    if (args[0] === 'restore') await restore({ file: args[1], folder: args[3], clock: this.rig.clock })
    const isReal = program.startsWith('dpkg') || (args[0] === '--version' && program !== process.execPath)
    return isReal ? this.#run(program, ...args) : ''
  }

  /** Abandons `work` after so many steps. Gives the step that never came, or nothing if the work ended first. */
  async cutOff(after, work) {
    const cut = new Promise(resolve => (this.#cut = { after, resolve }))
    const step = await Promise.race([cut, work()])
    this.#cut = undefined
    return step
  }

  async useAgent(use) {
    await this.rig.start()
    try {
      return await use(this.rig)
    } finally {
      await this.rig.stop()
    }
  }

  /** Migrates a service that this code does not know, so that it can play both versions. Gives the count. */
  migrate(by = 1) {
    const db = new Sqlite(join(this.folder, 'hercules.db'))
    const sql = `INSERT INTO migrations VALUES ('example', 0)
      ON CONFLICT DO UPDATE SET version = version + ? RETURNING version`
    const count = db.prepare(sql).pluck().get(by)
    db.close()
    return count
  }

  health() {
    return this.#behaviour().health?.(this.#time - this.#startedAt) ?? 'ok'
  }

  #behaviour() {
    return readdirSync(join(this.root, 'usr/lib/hercules-edge')).includes('only in 2.0') ? this.second : {}
  }

  async #systemctl([verb, ...args]) {
    const units = args.filter(arg => arg.endsWith('.service'))
    if (verb === 'stop') for (const unit of units) this.running.delete(unit)
    if (verb === 'start') {
      for (const unit of units) this.running.add(unit)
      this.#startedAt = this.#time
      await this.#behaviour().onStart?.()
    }
    if (args.includes('--property=ActiveState')) return this.running.has(units[0]) ? 'active\n' : 'inactive\n'
    return this.#time - this.#startedAt > (this.#behaviour().livesMs ?? Infinity) ? '8\n' : '7\n'
  }

  #stepOf(program, args) {
    const names = ['stop', 'start', 'daemon-reload', '--build', '--install', 'safe-state', 'restore']
    return program === 'sync' ? program : args.find(arg => names.includes(arg))
  }
}
