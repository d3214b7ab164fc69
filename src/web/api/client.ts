import { storedCell } from '../state/cell.ts'
import { SECOND } from '../state/time.ts'
import { language } from '../state/settings.ts'

const READ_TIMEOUT_MS = 20 * SECOND
const WRITE_TIMEOUT_MS = 60 * SECOND
const ASK_TIMEOUT_MS = 31 * 60 * SECOND

/** The session's token. The owner's key itself is never kept. */
export const token = storedCell('session', stored => stored)

/** A failure as the API reports it. If there was no answer at all, the code is `NO_ANSWER`. */
export interface Failure {
  readonly code: string
  readonly message: string
  readonly retryInMs?: number
  readonly blockedBy?: string
}

class ApiError extends Error {
  readonly failure: Failure

  constructor(failure: Failure) {
    super(failure.message)
    this.failure = failure
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof ApiError ? error.failure : { code: 'NO_ANSWER', message: '' }
}

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE'

interface Sending {
  readonly body?: object | undefined
  readonly signal?: AbortSignal
  /** A token to send in place of the present session's. */
  readonly sentWith?: string | null
}

/** Resolves only to a success. A session that has ended is forgotten, which brings back the sign-in. */
export async function send(
  method: Method,
  path: string,
  { body, signal, sentWith = token.value }: Sending = {},
): Promise<Response> {
  const response = await fetch(path, {
    method,
    headers: {
      'accept-language': language.value,
      ...(sentWith && { authorization: `Bearer ${sentWith}` }),
      ...(body && { 'content-type': 'application/json' }),
    },
    body: body && JSON.stringify(body),
    cache: 'no-store',
    signal: signal ?? AbortSignal.timeout(method === 'GET' ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS),
  })
  if (response.ok) return response
  if (response.status === 401 && token.value === sentWith) token.set(null)
  const { error } = (await response.json()) as { error: Failure }
  const retryInMs = Number(response.headers.get('retry-after')) * SECOND || undefined
  throw new ApiError({ retryInMs, ...error })
}

/** Posts a sentence, which a model may take minutes to answer. The agent gives up within half an hour. */
export async function callPatiently<Answer>(path: string, body: object): Promise<Answer> {
  const signal = AbortSignal.timeout(ASK_TIMEOUT_MS)
  return (await (await send('POST', path, { body, signal })).json()) as Answer
}

export async function call<Answer>(method: Method, path: string, body?: object): Promise<Answer> {
  return (await (await send(method, path, { body })).json()) as Answer
}

/** A path with each value escaped, so that a name can never become another route. */
export function url(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(value => encodeURIComponent(value)))
}
