import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { examine } from '../../../src/commands/doctor/doctor.ts'
import { SimulatedBoard } from '../../../src/hardware/board/simulated-board.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { scratchFolder } from '../../support/storage.ts'

/** A network in memory. `card(address)` is one machine's view of it. */
export function lan({ dropsMulticast = false } = {}) {
  const sockets = new Set()
  const card = (address, { deaf = false } = {}) => ({
    interfaces: () => ({ eth0: [{ address, cidr: `${address}/24`, internal: false }] }),
    async open(_, receive) {
      const socket = { address, receive: deaf ? () => {} : receive }
      sockets.add(socket)
      return {
        close: async () => void sockets.delete(socket),
        async send(packet) {
          const reached = [...sockets].filter(other => !dropsMulticast || other.address === address)
          for (const other of reached) queueMicrotask(() => other.receive(packet, { address, port: 5353 }))
        },
      }
    },
  })
  return { card }
}

/**
 * Runs doctor on made-up parts, and gives each check's findings as `status: message`.
 * `files` are put beside the profile, where `dev/` and `sys/` are the machine's.
 */
export async function doctor(profileText, given = {}) {
  const { board = new SimulatedBoard(), clock = new SimulatedClock(), folder = scratchFolder() } = given
  const { network = lan().card('10.0.0.1'), free = 8e9, files = {}, env = {}, root = scratchFolder() } = given
  for (const [path, text] of Object.entries({ ...files, 'profile.yaml': profileText })) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const machine = { platform: 'linux', dev: join(root, 'dev'), sys: join(root, 'sys'), clock }
  const parts = { hardware: { board }, machine, clock, network, freeSpace: () => free }
  const options = { profile: join(root, 'profile.yaml'), simulate: false, folder, host: '::', env }

  const found = {}
  const state = { done: false, last: undefined }
  const work = (async () => {
    for await (const { check, status, message } of examine(options, async () => parts)) {
      found[check] = [...(found[check] ?? []), `${status}: ${message}`]
      state.last = check
    }
  })().finally(() => (state.done = true))
  // Time stands still while the profile loads and while real sockets are in use.
  while (!state.done) await clock.advance([undefined, 'alerts', 'peers'].includes(state.last) ? 0 : 50)
  await work
  return Object.fromEntries(Object.entries(found).map(([check, lines]) => [check, lines.join('\n')]))
}
