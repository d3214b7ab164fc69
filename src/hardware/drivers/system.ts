import { statfs } from 'node:fs/promises'
import type { KernelFiles } from '../board/board.ts'
import { optional, text } from '../../base/profile/fields.ts'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import { codeOf, messageOf } from '../../base/errors.ts'
import { defineDriver, type Values } from '../driver.ts'
import { findSupplyAlarm, noSupplyAlarm, type SupplyAlarm } from './support/supply.ts'
import { unavailable } from './support/values.ts'
import { texts } from './texts.ts'

/** The kernel renews its under-voltage alarm this often, and forgets what it was before. */
const ALARM_LASTS_MS = 2 * SECOND

export const system = defineDriver({
  name: 'system',
  type: 'sensor',
  options: { path: optional(text(), '/') },
  every: MINUTE,
  minEvery: 5 * SECOND,
  readings: () => ({
    temperature: { quantity: 'temperature', unit: '°C', range: [-40, 125] },
    memory: { quantity: 'memory', unit: '%', decimals: 0, range: [0, 100] },
    disk: { quantity: 'disk', unit: '%', decimals: 0, range: [0, 100] },
    undervoltage: { quantity: 'undervoltage', unit: '', binary: true, decimals: 0 },
  }),
  simulate: () => ({
    temperature: { typical: 48, swing: 3, noise: 0.6 },
    memory: { typical: 24, noise: 0.5 },
    disk: { typical: 18 },
    undervoltage: { typical: 0 },
  }),
  async open({ path }, { board, clock }) {
    const temperature = thermometer(clock)
    const supply = watchSupply(board.files, clock)
    return {
      close: supply.stop,
      read: () =>
        eachAlone({
          temperature: temperature(),
          memory: memoryUsed(),
          disk: diskUsed(path),
          undervoltage: supply.read(),
        }),
    }
  },
})

/** Waits for readings that are independent of each other: one that fails, fails alone. */
async function eachAlone(reads: Readonly<Record<string, Promise<number>>>): Promise<Values> {
  const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(messageOf(error)))
  const entries = Object.entries(reads).map(async ([key, read]) => [key, await read.catch(asError)] as const)
  return Object.fromEntries(await Promise.all(entries))
}

/** With no sensor, systeminformation starts programs to look for one, so it is then asked only hourly. */
function thermometer(clock: Clock): () => Promise<number> {
  let missedAt = -Infinity
  return async () => {
    if (clock.monotonic() - missedAt >= HOUR) {
      const { cpuTemperature } = await import('systeminformation/cpu-temperature')
      const { main } = await cpuTemperature()
      if (main) return main
      missedAt = clock.monotonic()
    }
    throw unavailable(texts.noCpuTemperature)
  }
}

async function memoryUsed(): Promise<number> {
  const { mem } = await import('systeminformation/mem')
  const { total, available } = await mem()
  if (total > 0) return 100 * (1 - available / total)
  throw unavailable(texts.noMemory)
}

/** Counts as `df` does: space kept for root is neither used nor free. */
async function diskUsed(path: string): Promise<number> {
  const { blocks, bfree, bavail } = await statfs(path).catch((error: unknown) => {
    throw unavailable(texts.unmeasuredDisk({ path, cause: String(codeOf(error)) }))
  })
  const used = blocks - bfree
  if (used + bavail > 0) return (100 * used) / (used + bavail)
  throw unavailable(texts.notOnDisk({ path }))
}

/** A read gives 1 if the supply has sagged at any time since the last. */
function watchSupply(files: KernelFiles, clock: Clock): { read(): Promise<number>; stop: Cancel } {
  let alarm: SupplyAlarm | undefined
  let sagged = false
  const look = async (): Promise<void> => {
    if (await alarm?.()) sagged = true
  }
  return {
    // A failure between reads is left for the next read to report.
    stop: every(clock, ALARM_LASTS_MS, () => void look().catch(() => {})),
    async read() {
      alarm = await findSupplyAlarm(files)
      if (!alarm) throw await noSupplyAlarm(files)
      await look()
      const value = Number(sagged)
      sagged = false
      return value
    },
  }
}
