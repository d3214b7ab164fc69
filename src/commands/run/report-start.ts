import { join } from 'node:path'
import { OWNER_KEY_FILE } from '../../access/data-folder.ts'
import type { Environment } from '../../base/profile/environment.ts'
import type { Log } from '../../base/log.ts'

export interface Started {
  readonly url: string | undefined
  readonly agentId: string
  readonly folder: string
  readonly env: Environment
}

/** Says where the key is, never what it is. */
export function reportStart(log: Log, message: string, { url, agentId, folder, env }: Started): void {
  const ownerKeyIn = env.HERCULES_API_KEY?.trim() ? 'HERCULES_API_KEY' : join(folder, OWNER_KEY_FILE)
  log.info(message, { url, agentId, data: folder, ownerKeyIn })
}
