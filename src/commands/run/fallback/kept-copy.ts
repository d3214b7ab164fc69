/**
 * Keeps a copy of the last profile that worked. A profile can hold a token, so the copy is encrypted with
 * this machine's id, kept outside the data folder. That also detects damage, or another machine's copy.
 */
import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { readIfThere, writeWhole } from '../../../base/files.ts'

export const KEPT_COPY_FILE = 'working-profile.bin'
const CIPHER = 'aes-256-gcm'
const IV_BYTES = 12
const TAG_BYTES = 16

export type Texts = Readonly<Record<string, string>>

/** All that a profile was loaded from, but for built-in profiles and the variables that hold secrets. */
export interface Sources {
  /** The profile and its parents, by absolute path. */
  readonly texts: Texts
  /** The owner's own drivers, by absolute path. */
  readonly drivers: Texts
  readonly variables: Texts
}

/** Returns undefined unless the folder has an undamaged copy of this same `profile`. */
export function readKeptCopy(folder: string, profile: string): Sources | undefined {
  try {
    const bytes = readFileSync(join(folder, KEPT_COPY_FILE))
    const decipher = createDecipheriv(CIPHER, keyFor(profile), bytes.subarray(0, IV_BYTES))
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
    const text = Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()])
    return JSON.parse(text.toString()) as Sources
  } catch {
    return undefined
  }
}

export function saveKeptCopy(folder: string, profile: string, sources: Sources): void {
  if (isDeepStrictEqual(readKeptCopy(folder, profile), sources)) return
  const iv = randomBytes(IV_BYTES)
  const cipher = createCipheriv(CIPHER, keyFor(profile), iv)
  const parts = [iv, cipher.update(JSON.stringify(sources)), cipher.final(), cipher.getAuthTag()]
  const file = join(folder, KEPT_COPY_FILE)
  try {
    writeWhole(file, Buffer.concat(parts))
  } catch (error) {
    // The older copy is deleted, since it would bring back wiring and limits that the owner has changed.
    rmSync(file, { force: true })
    throw error
  }
}

function keyFor(profile: string): Buffer {
  return hash('sha256', `hercules-edge profile\n${readIfThere('/etc/machine-id')}\n${profile}`, 'buffer')
}
