import { readdir, readFile, realpath } from 'node:fs/promises'
import { dirname } from 'node:path'
import { codeOf } from '../../runtime/errors.ts'
import type { KernelFiles } from '../board.ts'
import type { Lanes } from './lanes.ts'

/** Only reading waits for hardware: the kernel lists folders and follows links from memory. */
export function kernelFiles(lanes: Lanes): KernelFiles {
  return {
    read: path => lanes.run(laneOf(path), () => readFile(path, 'utf8')),
    list: path => readdir(path).catch(noneIfMissing),
    realPath: path => realpath(path),
  }
}

/** A device's files share a folder. 1-Wire probes have a folder each, but get stuck together. */
function laneOf(path: string): string {
  return path.includes('/bus/w1/') ? 'The 1-Wire bus' : dirname(path)
}

function noneIfMissing(error: unknown): string[] {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return []
  throw error
}
