import { join, resolve } from 'node:path'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print, usageError } from '../../cli/terminal.ts'
import { appendFileSync, mkdirSync } from 'node:fs'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { systemClock } from '../../base/system-clock.ts'
import { runDetached } from './detach.ts'
import { workFolder } from './journal.ts'
import { runner } from './machine.ts'
import { Updater } from './updater.ts'
import { dataKeeper } from './data-keeper.ts'

/** `--step` is how the command calls itself once it is detached and holds the lock. */
export async function update(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { sha256: text, step: text }, 1)
  const file = resolve(required(positionals[0], 'FILE'))
  const { sha256, step } = values
  if (sha256 !== undefined && !/^[\da-f]{64}$/i.test(sha256)) {
    throw usageError('--sha256 takes the 64 hexadecimal digits that sha256sum prints.')
  }
  if (step !== 'change')
    return carryOnDetached(['update', file, '--step=change', ...(sha256 ? ['--sha256', sha256] : [])])
  return withUpdater(updater => updater.update(file, sha256))
}

/** `--step` is for callers that hold the lock: this command once it is detached, and the recovery script. */
export async function rollback(args: string[]): Promise<number> {
  const { step, 'restore-data': restoreData } = parse(args, { 'restore-data': flag, step: text }, 0).values
  if (step === 'change') return withUpdater(updater => updater.rollback({ restoreData }))
  if (step === 'undo' || step === 'boot')
    return withUpdater(updater => updater.undo({ atBoot: step === 'boot' }))
  return carryOnDetached(['rollback', '--step=change', ...(restoreData ? ['--restore-data'] : [])])
}

/** Runs this command again with `args`, apart from the terminal. */
function carryOnDetached(args: readonly string[]): Promise<number> {
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1, 2)]
  return runDetached(openRoot(), [...self, ...args])
}

/** Gives `work` this machine's updater. What it says, and why it fails, also goes to a log. */
async function withUpdater(work: (updater: Updater) => Promise<void>): Promise<0> {
  const [root, clock] = [openRoot(), systemClock()]
  const log = (line: string): void => {
    try {
      appendFileSync(join(workFolder(root), 'log'), `${new Date(clock.now()).toISOString()} ${line}\n`)
    } catch (error) {
      print(`The log cannot be written (${codeOf(error)}).`)
    }
  }
  const say = (line: string): void => {
    print(line)
    log(line)
  }
  try {
    await work(new Updater({ root, clock, run: runner(process.env), say }, dataKeeper))
    return 0
  } catch (error) {
    log(messageOf(error))
    throw error instanceof HerculesError ? error : new HerculesError('UPDATE_FAILED', messageOf(error))
  }
}

function openRoot(): string {
  if (process.getuid?.() !== 0) {
    throw new HerculesError('NOT_ROOT', 'Only root can install packages. Run this with sudo.')
  }
  const root = resolve(process.env.DPKG_ROOT || '/')
  // The service's user must be able to run the saved program, whatever the owner's umask is.
  process.umask(0o022)
  mkdirSync(workFolder(root), { recursive: true })
  return root
}
