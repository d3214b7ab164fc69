/** What an agent and a hub do alike as a long-running process. */
import { join } from 'node:path'
import { OWNER_KEY_FILE, prepareFolder } from '../../access/data-folder.ts'
import type { Environment } from '../../base/profile/environment.ts'
import type { Log } from '../../base/log.ts'
import type { Cancel } from '../../base/clock.ts'
import { lockFolder } from '../../base/store/lock.ts'
import { finishRestore } from '../backup/swap.ts'
import { withCredentials } from '../../base/systemd-credentials.ts'
import { unlessItFails } from '../../access/secrets.ts'
import { messageOf } from '../../base/errors.ts'
import { printError } from '../../cli/terminal.ts'

export interface RunOptions {
  readonly profile: string
  readonly simulate: boolean
  readonly host: string
  readonly port: number
  readonly folder: string
  readonly env: Environment
  readonly log: Log
}

/** Gives the fields of the log's first line. They say where the key is, never what it is. */
export function startFields({ folder, env }: Pick<RunOptions, 'folder' | 'env'>): {
  data: string
  ownerKeyIn: string
} {
  const ownerKeyIn = env.HERCULES_API_KEY?.trim() ? 'HERCULES_API_KEY' : join(folder, OWNER_KEY_FILE)
  return { data: folder, ownerKeyIn }
}

/** Locks a data folder and completes an interrupted restore. Returns a function that unlocks it. */
export function claimFolder(folder: string): Cancel {
  prepareFolder(folder)
  const release = lockFolder(folder)
  finishRestore(folder, Date.now())
  return release
}

/** Listens from now on, so that a signal during start-up still ends in an orderly stop. */
export function stopRequested(): Promise<void> {
  return new Promise(resolve => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const) process.on(signal, () => resolve())
  })
}

/** Returns the service's variables, and hides systemd's own from the programs that the service runs. */
export function serviceEnvironment(): Environment {
  const env = withReadableCredentials({ ...process.env })
  // timedatectl would report its exit to this socket, and systemd would log a complaint each time.
  delete process.env.NOTIFY_SOCKET
  delete process.env.CREDENTIALS_DIRECTORY
  return env
}

/** Unreadable credentials must not stop the rules. The alert is raised later, when the keys are loaded. */
function withReadableCredentials(env: Environment): Environment {
  try {
    return withCredentials(env)
  } catch (error) {
    // The error is printed now, since a profile that needs the variable may stop the start before any alert.
    printError(messageOf(error))
    return unlessItFails(() => withCredentials(env, [])) ?? env
  }
}
