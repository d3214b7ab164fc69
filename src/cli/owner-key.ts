import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { dataFolder, dataHome, OWNER_KEY_FILE } from '../app/data-folder.ts'
import { readLastProfile } from '../app/last-profile.ts'
import { readIfThere } from '../runtime/files.ts'

export function keyIn(folder: string): string | undefined {
  return readIfThere(join(folder, OWNER_KEY_FILE))?.trim()
}

/** The key of an agent or hub that this user has run with a default data folder, the demo's included. */
export function keyOnThisMachine(agentId: string): string | undefined {
  const home = dataHome(process.env)
  const inside = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map(name => join(folder, name)) : []
  const folders = [dataFolder(undefined, false, process.env), ...inside(home), ...inside(join(home, 'demo'))]
  const folder = folders.find(candidate => readLastProfile(candidate)?.agentId === agentId)
  return folder && keyIn(folder)
}
