import { randomBytes } from 'node:crypto'
import { existsSync, lstatSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { codeOf, HerculesError, messageOf } from '../runtime/errors.ts'
import { syncPath } from '../runtime/files.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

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
 * Has `fill` write an empty draft beside `file`, which takes its name only once it is whole and on the disk.
 * A failure or Ctrl-C removes the draft and leaves what was there.
 */
export async function writeWholeFile<Result>(
  file: string,
  mode: number,
  fill: (draft: string) => Promise<Result>,
): Promise<Result> {
  const target = realTarget(file)
  const draft = `${target}.${randomBytes(4).toString('hex')}.part`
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

function explained(file: string, error: unknown): unknown {
  const code = codeOf(error)
  if (error instanceof HerculesError || code === undefined) return error
  const fix = FIXES[code] ?? 'Choose a place that this user can write.'
  return new HerculesError('CANNOT_WRITE', `Cannot write ${file} (${messageOf(error).split(',')[0]}). ${fix}`)
}
