import { accessSync, constants, existsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Clock, sleep } from '../../../base/clock.ts'

const UDEV_WAIT_MS = 3000
const RETRY_MS = 20

export interface Export {
  /** The folder that appears, beside the `export` file, once `number` is written there. */
  readonly folder: string
  readonly number: number
  readonly attributes: readonly string[]
}

/**
 * Exports a GPIO line or a PWM channel, or takes over one that an earlier process left exported.
 * New files belong to root until udev hands them to the gpio group a moment later, so this waits for that.
 */
export async function ensureExported({ folder, number, attributes }: Export, clock: Clock): Promise<void> {
  if (!existsSync(folder)) writeFileSync(join(dirname(folder), 'export'), String(number))
  const deadline = clock.monotonic() + UDEV_WAIT_MS
  for (;;) {
    try {
      for (const name of attributes) accessSync(join(folder, name), constants.W_OK)
      return
    } catch (error) {
      if (clock.monotonic() >= deadline) throw error
    }
    await sleep(clock, RETRY_MS)
  }
}
