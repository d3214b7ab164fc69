import * as v from 'valibot'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Authenticator } from '../../access/authenticator.ts'
import { strangerAt, TooMany } from '../../access/too-many.ts'
import { OWNER } from '../../access/caller.ts'
import type { SessionView } from './views.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import type { Clock } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import { newTraceId } from '../../base/trace-id.ts'
import { failureOf } from '../../server/errors.ts'
import { keyIn } from '../../server/request.ts'
import { type Route, route } from '../../server/route.ts'
import { SESSION_MS, type Sessions } from './sessions.ts'
import { texts } from './texts.ts'

const PATH = '/api/sessions'
const OPERATION = `POST ${PATH}`
/** Every level of the schema uses this message, since the default one would quote the key that was sent. */
const SEND_KEY = 'Send {"key": "THE OWNER\'S KEY"}'

export interface SessionParts {
  readonly sessions: Sessions
  readonly authenticator: Authenticator
  readonly audit: AuditLog
  readonly clock: Clock
}

export function sessionRoutes({ sessions, authenticator, audit, clock }: SessionParts): Route[] {
  const checkOwner = (key: string, from: string): void => {
    try {
      // A session's token cannot sign in, or a session could renew itself for ever.
      if (authenticator.identify({ key, from }).can('see_dashboard') && !sessions.isToken(key)) return
      throw new HerculesError('FORBIDDEN', texts.notOwnersKey)
    } catch (error) {
      if (!(error instanceof TooMany))
        audit.addRefusal(strangerAt(from), OPERATION, String(failureOf(error).status))
      throw error
    }
  }
  return [
    route({
      method: 'POST',
      path: PATH,
      summary: "Sign in with the owner's key; send the token as Authorization: Bearer",
      access: 'public',
      body: v.object({ key: v.pipe(v.string(SEND_KEY), v.trim()) }, SEND_KEY),
      handle: async ({ body, sender }): Promise<SessionView> => {
        checkOwner(body.key, sender)
        const entry = { operation: OPERATION, request: strangerAt(sender), status: '200', reply: '' }
        audit.add({ traceId: newTraceId(), caller: OWNER.id, ...entry })
        return { token: await sessions.open(), expiresAt: isoTime(clock.now() + SESSION_MS) }
      },
    }),
    route({
      method: 'DELETE',
      path: `${PATH}/current`,
      summary: 'Sign out: end the session whose token is sent',
      access: 'see_dashboard',
      handle: async ({ headers }) => {
        const token = keyIn(headers) ?? ''
        if (!sessions.isToken(token))
          throw new HerculesError('NOT_FOUND', "A key has no session to end. Send the session's token.")
        await sessions.close(token)
        return { signedOut: true }
      },
    }),
  ]
}
