import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import type { Cancel, Clock } from './clock.ts'

const LONGEST_TIMER_MS = 2 ** 31 - 1
const ASK_AGAIN_MS = 30_000
const TIMESYNCD_MARK = '/run/systemd/timesync/synchronized'
/** Boards described by a device tree, as every Pi is, cannot be assumed to have a clock battery. */
const DEVICE_TREE = '/proc/device-tree/model'

/** With a `batteryClock`, which the owner has fitted, the time is right without a network. */
export function systemClock({ batteryClock = false } = {}): Clock {
  const bootId = readBootId()
  const synchronised = batteryClock || !existsSync(DEVICE_TREE) ? () => true : watchSynchronisation()
  return { now: Date.now, monotonic, bootId: () => bootId, synchronised, after }
}

function monotonic(): number {
  const [seconds, nanoseconds] = process.hrtime()
  return seconds * 1000 + nanoseconds / 1e6
}

/** Node's timers can fire a millisecond early, and at once when set beyond 24 days. */
function after(ms: number, task: () => void): Cancel {
  const due = monotonic() + ms
  const wait = (left: number): NodeJS.Timeout =>
    setTimeout(check, Math.min(Math.max(Math.ceil(left), 0), LONGEST_TIMER_MS))
  let timer = wait(ms)
  function check(): void {
    const left = due - monotonic()
    if (left > 0) timer = wait(left)
    else task()
  }
  return () => clearTimeout(timer)
}

function readBootId(): string | undefined {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
  } catch {
    return undefined
  }
}

/** Once set, the clock stays right until the next boot, so the system is asked only until it says yes. */
function watchSynchronisation(): () => boolean {
  let synchronised = false
  let askedAt = -Infinity
  return () => {
    synchronised ||= existsSync(TIMESYNCD_MARK)
    if (!synchronised && monotonic() - askedAt > ASK_AGAIN_MS) {
      askedAt = monotonic()
      // chrony and ntpd leave no file to say that the clock is set, but timedatectl asks the kernel.
      execFile('timedatectl', ['show', '-p', 'NTPSynchronized', '--value'], { timeout: 5000 }, (_, out) => {
        synchronised ||= out.trim() === 'yes'
      })
    }
    return synchronised
  }
}
