import { HerculesError } from '../base/errors.ts'
import type { Text } from '../base/messages.ts'

/** A refusal for asking too often, which gateways audit. `who` is a caller's id, or `address:HOST` for a stranger. */
export class TooMany extends HerculesError {
  readonly who: string
  readonly retryInMs: number | undefined

  constructor(who: string, message: Text, retryInMs?: number) {
    super('TOO_MANY', message)
    this.who = who
    this.retryInMs = retryInMs
  }
}

export function strangerAt(address: string): string {
  return `address:${address}`
}
