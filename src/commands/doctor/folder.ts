/** The data folder and the disk under it. */
import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import type { Environment } from '../../base/profile/environment.ts'
import { codeOf } from '../../base/errors.ts'
import { DATABASE_NAME } from '../../base/store/database-file.ts'
import { KEPT_PREFIX, RESTORING_FOLDER } from '../backup/contents.ts'
import { IDENTITY_FILE, loadIdentity, loadOwnerKey, OWNER_KEY_FILE } from '../../access/data-folder.ts'
import { loadMeshKey } from '../../access/secrets.ts'
import { checkIntegrity, LOCK_FILE, readDatabase } from '../stored-data.ts'
import { attempt, failed, type Finding, ok, skipped, warning } from '../../base/finding.ts'

const MEGABYTE = 1e6
const FREE_MB = { least: 20, comfortable: 500 }

export type FreeSpace = (folder: string) => number

export const freeSpace: FreeSpace = folder => {
  const { bavail, bsize } = statfsSync(folder)
  return bavail * bsize
}

/** Lists the paths that the agent must write and that this user may not. */
export function forbiddenIn(folder: string): string[] {
  const own = [OWNER_KEY_FILE, IDENTITY_FILE, DATABASE_NAME, LOCK_FILE].map(name => join(folder, name))
  return [nearestExisting(folder), ...own.filter(existsSync)].filter(isForbidden)
}

export function checkPermissions(folder: string): Finding[] {
  const forbidden = forbiddenIn(folder)
  if (forbidden.length > 0) {
    const fix = `Run doctor as the user that runs the agent. If this is that user, run "sudo chown -R USER ${folder}".`
    return [failed(`This user may not write ${forbidden.join(', ')}. ${fix}`)]
  }
  const open = (path: string): boolean => (statSync(path).mode & 0o077) !== 0
  const exposed = (existsSync(folder) && open(folder) ? readdirSync(folder) : [])
    .filter(name => name === IDENTITY_FILE || name.endsWith('.key'))
    .map(name => join(folder, name))
    .filter(open)
  if (exposed.length === 0) return [ok(`This user can keep data in ${folder}.`)]
  return exposed.map(path => warning(`Other users can read ${path}. Run "chmod 600 ${path}".`))
}

export function checkDisk(folder: string, free: FreeSpace, env: Environment): Promise<Finding[]> {
  const space = (): Finding => checkSpace(free(nearestExisting(folder)) / MEGABYTE)
  if (!existsSync(folder)) return attempt(space, () => skipped(`No agent has used ${folder} yet.`))
  if (forbiddenIn(folder).length > 0)
    return attempt(space, () => skipped('The rest needs the permissions above.'))
  return attempt(
    space,
    () => checkWrite(folder),
    () => checkDatabase(folder),
    () => checkIdentity(folder),
    () => checkKeys(folder, env),
    () => checkLeftovers(folder),
  )
}

function checkSpace(megabytes: number): Finding {
  const free = megabytes < 1000 ? `${Math.floor(megabytes)} MB` : `${(megabytes / 1000).toFixed(1)} GB`
  if (megabytes >= FREE_MB.comfortable) return ok(`${free} is free.`)
  const message = `Only ${free} is free. Free some space, or lower history.maxSize to stop the log growing.`
  return megabytes < FREE_MB.least ? failed(message) : warning(message)
}

/** Tries a real write, since permissions do not reveal a card that is read-only or failing. */
function checkWrite(folder: string): Finding {
  const probe = join(folder, `doctor-${process.pid}.new`)
  try {
    writeFileSync(probe, Buffer.alloc(4096), { flush: true })
    return ok('A test file was written and removed.')
  } catch (error) {
    const fix = 'If there is free space, the card may be failing: back up now, and replace it.'
    return failed(`Nothing can be written in ${folder} (${codeOf(error)}). ${fix}`)
  } finally {
    if (existsSync(probe)) rmSync(probe)
  }
}

async function checkDatabase(folder: string): Promise<Finding> {
  if (!existsSync(join(folder, DATABASE_NAME))) return skipped('There is no database yet.')
  await readDatabase(folder, (_, db) => checkIntegrity(db))
  return ok('The database passed a full integrity check.')
}

function checkIdentity(folder: string): Finding[] {
  // The identity is loaded only if it exists, because loading would otherwise create one.
  if (existsSync(join(folder, IDENTITY_FILE))) loadIdentity(folder)
  return []
}

function checkKeys(folder: string, env: Environment): Finding[] {
  if (env.HERCULES_API_KEY?.trim() || existsSync(join(folder, OWNER_KEY_FILE))) loadOwnerKey(folder, env)
  loadMeshKey(folder, env)
  return []
}

function checkLeftovers(folder: string): Finding[] {
  return readdirSync(folder).flatMap(name => {
    const path = join(folder, name)
    if (name === RESTORING_FOLDER) return warning('A restore was interrupted. Run it again.')
    if (name.startsWith(KEPT_PREFIX)) return warning(`A restore kept ${path}. Delete it once all is well.`)
    if (!name.startsWith(`${DATABASE_NAME}.damaged-`) || /-(wal|shm)$/.test(name)) return []
    const fix = 'Check the SD card and the power supply, and delete it when it is no longer needed.'
    return warning(`A damaged database is kept as ${path}. ${fix}`)
  })
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path))
}

/** Whether permissions deny access. A read-only disk is another fault, and does not count here. */
function isForbidden(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK)
    return false
  } catch (error) {
    return codeOf(error) !== 'EROFS'
  }
}
