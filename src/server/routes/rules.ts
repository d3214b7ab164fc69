import * as v from 'valibot'
import type { Agent } from '../../assistant/agent.ts'
import type { Outbox } from '../../base/outbox/outbox.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Rules } from '../../control/rules/engine.ts'
import type { Language } from '../../base/language.ts'
import { alertView } from '../../assistant/toolsets/alerts/tools.ts'
import { pageOf, paging } from '../paging.ts'
import { type Route, route } from '../route.ts'
import { word } from '../../base/messages.ts'

const timeOrNull = (ms: number | undefined): string | null => (ms === undefined ? null : isoTime(ms))

interface RuleParts {
  readonly agent: Agent
  readonly rules: Rules
  readonly notices: Alerts
  readonly outbox: Outbox
  readonly profile: () => BaseProfile
}

export function ruleRoutes({ agent, rules, notices: alerts, outbox, profile }: RuleParts): Route[] {
  const describer = async (language: Language): Promise<(id: string) => string | undefined> => {
    const { RuleDescriber } = await import('../../assistant/rule-description/describer.ts')
    const [words, configs] = [new RuleDescriber(profile()), rules.configs()]
    return id => configs[id] && word(words.rule(configs[id]), language)
  }
  return [
    route({
      method: 'GET',
      path: '/api/rules',
      summary: 'Each rule and what it is doing; with a language, also in words',
      access: 'read_logs',
      query: v.object({ language: v.optional(v.picklist(['en', 'ru'])) }),
      handle: async ({ query: { language } }) => {
        const describe = language && (await describer(language))
        return {
          rules: rules.list().map(({ firedAt, nextAt, missedAt, ...rule }) => ({
            ...rule,
            description: describe?.(rule.id),
            firedAt: timeOrNull(firedAt),
            nextAt: timeOrNull(nextAt),
            missedAt: timeOrNull(missedAt),
          })),
        }
      },
    }),
    route({
      method: 'GET',
      path: '/api/alerts',
      summary: 'Raised alerts, past ones, and what waits to be sent',
      access: 'read_logs',
      query: v.object(paging(1000, 50)),
      handle: async call => {
        const { items, next } = await pageOf(call, slice => alerts.past(slice))
        return {
          alerts: alerts.active().map(it => alertView(it, call.language)),
          past: items.map(it => alertView(it, call.language)),
          next,
          outbox: outbox.status(call.language),
          hasDestination: alerts.hasDestination,
        }
      },
    }),
    route({
      method: 'POST',
      path: '/api/alerts/:id/acknowledge',
      summary: 'Stop the reminders of an alert',
      access: 'caller',
      audited: true,
      handle: async ({ param, caller, traceId }) => {
        const id = param('id')
        const cause = { caller, reason: `POST /api/alerts/${id}/acknowledge`, traceId }
        const { value } = await agent.use(agent.toolbox.tools.acknowledgeAlerts, { id }, cause)
        return value.alerts[0]
      },
    }),
  ]
}
