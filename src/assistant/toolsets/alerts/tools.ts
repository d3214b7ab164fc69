import * as v from 'valibot'
import { languageOf } from '../../../base/language.ts'
import type { Severity } from '../../../base/notices.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { type Alert, wordAlert } from '../../../control/alerts/alert.ts'
import type { ToolServices } from '../../tools/services.ts'
import { defineTool, type Tool } from '../../tools/tool.ts'
import { texts } from './texts.ts'

export interface AlertView {
  readonly id: string
  readonly key: string
  readonly severity: Severity
  readonly message: string
  readonly raisedAt: string
  readonly clockSynced: boolean
  readonly acknowledgedAt: string | null
  readonly resolvedAt: string | null
}

type Shown = Omit<Alert, 'toldAt' | 'latest' | 'clearedAt' | 'returnedAt'>

export function alertView(alert: Shown, language = 'en'): AlertView {
  const { id, key, severity, text, at, era, acknowledgedAt, resolvedAt } = alert
  return {
    id,
    key,
    severity,
    message: wordAlert(text, language),
    raisedAt: isoTime(at),
    clockSynced: era === null,
    acknowledgedAt: acknowledgedAt === null ? null : isoTime(acknowledgedAt),
    resolvedAt: resolvedAt === null ? null : isoTime(resolvedAt),
  }
}

export function listAlerts({ alerts }: ToolServices): Tool<object, { alerts: AlertView[] }> {
  return defineTool({
    name: 'list_alerts',
    permission: 'read_logs',
    description: 'Lists the alerts that are raised now.',
    triggers: ['any alerts?', 'есть тревоги?'],
    input: v.object({}),
    run: (_, { reason }) => ({ alerts: alerts.active().map(it => alertView(it, languageOf(reason))) }),
  })
}

export function acknowledgeAlerts({ alerts }: ToolServices): Tool<{ id?: string }, { alerts: AlertView[] }> {
  return defineTool({
    name: 'acknowledge_alerts',
    permission: 'acknowledge',
    description: 'Stops the reminders of one raised alert, or of all with no id.',
    triggers: ['acknowledge the alerts', 'подтверди тревоги'],
    input: v.strictObject({ id: v.optional(v.pipe(v.string(), v.maxLength(40))) }),
    // A model must not be able to silence a fridge's alarm by itself.
    write: {
      summary: ({ id }) => (id ? texts.acknowledgeOne({ id }) : texts.acknowledgeAll),
      byModel: () => 'confirm',
    },
    async run({ id }, { reason }) {
      const unheard = alerts.active().filter(alert => alert.acknowledgedAt === null)
      const ids = id === undefined ? unheard.map(alert => alert.id) : [id]
      const acknowledged = await Promise.all(ids.map(each => alerts.acknowledge(each)))
      return { alerts: acknowledged.map(it => alertView(it, languageOf(reason))) }
    },
  })
}
