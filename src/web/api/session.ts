import type { SessionView } from '../../modules/dashboard/views.ts'
import { Cell, storedCell } from '../state/cell.ts'
import { SECOND } from '../state/time.ts'
import { call, failureOf, send, token } from './client.ts'

const RETRY_MS = 2 * SECOND

/** The tokens of sessions that were signed out of and that the server has yet to end, with spaces between. */
const unended = storedCell('unended', stored => stored)

/** True while the server cannot be told of a sign-out. */
export const isSignOutWaiting = new Cell(false)

let retry: ReturnType<typeof setTimeout> | undefined

export async function signIn(key: string): Promise<void> {
  token.set((await call<SessionView>('POST', '/api/sessions', { key })).token)
}

export function signOut(): void {
  unended.set([...unendedTokens(), token.value].join(' '))
  token.set(null)
  void endOldSessions()
}

/** Asks the server to end each signed-out session, and retries until all are ended. */
export async function endOldSessions(): Promise<void> {
  for (const old of unendedTokens()) {
    if (await end(old))
      unended.set(
        unendedTokens()
          .filter(other => other !== old)
          .join(' ') || null,
      )
  }
  isSignOutWaiting.set(unended.value !== null)
  clearTimeout(retry)
  if (isSignOutWaiting.value) retry = setTimeout(() => void endOldSessions(), RETRY_MS)
}

function end(sentWith: string): Promise<boolean> {
  return send('DELETE', '/api/sessions/current', { sentWith, signal: AbortSignal.timeout(5 * SECOND) }).then(
    () => true,
    (error: unknown) => failureOf(error).code === 'UNAUTHORIZED',
  )
}

function unendedTokens(): string[] {
  return unended.value?.split(' ') ?? []
}
