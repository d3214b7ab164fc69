/**
 * Machines and LANs made of network namespaces, for interop tests. Needs Linux, root, iproute2 and nftables.
 * Nothing here is attached to the real machine's network, and all of it ends with the test.
 *
 *   const lan = await addLan(t)
 *   const pi = await addHost(t, lan, '10.0.0.2/24')
 *   const agent = pi.spawn('node', [...])
 *   await pi.eth0.unplug()
 */
import { type ChildProcess, execFile, spawn, type SpawnOptions } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'

interface Test {
  teardown(cleanUp: () => unknown): void
}

const RUN_LIMIT_MS = 60_000

async function execute(command: string, args: readonly string[]) {
  const { stdout } = await promisify(execFile)(command, args, { timeout: RUN_LIMIT_MS })
  return stdout
}

/** Fails with what to install when `command` does not run. */
export async function requireProgram(debianPackage: string, command: string, ...args: string[]) {
  await execute(command, args).catch(cause => {
    throw new Error(`This test needs ${command}: apt install ${debianPackage}`, { cause })
  })
}

/** Waits for `check` to give something truthy, and returns it. */
export async function eventually<T>(what: string, check: () => T | Promise<T>, ms = 20_000) {
  for (const deadline = performance.now() + ms; performance.now() < deadline; await sleep(25)) {
    const found = await check()
    if (found) return found
  }
  throw new Error(`Waited ${ms} ms for ${what}`)
}

class Namespace {
  readonly name = `hercules-${randomBytes(4).toString('hex')}`
  readonly #children = new Set<ChildProcess>()

  async create(t: Test) {
    await execute('ip', ['netns', 'add', this.name]).catch(cause => {
      throw new Error('This test needs Linux, root and ip: apt install iproute2', { cause })
    })
    t.teardown(() => this.#remove())
    await this.ip('link set lo up')
    return this
  }

  /** `host.ip('route add default via 10.0.0.1')` */
  ip(words: string) {
    return execute('ip', ['-n', this.name, ...words.split(' ')])
  }

  /** Runs a command to its end and gives its output. Rejects when it fails. */
  run(command: string, args: readonly string[] = []) {
    return execute('ip', ['netns', 'exec', this.name, command, ...args])
  }

  /** Starts a command, which is killed at teardown. Signals reach the command itself. */
  spawn(command: string, args: readonly string[] = [], options: SpawnOptions = {}) {
    const child = spawn('ip', ['netns', 'exec', this.name, command, ...args], options)
    this.#children.add(child)
    child.once('exit', () => this.#children.delete(child))
    return child
  }

  async #remove() {
    for (const child of this.#children) if (child.kill('SIGKILL')) await once(child, 'exit')
    await execute('ip', ['netns', 'delete', this.name])
  }
}

/** A switch, in a namespace of its own. */
export class Lan extends Namespace {}

/** A host's interface and its cable. */
export class Cable {
  readonly name: string
  readonly #host: Host
  readonly #lan: Lan
  readonly #socket = `port-${randomBytes(4).toString('hex')}`

  constructor(host: Host, lan: Lan, name: string) {
    this.name = name
    this.#host = host
    this.#lan = lan
  }

  async create(addresses: readonly string[]) {
    await this.#lan.ip(`link add ${this.#socket} type veth peer name ${this.name} netns ${this.#host.name}`)
    await this.#lan.ip(`link set ${this.#socket} master switch up`)
    await this.setAddresses(...addresses)
    await this.#host.ip(`link set ${this.name} up`)
    await this.#running()
    return this
  }

  /** Replaces the addresses, each with its prefix: `10.0.0.2/24`, `fd00::2/64`. */
  async setAddresses(...addresses: string[]) {
    await this.#host.ip(`address flush dev ${this.name} scope global`)
    for (const address of addresses) await this.#host.ip(`address add ${address} dev ${this.name}`)
  }

  /** The host loses its carrier and keeps its addresses, as with a real cable. */
  async unplug() {
    await this.#lan.ip(`link set ${this.#socket} down`)
  }

  async replug() {
    await this.#lan.ip(`link set ${this.#socket} up`)
    await this.#running()
  }

  /** The kernel takes up to a second to notice a carrier. */
  #running() {
    return eventually(`${this.name} to come up`, async () => {
      const ends = [this.#host.ip(`link show ${this.name}`), this.#lan.ip(`link show ${this.#socket}`)]
      return (await Promise.all(ends)).every(end => end.includes('state UP'))
    })
  }
}

/** A machine. It has no default route, and only loopback until it is connected. */
export class Host extends Namespace {
  readonly #cables: Cable[] = []

  get eth0() {
    return this.#cables[0]
  }

  /** Adds an interface: eth0, then eth1. */
  connect(lan: Lan, ...addresses: string[]) {
    const cable = new Cable(this, lan, `eth${this.#cables.length}`)
    this.#cables.push(cable)
    return cable.create(addresses)
  }

  /**
   * Drops the arriving packets that an nftables expression matches, loopback's aside, until the function
   * returned is called. Examples: `ip saddr 10.0.0.3`, `udp dport 5353`, `numgen random mod 100 < 20`.
   */
  async drop(match = '') {
    await requireProgram('nftables', 'nft', '--version')
    const table = `inet drop_${randomBytes(4).toString('hex')}`
    const chain = `chain input { type filter hook input priority 0; iifname != "lo" ${match} drop; }`
    await this.run('nft', [`table ${table} { ${chain}; }`])
    return () => this.run('nft', [`delete table ${table}`])
  }
}

export async function addLan(t: Test) {
  const lan = await new Lan().create(t)
  await lan.ip('link add switch up type bridge mcast_snooping 0')
  return lan
}

export async function addHost(t: Test, lan?: Lan, ...addresses: string[]) {
  const host = await new Host().create(t)
  // Duplicate address detection would keep each IPv6 address unusable for its first second or two.
  await host.run('sh', ['-c', 'echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad'])
  if (lan) await host.connect(lan, ...addresses)
  return host
}
