import * as v from 'valibot'
import type { Approvals } from '../../access/approvals.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { parseDuration } from '../../base/duration.ts'
import type { HeldCall } from '../../assistant/tools/toolbox.ts'
import type { HeldRequest } from '../../base/protocol/held-request.ts'
import { type Route, route } from '../route.ts'
import { word } from '../../base/messages.ts'

const switchSchema = v.object({
  output: v.string(),
  on: v.boolean(),
  for: v.optional(v.string()),
  level: v.optional(v.number()),
})

export function approvalRoutes(approvals: Approvals): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/approvals',
      summary: 'What waits for a decision',
      access: 'approve',
      response: v.object({
        approvals: v.array(
          v.object({ id: v.string(), kind: v.string(), summary: v.string(), expiresAt: v.string() }),
        ),
      }),
      handle: ({ language }) => ({
        approvals: approvals.list().map(({ text, ...it }) => ({
          ...it,
          summary: word(text, language),
          expiresAt: isoTime(it.expiresAt),
          request: it.kind === 'action' ? requestOf(approvals.subjectOf(it.id) as HeldCall) : undefined,
          proposal: it.kind === 'import' ? approvals.subjectOf(it.id) : undefined,
        })),
      }),
    }),
    route({
      method: 'POST',
      path: '/api/approvals/:id',
      summary: 'Approve or reject',
      access: 'approve',
      body: v.object({ decision: v.picklist(['approve', 'reject']) }),
      handle: async ({ param, body: { decision }, language }) => {
        const { status, result } = await approvals.decide(param('id'), decision, language)
        return { id: param('id'), decision, status, result }
      },
    }),
    route({
      method: 'GET',
      path: '/api/approvals/:id',
      summary: 'Whether it still waits, or how it was decided and what came of that',
      access: 'approve',
      handle: ({ param }) => {
        const { state, outcome } = approvals.fateOf(param('id'))
        return { id: param('id'), state, status: outcome?.status, result: outcome?.result }
      },
    }),
  ]
}

function requestOf({ tool, input, caller, reason }: HeldCall): HeldRequest {
  if (tool !== 'set_output' || !v.is(switchSchema, input)) return { caller, said: reason }
  const { output, on, level, for: length } = input
  const forMs = length === undefined ? undefined : parseDuration(length)
  return { caller, said: reason, command: { output, on, level, forMs } }
}
