import { approvalsSchema } from '../access/approvals.ts'
import { auditSchema } from '../access/audit-log.ts'
import { meshSchema } from '../access/schema.ts'
import { laterRepliesSchema } from '../assistant/later-replies.ts'
import { llmSchema } from '../assistant/models/budget.ts'
import { replaysSchema } from '../assistant/replays.ts'
import { outboxSchema } from '../base/outbox/outbox.ts'
import { allowancesSchema } from '../base/store/allowance.ts'
import type { Schema } from '../base/store/schema.ts'
import { timelineSchema } from '../base/store/timeline.ts'
import { alertsSchema } from '../control/alerts/alert-table.ts'
import { historySchema } from '../control/history/schema.ts'
import { outputsSchema } from '../control/outputs/schema.ts'
import { rulesSchema } from '../control/rules/schema.ts'
import { sensorsSchema } from '../control/sensors/notes.ts'
import type { Module } from './module.ts'

const SHARED = [
  timelineSchema,
  alertsSchema,
  outboxSchema,
  approvalsSchema,
  auditSchema,
  llmSchema,
  meshSchema,
  allowancesSchema,
]
const KERNEL = {
  agent: [
    ...SHARED,
    outputsSchema,
    historySchema,
    rulesSchema,
    replaysSchema,
    laterRepliesSchema,
    sensorsSchema,
  ],
  hub: SHARED,
}

/** Released migrations use the tables of the services before them, so this order is fixed. New services follow. */
const RELEASED_ORDER = {
  agent:
    'timeline,outputs,history,rules,alerts,outbox,memory,approvals,audit,replays,llm,mesh,later-replies,sync,garden shelf,garden base,learning,reflection,sessions,mqtt,telegram',
  hub: 'timeline,alerts,outbox,approvals,audit,mesh,registry,llm,fleet,garden shelf,garden hub,sessions,telegram',
}

/** Every table of an agent's or a hub's database. */
export function schemasOf(role: 'agent' | 'hub', modules: readonly Module[]): Schema[] {
  const order = RELEASED_ORDER[role].split(',')
  const placeOf = ({ service }: Schema): number =>
    order.includes(service) ? order.indexOf(service) : order.length
  const ofModules = modules.flatMap(module => module[role]?.flatMap(({ schemas = [] }) => schemas) ?? [])
  return [...KERNEL[role], ...ofModules].toSorted((a, b) => placeOf(a) - placeOf(b))
}
