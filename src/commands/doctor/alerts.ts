import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { recipientsIn } from '../../control/alerts/alert-table.ts'
import { destinationsIn, NO_DESTINATION } from '../../control/alerts/config.ts'
import { DATABASE_NAME } from '../../base/store/database-file.ts'
import type { Loaded } from '../../host/profile.ts'
import { readDatabase } from '../stored-data.ts'
import { type Finding, ok, skipped, warning } from '../../base/finding.ts'

export async function checkAlerts({ profile, modules }: Loaded, folder: string): Promise<Finding> {
  const configured = destinationsIn(profile.alerts)
  if (configured.length > 0) return ok(`Alerts go to: ${configured.join(', ')}.`)
  const hasChats = modules.some(module => module.alertDestination?.(profile))
  if (!hasChats || !existsSync(join(folder, DATABASE_NAME))) return warning(NO_DESTINATION)
  // A failure is ignored here, because the data folder's checks report why it cannot be read.
  const chats = await readDatabase(folder, recipientsIn).catch(() => undefined)
  if (!chats) return skipped('There is no telling whether a Telegram chat is paired.')
  return chats.length > 0 ? ok('Alerts go to Telegram.') : warning(NO_DESTINATION)
}
