import { TooMany } from '../access/too-many.ts'
import { MAX_BODY_BYTES } from '../base/protocol/limits.ts'
import { SECOND } from '../base/duration.ts'
import { codeOf, HerculesError } from '../base/errors.ts'
import { word } from '../base/messages.ts'
import { texts } from './texts.ts'

const USUAL_WAIT_S = 5

/** The HTTP status of each error code. Any other `HerculesError` is blamed on the input and gets 400. */
const STATUSES: Readonly<Record<string, number>> = {
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  MODEL_DENIED: 403,
  NOT_FOUND: 404,
  UNKNOWN_CHANNEL: 404,
  CONFLICT: 409,
  ALREADY_DECIDED: 409,
  EXPIRED: 409,
  TOO_LARGE: 413,
  TOO_MANY: 429,
  INTERNAL: 500,
  NO_HUB: 503,
  NOT_DELIVERED: 503,
  NO_REPLY: 504,
  STORAGE: 507,
}

export interface Failure {
  readonly status: number
  readonly error: { readonly code: string; readonly message: string }
}

/** Gives the value of the Retry-After header for a 429 response. */
export function secondsToWait(error: unknown): number {
  return error instanceof TooMany && error.retryInMs ? Math.ceil(error.retryInMs / SECOND) : USUAL_WAIT_S
}

export function failureOf(error: unknown, bodyLimit = MAX_BODY_BYTES, language = 'en'): Failure {
  const { code, text } = explained(error, bodyLimit)
  return { status: STATUSES[code] ?? 400, error: { code, message: word(text, language) } }
}

function explained(error: unknown, bodyLimit: number): HerculesError {
  if (error instanceof HerculesError) return error
  if (codeOf(error) === 'FST_ERR_CTP_BODY_TOO_LARGE')
    return new HerculesError('TOO_LARGE', texts.tooLarge({ bytes: bodyLimit }))
  if (error instanceof Error && 'statusCode' in error && Number(error.statusCode) < 500)
    return new HerculesError('BAD_REQUEST', error.message)
  return new HerculesError('INTERNAL', texts.internal)
}
