import { resolve } from 'node:path'
import { carryOnDetached, withUpdater } from './update.ts'
import { parse, required, text } from '../../cli/arguments.ts'
import { print, usageError } from '../../cli/terminal.ts'

/** `--step` is how the command calls itself once it is detached and holds the lock. */
export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { sha256: text, step: text }, 1)
  const file = resolve(required(positionals[0], 'FILE'))
  const { sha256, step } = values
  if (sha256 !== undefined && !/^[\da-f]{64}$/i.test(sha256)) {
    throw usageError('--sha256 takes the 64 hexadecimal digits that sha256sum prints.')
  }
  if (step !== 'change')
    return carryOnDetached(['update', file, '--step=change', ...(sha256 ? ['--sha256', sha256] : [])])
  await withUpdater(print, updater => updater.update(file, sha256))
  return 0
}
