import type { Approvals } from '../../access/approvals.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Uses } from '../../base/services.ts'
import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Answerer } from './answerer.ts'
import type { ChatWriter, WriterParts } from './chat-writer.ts'

/** Everything that the bot's classes are built on. */
export interface BotParts extends WriterParts, Uses<'store' | 'outbox'> {
  readonly notices: Alerts
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly answerer: Answerer
  readonly writer: ChatWriter
}
