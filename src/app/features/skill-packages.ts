import { HerculesError } from '../../runtime/errors.ts'
import type { InstalledSkills } from '../../skills/installed.ts'
import type { SkillSummary } from '../../skills/packages/summary.ts'
import type { AgentHost, Feature } from '../feature.ts'

export interface SkillPackages extends Feature {
  readonly installed: InstalledSkills
  /** The packages in force. */
  list(): SkillSummary[]
  /** One JSON bundle, of at most 64 KiB. It names none of this agent's devices. */
  export(name: string): object
  /** Checks a bundle's size, paths and schema, and changes nothing. */
  inspect(bundle: unknown): SkillSummary
  /** Also binds it to this agent's devices and runs its tests. If any of that fails, nothing changes. */
  install(bundle: unknown): Promise<{ name: string; version: number }>
}

export function skillPackages(_host: AgentHost): SkillPackages {
  const none = (): never => {
    throw new HerculesError('NOT_FOUND', 'There is no such skill.')
  }
  const installed = { capabilities: () => [], find: () => undefined }
  return { installed, list: () => [], export: none, inspect: none, install: async () => none() }
}
