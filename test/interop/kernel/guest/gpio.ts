import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { checkUnheld } from '../../../../src/hardware/board/linux/chardev-gpio.ts'
import { linuxBoard } from '../../../../src/hardware/board/linux/linux-board.ts'
import { relay } from '../../../../src/hardware/drivers/relay.ts'
import { asNobody, plugChip, until } from './simulator.ts'

const PLAIN = { pull: 'none', debounceMs: 0, onChange() {} }

/** A board on a fresh header chip, which comes after `others` chips. */
function rig(t, config, others = 0) {
  const decoys = Array.from({ length: others }, (_, index) => plugChip(`other-${index}`))
  const header = plugChip('pinctrl-bcm2711')
  const board = linuxBoard(config)
  t.after(async () => {
    await board.close()
    for (const chip of [header, ...decoys]) chip.unplug()
  })
  return { board, header, decoys }
}

async function startHolder(gpio) {
  const script = fileURLToPath(new URL('holder.js', import.meta.url))
  const holder = spawn(process.execPath, [script, gpio], { stdio: ['pipe', 'pipe', 'inherit'] })
  await once(holder.stdout, 'data')
  return holder
}

for (const gpio of ['chardev', 'sysfs']) {
  for (const others of [0, 4]) {
    test(`${gpio}: GPIO17 is the header's when that is gpiochip${others}`, async t => {
      const { board, header, decoys } = rig(t, { gpio }, others)
      assert.equal(header.name, `gpiochip${others}`)
      const line = await board.output(17, 0)
      for (const level of [1, 0, 1]) {
        line.write(level)
        assert.equal(header.level(17), level)
      }
      for (const chip of decoys) assert.equal(chip.level(17), 0)
    })
  }

  test(`${gpio}: a profile can name another chip, by label or by path`, async t => {
    const { header, decoys } = rig(t, { gpio }, 2)
    for (const [index, chip] of ['other-0', '/dev/gpiochip1'].entries()) {
      const line = await linuxBoard({ gpio, chip }).output(5, 1)
      assert.deepEqual([decoys[index].level(5), header.level(5)], [1, 0])
      line.close()
    }
  })

  test(`${gpio}: an active-low relay never sees its on level until it is switched on`, async t => {
    const { board, header } = rig(t, { gpio })
    const driven = header.record(17)
    const pump = await relay.open({ gpio: 17, activeLow: true }, { board, level: 0 })
    assert.deepEqual(driven(), [1])
    pump.write(1)
    pump.write(0)
    pump.close()
    assert.deepEqual(driven(), [1, 0, 1])
    assert.equal(header.level(17), 1)
  })

  test(`${gpio}: closing keeps the last level, leaks no file and ends the line's use`, async t => {
    const { board, header } = rig(t, { gpio })
    const files = readdirSync('/proc/self/fd').length
    for (const level of [1, 0]) {
      const line = await board.output(17, 1 - level)
      line.write(level)
      line.close()
      assert.throws(() => line.write(1 - level), { code: 'CLOSED' })
      assert.equal(header.level(17), level)
    }
    assert.equal(readdirSync('/proc/self/fd').length, files)
  })

  test(`${gpio}: every edge on eight inputs arrives, in order`, async t => {
    const { board, header } = rig(t, { gpio })
    const pins = [20, 21, 22, 23, 24, 25, 26, 27]
    const [seen, sent, lines] = [[], [], new Map()]
    for (const pin of pins) {
      lines.set(pin, await board.input(pin, { ...PLAIN, onChange: level => seen.push([pin, level]) }))
    }
    while (sent.length < 200) {
      const pin = pins[sent.length % pins.length]
      const level = 1 - header.level(pin)
      sent.push([pin, level])
      header.drive(pin, level)
      await until(() => seen.length >= sent.length)
      assert.equal(lines.get(pin).read(), level)
    }
    assert.deepEqual(seen, sent)
  })

  test(`${gpio}: a bouncing contact is one change`, async t => {
    const { board, header } = rig(t, { gpio })
    const seen = []
    const door = await board.input(27, { ...PLAIN, debounceMs: 1000, onChange: level => seen.push(level) })
    for (const level of [1, 0, 1, 0, 1]) {
      header.drive(27, level)
      await sleep(10)
    }
    await until(() => seen.length > 0)
    assert.deepEqual([seen, door.read()], [[1], 1])
  })

  test(`${gpio}: a pump that a killed process left on is claimed again, straight to off`, async t => {
    const { board, header } = rig(t, { gpio })
    const holder = await startHolder(gpio)
    assert.equal(header.level(17), 0)
    holder.kill('SIGKILL')
    await once(holder, 'exit')
    // sysfs keeps driving. This chip lets go of a character device's line, and the pull towards off takes over.
    assert.equal(header.level(17), gpio === 'sysfs' ? 0 : 1)
    const driven = header.record(17)
    await board.output(17, 1)
    await board.output(27, 1)
    assert.deepEqual([driven(), header.level(17), header.level(27)], [[1], 1, 1])
  })

  test(`${gpio}: a user outside the gpio group is told how to join it`, async t => {
    const { board } = rig(t, { gpio })
    await asNobody(() => assert.rejects(board.output(17, 1), { code: 'NO_PERMISSION', message: /-aG gpio/ }))
  })

  test(`${gpio}: a held pin is refused, and its holder exits by itself after closing`, async t => {
    rig(t, { gpio })
    const holder = await startHolder(gpio)
    const consumer = gpio === 'sysfs' ? 'sysfs' : 'hercules-edge'
    const message = new RegExp(`GPIO17 is in use by "${consumer}"`)
    await assert.rejects(linuxBoard({ gpio: 'auto' }).output(17, 1), { code: 'PIN_BUSY', message })
    holder.stdin.end()
    assert.deepEqual(await once(holder, 'exit'), [0, null])
  })
}

