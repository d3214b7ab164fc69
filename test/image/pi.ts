/** A Pi 3 in QEMU, on a network that reaches nothing: only two ports of this machine's loopback lead in. */
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { freePort } from '../support/free-port.ts'
import { scratchFolder } from '../support/storage.ts'
import type { Card } from './card.ts'

const PATIENCE_MS = 180_000
const BOOT_MS = 900_000
const GPIO_FUNCTIONS = 0x3f200000
const GPIO_LEVELS = 0x3f200034

/** QEMU's network adapter has the USB id of a cable between two computers, on which NetworkManager skips DHCP. */
const ORDINARY_ADAPTER = 'SUBSYSTEM=="net", ENV{ID_NET_AUTO_LINK_LOCAL_ONLY}=""\n'

const FOR_EMULATION = [
  'console=ttyS1,115200',
  'systemd.journald.forward_to_console=1',
  'systemd.journald.max_level_console=notice',
  // QEMU's model of the Pi's watchdog resets the board as soon as it is armed, so systemd is given another.
  'systemd.watchdog_device=/dev/watchdog1',
  // On a busy machine, udev may need more than 90 s to find the boot partition.
  'systemd.default_device_timeout_sec=600',
  `systemd.set_credential_binary=udev.rules.99-qemu:${btoa(ORDINARY_ADAPTER)}`,
  // These only save time: QEMU has no such radio, sound, camera or GPU, and is slow at changing page tables.
  'modprobe.blacklist=hci_uart,snd_bcm2835,bcm2835_v4l2,vc4,vchiq',
  'mitigations=off nokaslr init_on_alloc=0 cryptomgr.notests',
]

/** Tries until `attempt` gives something true. An attempt may throw. */
export async function until<T>(
  what: string,
  attempt: () => T | Promise<T>,
  { everyMs = 1000, withinMs = PATIENCE_MS } = {},
): Promise<T> {
  const deadline = performance.now() + withinMs
  let cause
  while (performance.now() < deadline) {
    try {
      const result = await attempt()
      if (result) return result
    } catch (error) {
      cause = error
    }
    await sleep(everyMs)
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause })
}

/** QEMU has no Pi firmware, so this does its part: it takes from the card what config.txt and cmdline.txt name. */
function bootArguments(card: Card) {
  const config = card.read('config.txt')
  const named = (key: string) => card.copyOut(new RegExp(`^${key}[= ](\\S+)`, 'm').exec(config)[1])
  return {
    '-kernel': named('kernel'),
    '-initrd': named('initramfs'),
    '-dtb': card.copyOut('bcm2837-rpi-3-b.dtb'),
    '-append': [card.read('cmdline.txt').trim(), ...FOR_EMULATION].join(' '),
  }
}

/** QEMU's monitor, as a function that runs one command. */
async function openMonitor(path: string) {
  await until("QEMU's monitor", () => existsSync(path))
  const socket = connect(path).on('error', () => {})
  const lines = createInterface(socket)
    .on('error', () => {})
    [Symbol.asyncIterator]()
  const execute = async (command: string, parameters = {}) => {
    socket.write(JSON.stringify({ execute: command, arguments: parameters }))
    while (true) {
      const { value, done } = await lines.next()
      if (done) throw new Error('QEMU has ended.')
      const reply = JSON.parse(value)
      if (reply.error) throw new Error(reply.error.desc)
      if ('return' in reply) return reply.return
    }
  }
  await execute('qmp_capabilities')
  return execute
}

/** One boot: a reboot ends QEMU, so that the next one reads the card again. The console is appended to `log`. */
export async function powerOn(card: Card, { log, sshKey, apiKey }, { cable = true } = {}) {
  const folder = scratchFolder()
  const [httpPort, sshPort] = [await freePort(), await freePort()]
  const forwards = `hostfwd=tcp:127.0.0.1:${httpPort}-:8421,hostfwd=tcp:127.0.0.1:${sshPort}-:22`
  const options = [
    ...Object.entries(bootArguments(card)),
    ['-machine', 'raspi3b'],
    ['-drive', `if=sd,format=raw,file=${card.path}`],
    cable ? ['-netdev', `user,id=net,restrict=on,${forwards}`, '-device', 'usb-net,netdev=net'] : [],
    ['-device', 'tmp105,id=thermometer,bus=i2c-bus.1,address=0x48'],
    ['-chardev', `file,id=console,append=on,path=${log}`],
    ['-serial', 'null', '-serial', 'chardev:console', '-display', 'none', '-no-reboot'],
    ['-qmp', `unix:${join(folder, 'monitor')},server=on,wait=off`],
  ]
  const qemu = spawn('qemu-system-aarch64', options.flat(), {
    stdio: ['ignore', 'ignore', 'inherit'],
    timeout: 4 * BOOT_MS,
    killSignal: 'SIGKILL',
  })
  const ended = once(qemu, 'exit')
  process.on('exit', () => qemu.kill('SIGKILL'))
  const monitor = await openMonitor(join(folder, 'monitor'))

  const register = async (address: number) =>
    Number((await monitor('human-monitor-command', { 'command-line': `xp /1wx ${address}` })).split(':')[1])

  const sshOptions = Object.entries({
    BatchMode: 'yes',
    IdentitiesOnly: 'yes',
    IdentityFile: sshKey,
    Port: sshPort,
    StrictHostKeyChecking: 'accept-new',
    UserKnownHostsFile: join(folder, 'known-hosts'),
    LogLevel: 'error',
    ConnectTimeout: 60,
    // Logging in takes seconds under emulation.
    ControlMaster: 'auto',
    ControlPath: join(folder, '%r'),
    ControlPersist: 600,
  }).map(([name, value]) => `-o${name}=${value}`)

  /** Runs a shell script as root, by way of that user and sudo. */
  async function shell(script: string, user = 'hercules') {
    const args = ['-Fnone', ...sshOptions, `${user}@127.0.0.1`, 'sudo -n sh -e']
    const running = promisify(execFile)('ssh', args, { timeout: 2 * BOOT_MS })
    running.child.stdin.on('error', () => {}).end(script)
    return (await running).stdout.trim()
  }

  async function api(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${httpPort}${path}`, {
      method,
      headers: { 'x-api-key': apiKey },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(method === 'GET' ? 10_000 : 120_000),
    })
    const reply = await response.json()
    if (!response.ok) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`)
    return reply
  }

  return {
    shell,
    api,
    manifest: () =>
      until('the manifest', () => api('GET', '/agent.manifest.json'), { everyMs: 2000, withinMs: BOOT_MS }),
    rebooted: () => until('a reboot', () => qemu.exitCode === 0, { withinMs: BOOT_MS }),
    setTemperature: (celsius: number) =>
      monitor('qom-set', { path: 'thermometer', property: 'temperature', value: celsius * 1000 }),
    /** From the chip's registers. `high` is the level that was last driven, even if the pin is an input by now. */
    async pin(gpio: number) {
      const functions = await register(GPIO_FUNCTIONS + 4 * Math.floor(gpio / 10))
      const levels = await register(GPIO_LEVELS)
      return { output: ((functions >> (3 * (gpio % 10))) & 7) === 1, high: ((levels >> gpio) & 1) === 1 }
    },
    async cutPower() {
      qemu.kill('SIGKILL')
      await ended
    },
  }
}
