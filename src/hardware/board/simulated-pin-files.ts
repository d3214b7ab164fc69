import { mkdirSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * Keeps a simulated pin's state where other processes can see it. Every text for one name must have the
 * same length. Never throws: a pin does not depend on a disk.
 */
export function keepPinFile(folder: string, name: string, text: string): void {
  try {
    overwrite(join(folder, name), text)
  } catch {
    try {
      create(folder, name, text)
    } catch {
      // The pin has changed all the same, and its next change tries again.
    }
  }
}

/** The file is written in place, so it needs no free space and is never empty. */
function overwrite(path: string, text: string): void {
  writeFileSync(path, text, { flag: 'r+' })
  truncateSync(path, Buffer.byteLength(text))
}

function create(folder: string, name: string, text: string): void {
  const draft = join(folder, `.${name}`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(draft, text)
  renameSync(draft, join(folder, name))
}
