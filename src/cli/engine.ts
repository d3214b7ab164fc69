/** V8's defaults suit a machine with gigabytes. These are set at run time, so they hold however Node was started. */
import { setFlagsFromString } from 'node:v8'

const LOOK_EVERY_MS = 1000
const BUSY_SHARE = 0.1

/**
 * Keeps the young generation at its first size and collects the old one sooner. Compiling to machine code costs a
 * quarter of the start's CPU and 9 MB, and gains nothing until there is real work, so it waits for some.
 */
export async function startLean<Running>(start: () => Promise<Running>): Promise<Running> {
  setFlags('--semi-space-growth-factor=1', '--heap-growing-percent=20', '--no-sparkplug', '--no-turbofan')
  const running = await start()
  whenBusy(() => setFlags('--sparkplug', '--turbofan'))
  return running
}

function setFlags(...flags: string[]): void {
  for (const flag of flags) setFlagsFromString(flag)
}

function whenBusy(task: () => void): void {
  let [before, busyLooks] = [process.cpuUsage().user, 0]
  const timer = setInterval(() => {
    const now = process.cpuUsage().user
    // One busy look may be no more than a part being loaded.
    busyLooks = (now - before) / 1000 > LOOK_EVERY_MS * BUSY_SHARE ? busyLooks + 1 : 0
    before = now
    if (busyLooks < 2) return
    clearInterval(timer)
    task()
  }, LOOK_EVERY_MS).unref()
}
