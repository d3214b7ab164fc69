/** Writes `hercules-status.txt`, a screenless Pi's report. It has no date, as the clock is not set yet. */
import { existsSync, lstatSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { readIfThere, syncPath } from '../../base/files.ts'
import { VERSION } from '../../base/package.ts'
import { overwrite } from './card.ts'
import { digestOf, STATE_FOLDER } from './record.ts'
import { randomBytes } from 'node:crypto'
import { storedVariable, storeVariable } from './variables.ts'
import type { TargetPi } from './machine.ts'
import { OWNER_KEY_FILE } from '../../access/data-folder.ts'
import { type Role, SERVICES } from '../../cli/installed.ts'

/** This file holds the digest of a key that has yet to reach the status file. */
const UNTOLD = `${STATE_FOLDER}/key-untold`

const RESULTS = {
  done: 'OK',
  invalid: 'NOT APPLIED. Nothing was changed, and any passwords are still in your file.',
  failed: 'NOT FINISHED. Your passwords may still be on this card. The Pi will try again at the next boot.',
}

export interface Status {
  readonly result: keyof typeof RESULTS
  readonly problems: readonly string[]
  /** How the Pi is set up now. */
  readonly facts: readonly string[]
  readonly notes: readonly string[]
}

export function describeStatus({ result, problems, facts, notes }: Status): string {
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [title, ...items.map(item => `- ${item}`)] : []
  const parts = [[`Result: ${RESULTS[result]}`], list('To fix:', problems), facts, list('Notes:', notes)]
  return parts.flatMap(lines => lines.join('\n') || []).join('\n\n')
}

function writeStatus(path: string, status: Status, ownerKey: string | undefined): void {
  const advice = 'Whoever has this key controls the Pi. Copy it to a safe place, then delete this file.'
  const parts = [
    `Hercules Edge ${VERSION}`,
    describeStatus(status),
    ...(ownerKey ? [`Owner key: ${ownerKey}\n${advice}`] : []),
    'To find this Pi, run on a computer in the same network: hercules-edge discover',
    'This file is written before Wi-Fi connects. If the Pi is not listed, check the name and password, or try a cable.',
  ]
  // The byte-order mark and the CRLF line ends are for Notepad.
  if (!existsSync(path)) writeFileSync(path, '\r\n', { mode: 0o600 })
  overwrite(path, `\ufeff${parts.join('\n\n')}\n`)
  syncPath(dirname(path))
}

export function newOwnerKey(): string {
  return randomBytes(24).toString('hex')
}

/** Stores an owner key if none was given, reusing the service's if any. Only the status file reveals it. */
export function makeOwnerKey(machine: TargetPi, role: Role): void {
  if (storedVariable(machine, 'HERCULES_API_KEY')) return
  const file = `${SERVICES[role].folder}/${OWNER_KEY_FILE}`
  // The service can write to this folder, so root must not follow a link in it.
  const isPlain = lstatSync(machine.path(file), { throwIfNoEntry: false })?.isFile()
  const key = (isPlain && machine.read(file)?.trim()) || newOwnerKey()
  machine.makeFolder(STATE_FOLDER, 0o700)
  machine.write(UNTOLD, digestOf(key), 0o600)
  storeVariable(machine, 'HERCULES_API_KEY', key)
}

/** The key stays in the status file until its owner deletes it from there. */
export function tellOwner(machine: TargetPi, path: string, status: Status): void {
  const key = storedVariable(machine, 'HERCULES_API_KEY') ?? ''
  const isShown = machine.read(UNTOLD) === digestOf(key) || readIfThere(path)?.includes(`Owner key: ${key}\r`)
  writeStatus(path, status, isShown ? key : undefined)
  machine.remove(UNTOLD)
}
