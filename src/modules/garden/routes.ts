import * as v from 'valibot'
import { type Asker, askerOf } from './protocol/asker.ts'
import { MAX_GARDEN_BODY_BYTES, type Methods } from './protocol/methods.ts'
import { traceIdIn } from '../../base/trace-id.ts'
import { type Route, route } from '../../server/route.ts'

/** One route for each method. `call` checks the arguments, since the hub link reaches it too. */
export function gardenRoutes<Table extends Methods>(
  side: 'base' | 'hub',
  table: Table,
  call: (method: keyof Table & string, params: unknown, asker: Asker) => Promise<object>,
  least: 'caller' | 'manage_garden' = 'caller',
): Route[] {
  return Object.entries(table).map(([name, { summary, access, input }]) => ({
    ...route({
      method: 'POST',
      path: `/api/${side}/${name}`,
      summary,
      access: access === 'manage_garden' ? access : least,
      maxBodyBytes: MAX_GARDEN_BODY_BYTES,
      body: v.unknown(),
      handle: ({ body, caller, headers }) =>
        call(name, body, askerOf(caller, traceIdIn(headers.traceparent))),
    }),
    body: input,
  }))
}
