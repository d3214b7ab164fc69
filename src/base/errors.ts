/** A failure that a person can act on: the message names the cause and the fix, the code is stable. */
export class HerculesError extends Error {
  override readonly name: string = 'HerculesError'
  readonly code: string

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** Never empty for an `Error`. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  // Node reports a host whose addresses all failed as an AggregateError with no message of its own.
  const causes = error instanceof AggregateError ? (error.errors as unknown[]).map(messageOf).join('; ') : ''
  return error.message || causes || (codeOf(error) ?? error.name)
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new HerculesError('CANCELLED', 'The caller gave up, so nothing more was done.')
}

/** The `code` of ours, of Node's (`ENOENT`) or of SQLite's (`SQLITE_FULL`). */
export function codeOf(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error
  return hasCode && typeof error.code === 'string' ? error.code : undefined
}
