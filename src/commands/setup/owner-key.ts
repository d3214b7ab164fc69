/** The key of an owner who gave none. The status file is the only way to hand it over. */
import { randomBytes } from 'node:crypto'
import { readIfThere } from '../../base/files.ts'
import { keyMadeIn, storedVariable, storeVariable } from './credentials.ts'
import type { Machine } from './machine.ts'
import { digestOf, type Role, ROLES, STATE_FOLDER } from './record.ts'
import { type Status, writeStatus } from './status.ts'
import { OWNER_KEY_FILE } from '../../access/data-folder.ts'

/** Holds the digest of a key that has yet to reach the status file. */
const UNTOLD = `${STATE_FOLDER}/key-untold`

export function newOwnerKey(): string {
  return randomBytes(24).toString('hex')
}

/** If the service has already made itself a key, that one stays. */
export function makeOwnerKey(machine: Machine, role: Role): void {
  if (storedVariable(machine, 'HERCULES_API_KEY')) return
  const made = keyMadeIn(machine, `${ROLES[role].data}/${OWNER_KEY_FILE}`)
  const key = made ?? newOwnerKey()
  machine.makeFolder(STATE_FOLDER, 0o700)
  machine.write(UNTOLD, digestOf(key), 0o600)
  storeVariable(machine, 'HERCULES_API_KEY', key)
}

/** The key stays in the status file until its owner deletes it from there. */
export function tellOwner(machine: Machine, path: string, status: Status): void {
  const key = storedVariable(machine, 'HERCULES_API_KEY') ?? ''
  const isShown = machine.read(UNTOLD) === digestOf(key) || readIfThere(path)?.includes(`Owner key: ${key}\r`)
  writeStatus(path, status, isShown ? key : undefined)
  machine.remove(UNTOLD)
}
