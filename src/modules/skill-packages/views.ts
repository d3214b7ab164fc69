/** Packages as their owner, other callers and the garden see them. */
import { HerculesError } from '../../base/errors.ts'
import type { Binding } from './binding.ts'
import { type Bundle, bundleOf, type Files, FORMAT, OLD_FORMAT } from './bundle.ts'
import { type Catalogue, type Entry, problemOf } from './catalogue.ts'
import { summaryOf } from './package.ts'
import { currentOf } from './package-store.ts'
import type { SkillSummary } from './summary.ts'
import type { Library } from './library.ts'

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

/** Those in force that are not private. */
export function sharedIn({ entries }: Catalogue): SkillSummary[] {
  return entries.flatMap(({ skill, history }) =>
    skill && history && !skill.package.private ? summaryOf(skill.package, history.current) : [],
  )
}

export function viewOf(entry: Entry): SkillView {
  const { name, skill, history } = entry
  const summary =
    skill && history ? summaryOf(skill.package, history.current) : { name, version: history?.current }
  return { ...summary, inForce: skill !== undefined, problem: problemOf(entry) }
}

export function detailsOf(entry: Entry, folder: string): SkillDetails {
  const { binding = {}, files = {} } = currentOf(entry.history) ?? {}
  const versions = entry.history?.versions.map(({ version, at }) => ({ version, at })) ?? []
  return {
    ...viewOf(entry),
    folder,
    imported: entry.skill?.package.local.imported,
    devices: binding,
    versions,
    files,
  }
}

export function exportOf(
  { name, history }: Entry,
  library: Library,
  isSecret: (text: string) => boolean,
): Bundle {
  const current = currentOf(history)
  if (!current)
    throw new HerculesError('CONFLICT', `No version of ${name} has passed its checks. Mend it first.`)
  const { private: isPrivate, isOldForm } = library.read(name, current.files)
  if (isPrivate) {
    throw new HerculesError('FORBIDDEN', `${name} is private. To share it, take "private" out of skill.json.`)
  }
  const bundle = bundleOf(name, current.version, current.files, isOldForm ? OLD_FORMAT : FORMAT)
  const [leaky] = Object.entries(bundle.files).find(([, text]) => isSecret(text)) ?? []
  if (leaky) throw new HerculesError('FORBIDDEN', `${leaky} holds one of this agent's keys. Take it out.`)
  return bundle
}
