import { resolve } from 'node:path'
import type { Host, Running } from '../../host/module.ts'
import { gardenSection } from './config.ts'
import { type FolderOptions, RequestFolder } from './request-folder.ts'

export interface Proxying extends Running {
  /** Puts the owner's question to other agents. */
  readonly ask: FolderOptions['ask']
}

export function open(host: Host, { ask }: Proxying): Running {
  const named = host.config(gardenSection).folder
  if (named === undefined || host.folder === undefined) return {}
  const folder = resolve(host.folder, named)
  const watcher = new RequestFolder({ ...host.records, folder, source: host.access.credentials.id, ask })
  return { start: () => watcher.start(), stop: () => watcher.stop() }
}
