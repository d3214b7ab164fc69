import { HerculesError } from '../../base/errors.ts'
import type { Text } from '../../base/messages.ts'

/** The kind of a failure, which decides whether the request is tried again. */
export type FaultKind =
  /** The network, an overload or a server error: the same request may work in a moment. */
  | 'passing'
  /** The provider did not reply in time. */
  | 'timeout'
  /** The key or the account is refused. */
  | 'denied'
  /** The address or the model is wrong. */
  | 'misconfigured'
  /** A refusal that may be about this request or about the settings. */
  | 'rejected'
  /** The provider works, but the model wrote nothing usable this time. */
  | 'garbled'
  /** The provider works, but not for this request: it is too long, or filtered. */
  | 'unanswerable'

export interface FaultDetails {
  /** The server's own words. They may hold a key, so only `Provider` puts them in a message. */
  readonly said?: string
  readonly fix?: Text
  readonly retryAfterMs?: number
  /** What the attempt cost; left out when nobody knows. */
  readonly tokens?: number
}

/** One failed attempt at one provider. */
export class Fault extends HerculesError {
  readonly kind: FaultKind
  readonly details: FaultDetails

  constructor(kind: FaultKind, text: Text, details: FaultDetails = {}) {
    super('MODEL_FAULT', text)
    this.kind = kind
    this.details = details
  }
}
