import { hash, randomBytes } from 'node:crypto'
import { existsSync, lstatSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { codeOf, HerculesError, messageOf } from './errors.ts'
import { syncPath } from './files.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** A draft's name says which machine and process is writing it, so that an abandoned one is recognised. */
const DRAFT = /\.hercules-([\da-f]{6})-(\d+)-[\da-f]{4}\.part(?:-journal)?$/

const FIXES: Readonly<Record<string, string>> = {
  ENOENT: 'Its folder does not exist. Make it, or choose another.',
  ENOSPC: 'Free some space, or choose another disk.',
  SQLITE_FULL: 'Free some space, or choose another disk.',
}

/** Where a file would really be written, with every link followed. */
export function realTarget(file: string): string {
  const path = resolve(file)
  try {
    return realpathSync(path)
  } catch {
    return join(realTarget(dirname(path)), basename(path))
  }
}

/**
 * Has `fill` write an empty draft beside `file`, and renames it only once it is whole and on the disk. A
 * failure or Ctrl-C removes the draft and keeps the old file. The next write there removes a killed draft.
 */
export async function writeWholeFile<Result>(
  file: string,
  mode: number,
  fill: (draft: string) => Promise<Result>,
): Promise<Result> {
  const target = realTarget(file)
  const draft = `${target}.hercules-${machineTag()}-${process.pid}-${randomBytes(2).toString('hex')}.part`
  const discard = (): void => {
    // SQLite leaves a journal beside a draft that it could not finish.
    for (const path of [draft, `${draft}-journal`].filter(existsSync)) rmSync(path)
  }
  const onSignal = (signal: NodeJS.Signals): void => {
    discard()
    process.kill(process.pid, signal)
  }
  for (const signal of SIGNALS) process.once(signal, onSignal)
  try {
    // A rename would put an ordinary file in the place of a device such as /dev/null.
    if (lstatSync(target, { throwIfNoEntry: false })?.isFile() === false) {
      throw new HerculesError('CANNOT_WRITE', `${file} is a folder or a device. Give the name of a file.`)
    }
    removeAbandonedDrafts(dirname(target))
    writeFileSync(draft, '', { mode, flag: 'wx' })
    const result = await fill(draft)
    syncPath(draft)
    renameSync(draft, target)
    syncPath(dirname(target))
    return result
  } catch (error) {
    discard()
    throw explained(file, error)
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}

function machineTag(): string {
  return hash('sha256', hostname()).slice(0, 6)
}

function removeAbandonedDrafts(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const [, machine, pid] = DRAFT.exec(name) ?? []
      if (machine === machineTag() && !isRunning(Number(pid))) rmSync(join(folder, name))
    }
  } catch {
    // A folder that cannot be listed, or another user's draft, must not stop this write.
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) !== 'ESRCH'
  }
}

function explained(file: string, error: unknown): unknown {
  const code = codeOf(error)
  if (error instanceof HerculesError || code === undefined) return error
  const fix = FIXES[code] ?? 'Choose a place that this user can write.'
  return new HerculesError('CANNOT_WRITE', `Cannot write ${file} (${messageOf(error).split(',')[0]}). ${fix}`)
}
