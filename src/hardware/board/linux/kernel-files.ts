import { readdir, readFile, realpath } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { codeOf } from '../../../base/errors.ts'
import type { KernelFiles } from '../board.ts'
import type { Lanes } from './lanes.ts'

/** Listings, links and names come from the kernel's memory, so a search never queues behind a stuck device. */
export function kernelFiles(lanes: Lanes): KernelFiles {
  return {
    read(path) {
      const read = (): Promise<string> => readFile(path, 'utf8')
      return basename(path) === 'name' ? read() : lanes.run(laneOf(path), read)
    },
    list: path => readdir(path).catch(noneIfMissing),
    realPath: path => realpath(path),
  }
}

/** Files are queued by device folder. 1-Wire probes share one queue, because they get stuck together. */
function laneOf(path: string): string {
  return path.includes('/bus/w1/') ? 'The 1-Wire bus' : dirname(path)
}

function noneIfMissing(error: unknown): string[] {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return []
  throw error
}