test('the trace shows the glitch of a pin that is made an output first and set afterwards', async t => {
  const { header } = rig(t, { gpio: 'auto' })
  const driven = header.record(17)
  writeFileSync('/sys/class/gpio/export', String(header.base + 17))
  writeFileSync(`/sys/class/gpio/gpio${header.base + 17}/direction`, 'out')
  writeFileSync(`/sys/class/gpio/gpio${header.base + 17}/value`, '1')
  assert.deepEqual(driven(), [0, 1])
})

test('chardev: pull-ups and pull-downs set an open input', async t => {
  const { board, header } = rig(t, { gpio: 'auto' })
  for (const [pull, level] of Object.entries({ up: 1, down: 0 })) {
    assert.equal(header.level(27), 1 - level)
    const line = await board.input(27, { ...PLAIN, pull })
    assert.deepEqual([line.read(), header.level(27)], [level, level])
    line.close()
  }
})

test('chardev: edges wait in the kernel while the event loop is busy', async t => {
  const { board, header } = rig(t, { gpio: 'auto' })
  const seen = []
  await board.input(27, { ...PLAIN, onChange: level => seen.push(level) })
  const sent = Array.from({ length: 100 }, (_, index) => 1 - (index % 2))
  for (const level of sent) {
    header.drive(27, level)
    // Blocks this thread while the kernel's own takes the edge.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
  }
  await until(() => seen.length >= sent.length)
  assert.deepEqual(seen, sent)
})

test('chardev: a chip that is unplugged fails its reads and nothing else', async () => {
  const chip = plugChip('usb-adapter')
  const board = linuxBoard({ gpio: 'auto', chip: 'usb-adapter' })
  const line = await board.input(3, PLAIN)
  chip.unplug()
  await sleep(50)
  assert.throws(() => line.read(), { code: 'HARDWARE_FAILED', message: /GPIO3 failed \(ENODEV/ })
  await board.close()
})

test('sysfs: a pull-up is refused, and one set outside the agent is read', async t => {
  const { board, header } = rig(t, { gpio: 'sysfs' })
  await assert.rejects(board.input(27, { ...PLAIN, pull: 'up' }), { code: 'PULL_UNSUPPORTED' })
  header.drive(27, 1)
  assert.equal((await board.input(27, PLAIN)).read(), 1)
})

test('sysfs: an inversion left by another program does not invert the output', async t => {
  const { board, header } = rig(t, { gpio: 'sysfs' })
  writeFileSync('/sys/class/gpio/export', String(header.base + 17))
  writeFileSync(`/sys/class/gpio/gpio${header.base + 17}/active_low`, '1')
  const driven = header.record(17)
  const line = await board.output(17, 1)
  line.write(1)
  assert.deepEqual(driven(), [1, 1])
})

test('sysfs: a line held through the character device is busy', async t => {
  const { board } = rig(t, { gpio: 'chardev' })
  await board.output(17, 1)
  await assert.rejects(linuxBoard({ gpio: 'sysfs' }).output(17, 0), { code: 'PIN_BUSY' })
})

test("doctor's look at a line finds another holder, and passes a free line and an agent's", async t => {
  const { board, header } = rig(t, { gpio: 'chardev' })
  const path = `/dev/${header.name}`
  await board.output(5, 0)
  const exported = await linuxBoard({ gpio: 'sysfs' }).input(6, PLAIN)
  await checkUnheld(path, 4)
  await checkUnheld(path, 5)
  await assert.rejects(checkUnheld(path, 6), { code: 'PIN_BUSY', message: /"sysfs"/ })
  exported.close()
})
