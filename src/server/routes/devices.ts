import * as v from 'valibot'
import type { Agent } from '../../assistant/agent.ts'
import { controlSchema, devicesSchema, outputSchema } from '../../base/protocol/devices.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import { commandEntity } from '../../assistant/command-entity.ts'
import { actionView } from '../../assistant/toolsets/history/tools.ts'
import type { Installation } from '../../control/entities/installation.ts'
import type { ActionLog } from '../../control/outputs/action-log.ts'
import { controlView, devicesView } from '../../control/entities/entities.ts'
import { outputView, switchFields } from '../../control/entities/switch/switch.ts'
import { pageOf, paging } from '../paging.ts'
import { type Route, route, Sent } from '../route.ts'

interface DeviceParts {
  readonly agent: Agent
  readonly installation: () => Installation
  readonly actionLog: ActionLog
}

export function deviceRoutes({ agent, installation, actionLog }: DeviceParts): Route[] {
  const release = (what: string, tool: 'resumeRules' | 'clearLock', summary: string): Route =>
    route({
      method: 'DELETE',
      path: `/api/outputs/:id/${what}`,
      summary,
      access: 'override',
      audited: true,
      response: outputSchema,
      handle: async ({ param, caller, traceId }) => {
        const { tools } = agent.toolbox
        const output = outputOf(installation().profile, param('id')).id
        const reason = `DELETE /api/outputs/${output}/${what}`
        await agent.use(tools[tool], { output }, { caller, reason, traceId })
        return outputView(installation(), output)
      },
    })
  return [
    route({
      method: 'GET',
      path: '/api/devices',
      summary: 'Every channel, output and control',
      access: 'caller',
      audited: true,
      response: devicesSchema,
      handle: async ({ caller, traceId, language }) => {
        const { tools } = agent.toolbox
        // The dashboard polls after every reading, so its reads are not audited, or they would fill the log.
        if (!caller.can('read_unaudited') || traceId !== undefined)
          await agent.use(tools.getStatus, {}, { caller, reason: 'GET /api/devices', traceId })
        return devicesView(installation(), language)
      },
    }),
    route({
      method: 'PUT',
      path: '/api/outputs/:id',
      summary: 'Switch an output; a refusal by the guard is 409',
      access: 'caller',
      audited: true,
      // Unknown fields are refused, because a misspelt "for" would run a pump for longer than was meant.
      body: v.strictObject(switchFields),
      response: v.object({ ...outputSchema.entries, text: v.string() }),
      handle: async ({ param, body, caller, traceId, language }) => {
        const { tools } = agent.toolbox
        const output = outputOf(installation().profile, param('id')).id
        const reason = `PUT /api/outputs/${output} ${JSON.stringify(body)}`
        const { value: action, result } = await agent.use(
          tools.setOutput,
          { ...body, output },
          { caller, reason, language, traceId },
        )
        if (action.outcome === 'done')
          return {
            ...outputView(installation(), output),
            action: actionView(action, language),
            text: result.text,
          }
        const { code, retryInMs, blockedBy, condition, unknown, withinMs } = action
        const details = { retryInMs, blockedBy, condition, unknown, withinMs }
        return new Sent(409, { error: { code, message: result.text, ...details } })
      },
    }),
    route({
      method: 'PUT',
      path: '/api/controls/:id',
      summary: 'Command a control, with the fields that its kind takes',
      access: 'caller',
      audited: true,
      body: v.looseObject({}),
      response: controlSchema,
      handle: async ({ param, body, caller, traceId }) => {
        const control = installation().entities.control(param('id'))
        const reason = `PUT /api/controls/${control.id} ${JSON.stringify(body)}`
        await commandEntity(agent, control, body, { caller, reason, traceId })
        return controlView(control)
      },
    }),
    release('manual', 'resumeRules', 'Hand an output back to the rules now'),
    release('lock', 'clearLock', 'Unlock an output that ran without the effect that it expects'),
    route({
      method: 'GET',
      path: '/api/actions',
      summary: "The guard's log of actions and refusals, newest first",
      access: 'read_logs',
      query: v.object({ ...paging(1000, 100), output: v.optional(v.string()) }),
      handle: async call => {
        await actionLog.settled()
        const { items, next } = await pageOf(call, slice => actionLog.slice(slice, call.query.output))
        return { actions: items.map(it => actionView(it, call.language)), next }
      },
    }),
  ]
}
