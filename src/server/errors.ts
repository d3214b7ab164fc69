import { TooMany } from '../access/too-many.ts'
import { MAX_BODY_BYTES } from '../base/protocol/limits.ts'
import { SECOND } from '../base/duration.ts'
import { codeOf, HerculesError } from '../base/errors.ts'
import { word } from '../base/messages.ts'
import { texts } from './texts.ts'

const USUAL_WAIT_S = 5

/** Any other `HerculesError` is the caller's input: 400. */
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
  NO_HUB: 503,
  NOT_DELIVERED: 503,
  NO_REPLY: 504,
  STORAGE: 507,
}

export interface Failure {
  readonly status: number
  readonly error: { readonly code: string; readonly message: string }
}

/** For the Retry-After of a 429. */
export function secondsToWait(error: unknown): number {
  return error instanceof TooMany && error.retryInMs ? Math.ceil(error.retryInMs / SECOND) : USUAL_WAIT_S
}

export function failureOf(error: unknown, bodyLimit = MAX_BODY_BYTES, language = 'en'): Failure {
  if (error instanceof HerculesError) {
    return {
      status: STATUSES[error.code] ?? 400,
      error: { code: error.code, message: word(error.text, language) },
    }
  }
  if (codeOf(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return failureOf(
      new HerculesError('TOO_LARGE', texts.tooLarge({ bytes: bodyLimit })),
      bodyLimit,
      language,
    )
  }
  if (error instanceof Error && 'statusCode' in error && Number(error.statusCode) < 500) {
    return failureOf(new HerculesError('BAD_REQUEST', error.message))
  }
  return {
    status: 500,
    error: { code: 'INTERNAL', message: word(texts.internal, language) },
  }
}
