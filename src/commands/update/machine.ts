import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Clock } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'

export interface Machine {
  /** `/`, or the folder that stands for it, as with `dpkg --root`. */
  readonly root: string
  readonly clock: Clock
  /** Gives the standard output, and rejects unless the program succeeds. */
  readonly run: (program: string, ...args: string[]) => Promise<string>
  say(line: string): void
}

/** This is enough for a slow card in an emulated Pi. Only a program that hangs takes longer. */
const LONGEST_RUN_MINUTES = 15
const MOST_OUTPUT_BYTES = 16 * 1024 * 1024
const LINES_OF_COMPLAINT = 6

export function runner(environment: NodeJS.ProcessEnv): Machine['run'] {
  return async (program, ...args) => {
    // The package's scripts must start nothing: the data may not be ready, and at boot they would wait for us.
    const offline = program === 'dpkg' && { SYSTEMD_OFFLINE: '1', DEBIAN_FRONTEND: 'noninteractive' }
    const running = promisify(execFile)(program, args, {
      env: { ...environment, ...offline, LC_ALL: 'C' },
      cwd: '/',
      timeout: LONGEST_RUN_MINUTES * MINUTE,
      killSignal: 'SIGKILL',
      maxBuffer: MOST_OUTPUT_BYTES,
    })
    running.child.stdin?.end()
    try {
      return (await running).stdout
    } catch (error) {
      const complaint = messageOf(error).trim().split('\n').slice(1).slice(-LINES_OF_COMPLAINT).join('\n')
      const reason = running.child.killed ? `it took over ${LONGEST_RUN_MINUTES} minutes` : complaint
      throw new HerculesError('PROGRAM_FAILED', `${program} failed: ${reason || messageOf(error).trim()}`)
    }
  }
}
