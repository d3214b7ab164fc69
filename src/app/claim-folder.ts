import type { Cancel } from '../runtime/clock.ts'
import { lockFolder } from '../store/lock.ts'
import { finishRestore } from './backup/swap.ts'
import { prepareFolder } from './data-folder.ts'

/** Takes a data folder for this process, and completes a restore that was cut short. Returns the way to let it go. */
export function claimFolder(folder: string): Cancel {
  prepareFolder(folder)
  const release = lockFolder(folder)
  finishRestore(folder, Date.now())
  return release
}
