/** What commands need from the last profile that ran, for when its file is broken or not at hand. */
import { join } from 'node:path'
import type { BaseProfile, Wiring } from './profile/profile.ts'
import { messageOf } from './errors.ts'
import { readIfThere, writeWhole } from './files.ts'
import type { Log } from './log.ts'

const FILE = 'last-profile.json'

export interface LastProfile extends Pick<BaseProfile, 'agent' | 'board'> {
  readonly agentId: string
  readonly outputs: readonly Wiring[]
  /** The files of the owner's own output drivers. */
  readonly driverFiles?: readonly string[] | undefined
  /** Whether a watchdog supervised that run. */
  readonly supervised?: boolean | undefined
}

export function saveLastProfile(
  folder: string,
  agentId: string,
  run: Omit<LastProfile, 'agentId'>,
  log: Log,
): void {
  const { agent, board, driverFiles, supervised } = run
  const outputs = run.outputs.map(({ id, driver, options, safe }) => ({ id, driver, options, safe }))
  const last: LastProfile = { agentId, agent, board, outputs, driverFiles, supervised }
  const text = JSON.stringify(last)
  try {
    if (readIfThere(join(folder, FILE)) !== text) writeWhole(join(folder, FILE), text)
  } catch (error) {
    log.warn('The wiring could not be saved for safe-state', { error: messageOf(error) })
  }
}

export function readLastProfile(folder: string): LastProfile | undefined {
  try {
    return JSON.parse(readIfThere(join(folder, FILE)) ?? '') as LastProfile
  } catch {
    return undefined
  }
}
