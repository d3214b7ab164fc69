/** A failure that a person can act on: the message names the cause and the fix, the code is stable. */
export class HerculesError extends Error {
  override readonly name: string = 'HerculesError'
  readonly code: string

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of ours, of Node's (`ENOENT`) or of SQLite's (`SQLITE_FULL`). */
export function codeOf(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error
  return hasCode && typeof error.code === 'string' ? error.code : undefined
}
