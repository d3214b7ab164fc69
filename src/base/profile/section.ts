import type { Field } from './fields.ts'
import type { BaseProfile } from './profile.ts'

/** Something wrong in a section, found by comparing it with the rest. The loader adds file and line. */
export interface SectionProblem {
  /** From the top of the profile: `['rules', 'frost', 'when']`. */
  readonly path: readonly (string | number)[]
  readonly code: string
  /** The cause, then the fix. */
  readonly message: string
}

/** A top-level key that a service owns, such as `rules` or `llm`. `app/` hands these to the loader. */
export interface Section<Config> {
  /** Gets `undefined` when the profile leaves the key out. */
  readonly schema: Field<Config>
  check?(config: Config, profile: BaseProfile): readonly SectionProblem[]
}
