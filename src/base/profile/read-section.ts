/** Reads a top-level key that a service owns. */
import * as v from 'valibot'
import { pathOf, reportIssues } from './issues.ts'
import type { Path, Problems } from './problems.ts'
import type { BaseProfile } from './profile.ts'
import type { Section, SectionProblem } from './section.ts'
import { show } from './show.ts'
import { tidy } from './tidy.ts'
import type { Node } from './tree.ts'
import { word } from '../messages.ts'

export interface Surroundings {
  readonly profile: BaseProfile
  /** Devices that exist, but that a fault has left out of `profile` or left without their channels. */
  readonly doubtful: readonly string[]
}

export function readSection(
  key: string,
  section: Section<unknown>,
  node: Node | undefined,
  { profile, doubtful }: Surroundings,
  problems: Problems,
): { config: unknown; shown: unknown } {
  const input = node && tidy(section.schema, node, [key], problems)
  const whole = v.safeParse(section.schema, input)
  reportIssues(whole.issues ?? [], [key], problems)
  const found = whole.success
    ? (section.check?.(whole.output, profile) ?? [])
    : checkWhatIsSound(section, input, whole.issues.map(pathOf), profile)
  for (const problem of found) {
    if (!mentions(problem, doubtful, problems)) problems.add(problem.path, problem)
  }
  const shown = whole.success ? show(section.schema, input, [key], problems) : undefined
  return { config: whole.output, shown }
}

/** Checks a section without its faulty values or, if it needs them, without the entries that hold them. */
function checkWhatIsSound(
  section: Section<unknown>,
  input: unknown,
  faulty: readonly Path[],
  profile: BaseProfile,
): readonly SectionProblem[] {
  const check = (part: unknown): readonly SectionProblem[] | undefined => {
    const { success, output } = v.safeParse(section.schema, part)
    return success ? section.check?.(output, profile) : undefined
  }
  const damaged = new Set(faulty.map(([entry]) => entry))
  // An entry whose faulty key was dropped may look incomplete, so only its unknown names are reported.
  const stands = ({ path, code }: SectionProblem): boolean =>
    !damaged.has(path[1]) || code.startsWith('UNKNOWN_')
  const found = check(without(input, faulty))
  if (found) return found.filter(stands)
  const entries = faulty.map(path => path.slice(0, 1))
  if (!Array.isArray(input)) return check(without(input, entries))?.filter(stands) ?? []
  const kept = [...input.keys()].filter(index => !damaged.has(index))
  return (check(kept.map((index): unknown => input[index])) ?? []).flatMap(problem => {
    const index = kept[Number(problem.path[1])]
    return index === undefined ? [] : { ...problem, path: problem.path.with(1, index) }
  })
}

/** Drops the faulty keys. A faulty list item drops its whole list, so that no item is renumbered. */
function without(input: unknown, paths: readonly Path[]): unknown {
  if (typeof input !== 'object' || input === null) return input
  const under = (key: string | number): Path[] =>
    paths.filter(([first]) => first === key).map(path => path.slice(1))
  if (Array.isArray(input)) return input.map((item, index) => without(item, under(index)))
  const kept = Object.entries(input).filter(([key]) => !under(key).some(rest => rest.every(Number.isInteger)))
  return Object.fromEntries(kept.map(([key, value]) => [key, without(value, under(key))]))
}

/** Whether a problem is about these devices. It goes by the value, as a message may list other devices. */
function mentions({ path, message }: SectionProblem, ids: readonly string[], problems: Problems): boolean {
  const node = problems.nodeAt(path)
  const words = (node?.kind === 'text' ? node.text : word(message, 'en'))
    .toLowerCase()
    .split(/[^\p{L}\d_-]+/u)
  return words.some(each => ids.includes(each))
}
