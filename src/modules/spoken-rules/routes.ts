import * as v from 'valibot'
import { isoTime } from '../../base/protocol/validate.ts'
import type { ProposedRule, ProposedRules } from './proposed-rules.ts'
import { type Route, route, Sent } from '../../server/route.ts'

const PATH = '/api/proposed-rules'

function brief(rule: ProposedRule): object {
  const { id, state, problem, origin, approval, written, description, findings } = rule
  return { id, state, problem, origin, approval, rule: written, description, findings }
}

function whole(proposed: ProposedRule): object {
  const timed = <Span extends { from: number; to: number }>(span: Span): object => ({
    ...span,
    from: isoTime(span.from),
    to: isoTime(span.to),
  })
  const { backtest, meanings } = proposed
  const channels = Object.keys(meanings).filter(id => meanings[id]?.startsWith('unit:'))
  return { ...brief(proposed), channels, backtest: { ...timed(backtest), runs: backtest.runs.map(timed) } }
}

export function proposedRuleRoutes(proposals: ProposedRules): Route[] {
  return [
    route({
      method: 'GET',
      path: PATH,
      summary: 'The rules proposed outside the profile: waiting, approved or suspended',
      access: 'configure',
      handle: ({ language }) => ({ rules: proposals.list(language).map(brief) }),
    }),
    route({
      method: 'POST',
      path: PATH,
      summary: 'Check and backtest a rule, written as in a profile, and put it up for approval',
      access: 'configure',
      body: v.strictObject({
        id: v.pipe(v.string(), v.maxLength(100)),
        rule: v.looseObject({}),
        language: v.optional(v.picklist(['en', 'ru']), 'en'),
      }),
      handle: async ({ body: { id, rule, language } }) => {
        const approval = await proposals.propose({ id, written: rule, origin: 'owner', language })
        // The same rule may already have been waiting under another name.
        const waiting = proposals.list().find(proposed => proposed.approval === approval.id)
        return new Sent(202, whole(waiting ?? proposals.get(id)))
      },
    }),
    route({
      method: 'GET',
      path: `${PATH}/:id`,
      summary: "A proposed rule, with its backtest's runs",
      access: 'configure',
      handle: ({ param, language }) => whole(proposals.get(param('id'), language)),
    }),
    route({
      method: 'DELETE',
      path: `${PATH}/:id`,
      summary: 'Remove a proposed rule, and release what it holds',
      access: 'configure',
      handle: async ({ param }) => {
        await proposals.remove(param('id'))
        return { removed: param('id') }
      },
    }),
  ]
}
