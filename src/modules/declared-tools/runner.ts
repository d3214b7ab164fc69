import type { Clock } from '../../base/clock.ts'
import type { Declaration } from './declaration.ts'
import type { Values } from './template.ts'
import type { Text } from '../../base/messages.ts'

/** What a declared tool knows of the agent that it runs in. */
export interface Surroundings {
  readonly clock: Clock
  /** Files and folders that no tool may reach, each with what to call it. */
  readonly offLimits: () => readonly { readonly path: string; readonly what: Text }[]
  readonly isOwnSecret: (text: string) => boolean
  /** Where to look for bubblewrap, in the form of PATH. */
  readonly searchPath: string
}

/** `signal` aborts when time is up or the agent stops. */
export type ToolRunner = (values: Values, signal: AbortSignal, traceId: string) => Promise<object>

/** Loads the code of the tool's kind. Throws TOOL_UNUSABLE, with the fix, if it cannot run safely here and now. */
export async function prepare(tool: Declaration, surroundings: Surroundings): Promise<ToolRunner> {
  switch (tool.kind) {
    case 'http':
      return (await import('./http.ts')).prepareHttp(tool, surroundings)
    case 'file':
      return (await import('./files.ts')).prepareFile(tool, surroundings)
    case 'command':
      return (await import('./command.ts')).prepareCommand(tool, surroundings)
  }
}
