import { FLEET_PATH } from './fleet/views.ts'
import { INTENT_PATH } from '../../base/protocol/manifest.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Route } from '../../server/route.ts'

const ASK_AN_AGENT = `This is a hub, which has no devices and answers no sentences. Ask an agent: give its address as --url, open it under Fleet on the hub's dashboard, or POST to ${FLEET_PATH}/AGENT/intent.`

/** These tell whoever takes a hub for an agent where to ask instead. */
export function misdirectedRoutes(): Route[] {
  return [INTENT_PATH, '/api/mesh/fan-out'].map(path => ({
    method: 'POST',
    path,
    summary: 'Only an agent answers this; the error says how to reach one',
    access: 'caller',
    handle() {
      throw new HerculesError('NOT_FOUND', ASK_AN_AGENT)
    },
  }))
}
