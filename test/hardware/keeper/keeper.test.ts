import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Keeper } from '../../../src/hardware/keeper/keeper.ts'
import { Lease } from '../../../src/hardware/keeper/lease.ts'
import { linuxBoard } from '../../../src/hardware/board/linux/linux-board.ts'
import { SimulatedBoard } from '../../../src/hardware/board/simulated-board.ts'
import { packagePath } from '../../../src/base/package.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { systemClock } from '../../../src/base/system-clock.ts'
import { until } from '../../control/outputs/agent-process.ts'
import { scratchFolder } from '../../support/storage.ts'
import { inEnglish } from '../../../src/base/messages.ts'

/** A lease on one line, with a keeper that only takes notes, and an agent whose timers can be frozen. */
async function notedLease() {
  const clock = new SimulatedClock()
  const zero = clock.monotonic()
  const notes = { dues: [], safeAt: 0, frozenMs: 0, lapses: 0 }
  const keeper = {
    add: () => ({}),
    setDue: (_, due) => notes.dues.push(due - zero),
    madeSafeAt: () => notes.safeAt && zero + notes.safeAt,
  }
  const lease = new Lease(keeper, {
    monotonic: () => clock.monotonic() + notes.frozenMs,
    after: (ms, task) => clock.after(ms, task),
  })
  await lease.covering(new SimulatedBoard({ folder: scratchFolder() })).output(17, 0)
  return { clock, lease, notes, hold: ms => lease.hold(ms, () => notes.lapses++) }
}

t.test('a lease is renewed only while a run lasts, and never past its end', async t => {
  const { clock, lease, notes, hold } = await notedLease()
  hold(21_000)
  await clock.advance(6000)
  t.strictSame(notes.dues.splice(0), [18_100, 20_100, 21_100, 21_100])
  lease.rest()
  await clock.advance('1h')
  t.strictSame([notes.dues, notes.lapses], [[Infinity], 0])
})

t.test('a lease that ran out cannot be taken up again, whether or not the keeper has acted', async t => {
  for (const [safeAt, agoMs] of [
    [18_100, 11_900],
    [0, 0],
  ]) {
    const { clock, lease, notes, hold } = await notedLease()
    hold(Infinity)
    Object.assign(notes, { safeAt, frozenMs: 30_000 })
    t.strictSame(lease.lapse, { early: true, agoMs })
    hold(60_000)
    await clock.advance('1m')
    t.strictSame([notes.dues, notes.lapses], [[18_100], 1])
    lease.rest()
    hold(1000)
    t.equal(lease.lapse, undefined, 'a new run is not taken for the old one')
  }
})

t.test("the keeper restores a PWM channel's duty through the kernel's files", async t => {
  const sys = scratchFolder()
  const chip = join(sys, 'class/pwm/pwmchip0')
  for (const folder of [join(chip, 'pwm0'), join(sys, 'fe20c000.pwm')]) mkdirSync(folder, { recursive: true })
  symlinkSync(join(sys, 'fe20c000.pwm'), join(chip, 'device'))
  for (const name of ['period', 'duty_cycle', 'enable', 'polarity'])
    writeFileSync(join(chip, 'pwm0', name), '0')
  const clock = systemClock()
  const keeper = new Keeper(clock)
  const lease = keeper.lease()
  t.teardown(() => [lease.close(), keeper.update()])
  const board = lease.covering(linuxBoard({ gpio: 'auto' }, { platform: 'linux', dev: sys, sys, clock }))
  const line = await board.pwm({ gpio: 18, frequencyHz: 1000, duty: 0.05 })
  line.write(1)
  lease.hold(10, () => {})
  await until(() => lease.lapse?.agoMs)
  t.equal(readFileSync(join(chip, 'pwm0/duty_cycle'), 'utf8'), '50000')
})

t.test('a keeper that cannot be started is an alert, and is tried until it can', async t => {
  const [program, alerts] = [join(scratchFolder(), 'keeper'), new Map()]
  const keeper = new Keeper(systemClock(), program)
  const lease = keeper.lease()
  t.teardown(() => [lease.close(), keeper.update()])
  await lease.covering(new SimulatedBoard({ folder: scratchFolder() })).output(17, 0)
  keeper.update()
  const raise = notice => alerts.set(notice.key, { ...notice, message: inEnglish(notice.message) })
  keeper.alertThrough({ raise, resolve: key => alerts.delete(key) })
  await until(() => alerts.size > 0)
  t.match([...alerts.values()], [{ severity: 'critical', message: /cannot be started.*ENOENT.*C compiler/ }])
  symlinkSync(packagePath('dist/hercules-keeper'), program)
  await t.resolves(until(() => alerts.size === 0))
})
