import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { credentialsIn } from '../base/systemd-credentials.ts'
import { dataFolder, dataHome, OWNER_KEY_FILE } from '../access/data-folder.ts'
import { readLastProfile } from '../base/last-profile.ts'
import { readIfThere } from '../base/files.ts'
import { isServiceFolder, SERVICE_CREDENTIALS, services } from './installed.ts'

export function keyIn(folder: string): string | undefined {
  const given = isServiceFolder(resolve(folder))
    ? credentialsIn(SERVICE_CREDENTIALS, ['HERCULES_API_KEY']).HERCULES_API_KEY
    : ''
  return given?.trim() || readIfThere(join(folder, OWNER_KEY_FILE))?.trim()
}

/** Finds the agent's owner key in the service's data folder or in this user's default and demo folders. */
export function keyOnThisMachine(agentId: string): string | undefined {
  const home = dataHome(process.env)
  const inside = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map(name => join(folder, name)) : []
  const folders = [
    ...services().map(({ folder }) => folder),
    dataFolder(undefined, false, process.env),
    ...inside(home),
    ...inside(join(home, 'demo')),
  ]
  const folder = folders.find(candidate => readLastProfile(candidate)?.agentId === agentId)
  return folder && keyIn(folder)
}
