import type { Caller } from '../../access/caller.ts'
import type { Capability } from '../../base/protocol/manifest.ts'
import type { Answer, SkillContext } from './skill.ts'

export interface Recipe {
  readonly prompt: string
  readonly tools: readonly string[]
  /** The prompt may reach only a model that is allowed private content. */
  readonly private?: boolean
}

/** A package's skill, with its parameters filled in from one sentence. */
export type Matched = { readonly name: string } & (
  | { readonly run: (skill: SkillContext) => Promise<Answer> }
  | Recipe
)

/** The skill packages in the data folder. They get only the sentences that no built-in skill understood. */
export interface InstalledSkills {
  capabilities(): Capability[]
  /** Finds a skill whose trigger covers the whole sentence. A private skill is found only for the owner. */
  find(text: string, caller: Caller): Matched | undefined
}

export const NONE_INSTALLED: InstalledSkills = { capabilities: () => [], find: () => undefined }
