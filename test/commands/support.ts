import { createHash } from 'node:crypto'
import { closeSync, openSync, readdirSync, readFileSync, statSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { loadOwnerKey } from '../../src/access/data-folder.ts'
import { saveLastProfile } from '../../src/base/last-profile.ts'
import { silentLog } from '../../src/base/log.ts'
import { startRig } from '../support/rig.ts'

export const SHED = `
agent: { id: shed, name: Garden shed, timezone: Europe/Moscow }
devices:
  fridge: { driver: ds18b20, every: 1m }
  light: { driver: bh1750, every: 1m }
  pump: { driver: relay, gpio: 17, maxOn: 60s, minOff: 10m }
`

/** The rig, with the files that `run` adds to its folder. */
export async function startShed(t, options = {}, profile = SHED) {
  const rig = await startRig(t, profile, { values: { fridge: 4.5 }, ...options })
  loadOwnerKey(rig.folder, {})
  saveLastProfile(rig.folder, rig.runtime.agent.id, rig.runtime.profile, silentLog)
  return rig
}

/** A digest of each file by its path, but for those that merely opening the folder makes. */
export function snapshot(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter(
    path => statSync(join(folder, path)).isFile() && !/^lock$|-(shm|wal)$/.test(path),
  )
  const digest = path =>
    createHash('sha256')
      .update(readFileSync(join(folder, path)))
      .digest('hex')
  return Object.fromEntries(paths.map(path => [path, digest(path)]))
}

/** Overwrites some pages in the middle of a closed database. */
export function damage(folder) {
  const fd = openSync(join(folder, 'hercules.db'), 'r+')
  writeSync(fd, Buffer.alloc(40_960, 0xa5), 0, 40_960, 20_480)
  closeSync(fd)
}
