import { laterRepliesSchema } from '../assistant/later-replies.ts'
import { replaysSchema } from '../assistant/replays.ts'
import { alertsSchema } from '../control/alerts/alert-table.ts'
import { approvalsSchema } from '../access/approvals.ts'
import { outputsSchema } from '../control/outputs/schema.ts'
import { sensorsSchema } from '../control/sensors/notes.ts'
import { mqttSchema } from '../modules/mqtt/schema.ts'
import { auditSchema } from '../access/audit-log.ts'
import { historySchema } from '../control/history/schema.ts'
import { llmSchema } from '../assistant/models/budget.ts'
import { memorySchema } from '../assistant/memory-schema.ts'
import { meshSchema } from '../access/schema.ts'
import { outboxSchema } from '../base/outbox/outbox.ts'
import { rulesSchema } from '../control/rules/schema.ts'
import { allowancesSchema } from '../base/store/allowance.ts'
import type { Schema } from '../base/store/schema.ts'
import { timelineSchema } from '../base/store/timeline.ts'
import { dashboardSchemas } from '../modules/dashboard/feature.ts'
import { agentGardenSchemas } from '../modules/garden/feature.ts'
import { learningSchemas } from '../modules/learning/feature.ts'
import { reflectionSchemas } from '../modules/reflection/feature.ts'
import { agentSyncSchemas } from '../modules/sync/feature.ts'
import { telegramSchemas } from '../modules/telegram/feature.ts'

/** Every table of an agent's database. */
export const agentSchemas: readonly Schema[] = [
  timelineSchema,
  outputsSchema,
  historySchema,
  rulesSchema,
  alertsSchema,
  outboxSchema,
  memorySchema,
  approvalsSchema,
  auditSchema,
  replaysSchema,
  llmSchema,
  meshSchema,
  laterRepliesSchema,
  ...agentSyncSchemas,
  ...agentGardenSchemas,
  ...learningSchemas,
  ...reflectionSchemas,
  ...dashboardSchemas,
  mqttSchema,
  ...telegramSchemas,
  allowancesSchema,
  sensorsSchema,
]
