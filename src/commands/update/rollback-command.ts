import { carryOnDetached, withUpdater } from './update.ts'
import { flag, parse, text } from '../../cli/arguments.ts'
import { print } from '../../cli/terminal.ts'

/** `--step` is for callers that hold the lock: this command once it is detached, and the recovery script. */
export async function main(args: string[]): Promise<number> {
  const { step, 'restore-data': restoreData } = parse(args, { 'restore-data': flag, step: text }, 0).values
  if (step === 'change') await withUpdater(print, updater => updater.rollback({ restoreData }))
  else if (step === 'undo' || step === 'boot') {
    await withUpdater(print, updater => updater.undo({ atBoot: step === 'boot' }))
  } else return carryOnDetached(['rollback', '--step=change', ...(restoreData ? ['--restore-data'] : [])])
  return 0
}
