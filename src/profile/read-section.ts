/** Reads a top-level key that a service owns. */
import * as v from 'valibot'
import { pathOf, reportIssues } from './issues.ts'
import type { Problems } from './problems.ts'
import type { BaseProfile } from './profile.ts'
import type { Section, SectionProblem } from './section.ts'
import { show } from './show.ts'
import { tidy } from './tidy.ts'
import type { Node } from './tree.ts'

export interface Surroundings {
  readonly profile: BaseProfile
  /** Devices that exist but are missing from `profile`, or lack their channels there. */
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
  const sound = whole.success ? whole : v.safeParse(section.schema, withoutFaulty(input, whole.issues))
  for (const problem of (sound.success && section.check?.(sound.output, profile)) || []) {
    if (!mentions(problem, doubtful, problems)) problems.add(problem.path, problem)
  }
  return {
    config: whole.output,
    shown: whole.success ? show(section.schema, input, [key], problems) : undefined,
  }
}

/** Lets the good rules be checked against the devices while a bad one is being reported. */
function withoutFaulty(input: unknown, issues: readonly v.BaseIssue<unknown>[]): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input
  const faulty = new Set(issues.map(issue => pathOf(issue)[0]))
  return Object.fromEntries(Object.entries(input).filter(([key]) => !faulty.has(key)))
}

/** The value at fault tells which device a problem is about. A message may also list devices to choose from. */
function mentions({ path, message }: SectionProblem, ids: readonly string[], problems: Problems): boolean {
  const node = problems.nodeAt(path)
  const words = (node?.kind === 'text' ? node.text : message).toLowerCase().split(/[^\p{L}\d_-]+/u)
  return words.some(word => ids.includes(word))
}
