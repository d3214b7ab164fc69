import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { linuxBoard } from '../../src/hardware/board/linux/linux-board.ts'
import { scratchFolder } from '../support/storage.ts'
import { until } from './kernel/guest/simulator.ts'
import { buildMachine, program } from './kernel/machine.ts'

const BOOT_AND_RUN_MS = 480_000
t.setTimeout(BOOT_AND_RUN_MS + 60_000)

t.test('serial, over a pair of pseudo-terminals', async t => {
  const folder = scratchFolder()
  const ends = [join(folder, 'agent'), join(folder, 'sensor')]
  const cable = spawn(
    program('socat', 'socat'),
    ends.map(link => `pty,raw,echo=0,link=${link}`),
  )
  const board = linuxBoard({ gpio: 'auto' })
  t.teardown(() => board.close().then(() => cable.kill()))
  await until(() => ends.every(existsSync))

  const heard = [[], []]
  const open = end =>
    board.serial({ path: ends[end], baudRate: 9600, onData: bytes => heard[end].push(...bytes) })
  const [agent, sensor] = [await open(0), await open(1)]
  const everyByte = Array.from({ length: 256 }, (_, byte) => byte)
  await agent.write(Uint8Array.from(everyByte))
  await sensor.write(Uint8Array.of(0xff, 0x86))
  await until(() => heard.flat().length >= 258)
  t.strictSame(heard, [[0xff, 0x86], everyByte], 'every byte value crosses unchanged')
  await t.rejects(open(0), { code: 'SERIAL_BUSY' }, 'a port has one user')

  cable.kill()
  await once(cable, 'exit')
  for (const attempt of ['first', 'second']) {
    const lost = { code: /^(SERIAL_LOST|HARDWARE_FAILED)$/ }
    await t.rejects(agent.write(Uint8Array.of(1)), lost, `the ${attempt} write after unplugging fails`)
  }
  await t.resolves(agent.close(), 'an unplugged port closes')
})

t.test('GPIO and I²C, on a real kernel', { timeout: BOOT_AND_RUN_MS }, async t => {
  const { qemu, args, consoleLog } = buildMachine(scratchFolder())
  const results = await t.spawn(qemu, args, { timeout: BOOT_AND_RUN_MS }, 'guest')
  // tap takes a silent process for a skipped one.
  const ran = t.ok(results?.pass > 0, 'the guest ran its tests')
  if (!ran || !results.ok) t.comment(readFileSync(consoleLog, 'utf8'))
})
