import type { Field } from './fields.ts'
import type { BaseProfile } from './profile.ts'
import type { Fault } from './tree.ts'

/** Something wrong in a section, found by comparing it with the rest. The loader adds file and line. */
export interface SectionProblem extends Fault {
  /** From the top of the profile: `['rules', 'frost', 'when']`. */
  readonly path: readonly (string | number)[]
}

/** A top-level key that a service owns, such as `rules` or `llm`. The host hands these to the loader. */
export interface Section<Config> {
  /** Gets `undefined` when the profile leaves the key out. */
  readonly schema: Field<Config>
  check?(config: Config, profile: BaseProfile): readonly SectionProblem[]
}

/** A module's section. The kernel does not know its type, so the module reads it with `configIn`. */
export interface NamedSection<Config> extends Section<Config> {
  readonly key: string
  /** The keys of the section that a reload cannot change. */
  readonly needsRestart?: readonly string[]
}

export function configIn<Config>(profile: BaseProfile, { key }: NamedSection<Config>): Config {
  return Reflect.get(profile, key) as Config
}
