/** The system that is being set up: this one, or a folder that stands for its root. */
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { readIfThere, syncPath, writeWhole } from '../../base/files.ts'

const UNIT = '/lib/systemd/system/hercules-edge-setup.service'
const LONGEST_COMMAND_MS = 60_000

/** Runs a program with no shell, and throws if it fails. */
type RunProgram = (program: string, ...args: string[]) => void

export class TargetPi {
  readonly root: string
  readonly run: RunProgram

  constructor(root: string, run: RunProgram) {
    this.root = root
    this.run = run
  }

  path(path: string): string {
    return join(this.root, path)
  }

  has(path: string): boolean {
    return existsSync(this.path(path))
  }

  read(path: string): string | undefined {
    return readIfThere(this.path(path))
  }

  /** Writes a file atomically. It is on the disk when this returns. */
  write(path: string, text: string, mode = 0o644): void {
    if (this.read(path) === text) return
    this.makeFolder(dirname(path))
    try {
      writeWhole(this.path(path), text, mode)
    } catch (error) {
      if (this.has(`${path}.new`)) this.remove(`${path}.new`)
      throw error
    }
  }

  /** Changes a file if there is one. */
  edit(path: string, change: (text: string) => string): void {
    const text = this.read(path)
    if (text !== undefined) this.write(path, change(text))
  }

  makeFolder(path: string, mode = 0o755): void {
    if (this.has(path)) return
    this.makeFolder(dirname(path))
    mkdirSync(this.path(path), { mode })
    syncPath(this.path(dirname(path)))
  }

  remove(path: string): void {
    rmSync(this.path(path), { recursive: true, force: true })
  }

  /** Runs a command that may fail: one that only spares a reboot, or needs hardware that may be absent. */
  tryToRun(program: string, ...args: string[]): void {
    try {
      this.run(program, ...args)
    } catch {
      // The failure is harmless, since the next boot reads the same settings from the files.
    }
  }
}

/** Returns this machine, or an error that says why it must not be set up. */
export function thisMachine(): TargetPi | HerculesError {
  const instead = 'Nothing was changed. To check the file, add --dry-run.'
  if (!existsSync(UNIT)) {
    const message = `setup configures a Pi that has the hercules-edge package, and this machine has not. ${instead}`
    return new HerculesError('NOT_INSTALLED', message)
  }
  if (process.getuid?.() !== 0) return new HerculesError('NOT_ROOT', `setup needs root: use sudo. ${instead}`)
  return new TargetPi('/', runProgram)
}

function runProgram(program: string, ...args: string[]): void {
  try {
    execFileSync(program, args, { stdio: 'pipe', timeout: LONGEST_COMMAND_MS })
  } catch (error) {
    throw new HerculesError('COMMAND_FAILED', messageOf(error).trim().replaceAll('\n', ': '))
  }
}
