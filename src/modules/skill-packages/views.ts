/** Packages as their owner, other callers and the garden see them. */
import type { Binding } from './binding.ts'
import type { Files } from './bundle.ts'
import { type LoadedPackages, type Entry, problemOf } from './loaded-packages.ts'
import { type SkillSummary, summaryOf } from './package.ts'
import { currentOf } from './package-store.ts'

/** A package that is not in force has little more than its name and its problem. */
export interface SkillView extends Partial<SkillSummary> {
  readonly name: string
  readonly inForce: boolean
  readonly problem?: string | undefined
}

export interface SkillDetails extends SkillView {
  readonly folder: string
  readonly imported: boolean | undefined
  readonly devices: Binding
  readonly versions: readonly { readonly version: number; readonly at: string }[]
  readonly files: Files
}

/** Lists the packages that are in force and not private. */
export function sharedIn({ entries }: LoadedPackages): SkillSummary[] {
  return entries.flatMap(({ skill, history }) =>
    skill && history && !skill.package.private ? summaryOf(skill.package, history.current) : [],
  )
}

export function viewOf(entry: Entry, language: string): SkillView {
  const { name, skill, history } = entry
  const summary =
    skill && history ? summaryOf(skill.package, history.current) : { name, version: history?.current }
  return { ...summary, inForce: skill !== undefined, problem: problemOf(entry, language) }
}

export function detailsOf(entry: Entry, folder: string, language: string): SkillDetails {
  const { binding = {}, files = {} } = currentOf(entry.history) ?? {}
  const versions = entry.history?.versions.map(({ version, at }) => ({ version, at })) ?? []
  const imported = entry.skill?.package.local.imported
  return { ...viewOf(entry, language), folder, imported, devices: binding, versions, files }
}
