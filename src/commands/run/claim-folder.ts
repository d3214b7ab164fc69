import type { Cancel } from '../../base/clock.ts'
import { lockFolder } from '../../base/store/lock.ts'
import { finishRestore } from '../backup/swap.ts'
import { prepareFolder } from '../../access/data-folder.ts'

/** Takes a data folder for this process, and completes a restore that was cut short. Returns the way to let it go. */
export function claimFolder(folder: string): Cancel {
  prepareFolder(folder)
  const release = lockFolder(folder)
  finishRestore(folder, Date.now())
  return release
}
