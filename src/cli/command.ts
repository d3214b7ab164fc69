export interface Command {
  readonly usage: string
  readonly summary: string
  /** A command loads only what it needs. `main` resolves to the exit status. */
  load(): Promise<{ main(args: string[]): Promise<number> }>
}

/** The flags of a command that calls a running agent or hub. */
export const REMOTE = '[--url URL] [--fingerprint HEX] [--data DIR] [--json]'
