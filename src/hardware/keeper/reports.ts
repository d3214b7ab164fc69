import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** On Linux this folder is in memory, so a stalled SD card holds up neither process. */
const FOLDER = process.platform === 'linux' ? '/dev/shm' : tmpdir()

/**
 * When the keeper last made each line safe. It is a file with no name, and not a message, because an agent
 * that wakes must know this before it does anything else, and Node cannot read a socket synchronously.
 */
export class Reports {
  /** This is undefined if the file could not be made. A run is then counted until the agent wakes. */
  readonly descriptor = openNameless()

  /** When the keeper last made this line safe, in monotonic time, or 0 if it never has. */
  madeSafeAt(id: number): number {
    const time = new Float64Array(1)
    if (this.descriptor !== undefined) readSync(this.descriptor, time, { position: id * time.byteLength })
    return time[0] ?? 0
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor)
  }
}

function openNameless(): number | undefined {
  const path = join(FOLDER, `hercules-keeper-${randomUUID()}`)
  try {
    const descriptor = openSync(path, 'wx+', 0o600)
    unlinkSync(path)
    return descriptor
  } catch {
    return undefined
  }
}
