import { type Text, word } from './messages.ts'

/** A failure that a person can act on: the message names the cause and the fix, the code is stable. */
export class HerculesError extends Error {
  override readonly name: string = 'HerculesError'
  readonly code: string
  /** `message`, before it was worded in English. */
  readonly text: Text

  constructor(code: string, text: Text, options?: ErrorOptions) {
    super(word(text, 'en'), options)
    this.text = text
    this.code = code
  }
}

/** Returns an error's message, which for an `Error` is never empty. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  // Node reports a host whose addresses all failed as an AggregateError with no message of its own.
  const causes = error instanceof AggregateError ? (error.errors as unknown[]).map(messageOf).join('; ') : ''
  return error.message || causes || (codeOf(error) ?? error.name)
}

/** Returns an error's text for wording in any language. Another program's error keeps its own words. */
export function textOf(error: unknown): Text {
  return error instanceof HerculesError ? error.text : messageOf(error)
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new HerculesError('CANCELLED', 'The caller gave up, so nothing more was done.')
}

/** Returns an error's `code`: ours, Node's (`ENOENT`) or SQLite's (`SQLITE_FULL`). */
export function codeOf(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error
  return hasCode && typeof error.code === 'string' ? error.code : undefined
}
