/** Writes the package for a template: a new skill, or the next version of one that has the same steps. */
import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { formatDuration } from '../../base/duration.ts'
import { languageOfTemplate } from '../../assistant/triggers/trigger.ts'
import { describeShared, nameFor } from './describe.ts'
import type { Examples } from './evidence.ts'
import { type Range, type Template, templateOf } from './template.ts'
import { generatedTest, realTest } from './tests.ts'
import {
  type Binding,
  type BoundSkill,
  asJson,
  type Bundle,
  bundleOf,
  type Entry,
  type PackageManager,
  stepOfCall,
  upgraded,
} from '../skill-packages/api.ts'

/** This many wordings, each with its generated and real tests, reach a package's limit on tests. */
const MAX_WORDINGS = 8
const REAL_TESTS_PER_WORDING = 3

export interface Draft {
  readonly bundle: Bundle
  readonly devices: Binding
  /** The owner's own sentences. They go into local.json, which is never shared. */
  readonly tests: readonly object[]
  /** The version that this draft builds on, if the skill exists already. */
  readonly base: number | undefined
}

export function draftOf(examples: Examples, profile: BaseProfile, packages: PackageManager): Draft {
  const own = templateOf(examples, profile)
  const { name, joined } = placeFor(own, packages)
  const [{ wording }] = examples
  const { triggers = [], files = {} } = joined?.skill?.package ?? {}
  const template = joined?.skill ? widened(own, joined.skill) : own
  const earlier = JSON.parse(files['local.json'] ?? '{}') as { tests?: object[] }
  const real = examples.slice(-REAL_TESTS_PER_WORDING).map(example => realTest(example, template))
  return {
    bundle: bundleOf(name, 1, {
      ...files,
      ...filesOf(template, [...new Set([...triggers, wording])], profile),
    }),
    devices: template.binding,
    tests: [...(earlier.tests ?? []), ...real],
    base: joined?.history?.current,
  }
}

/** The same steps get the same name on every agent, so that an import never replaces a different skill. */
function placeFor(template: Template, packages: PackageManager): { name: string; joined: Entry | undefined } {
  const { steps, choices, needs } = template
  const digest = hash('sha256', JSON.stringify([steps, choices, needs]))
  const first = `${nameFor(template)}-${digest.slice(0, 4)}`
  for (let count = 1; ; count++) {
    const name = count === 1 ? first : `${first}-${count}`
    const joined = packages.installed.entryOf(name)
    if (!joined || (joined.skill && canJoin(template, joined.skill))) return { name, joined }
  }
}

/** Whether the template can be added to this skill. A skill that the owner has edited is left alone. */
function canJoin(template: Template, skill: BoundSkill): boolean {
  const { triggers, files, local } = skill.package
  const written = filesOf({ ...template, ranges: rangesOf(skill) }, triggers, skill.profile)
  const isAsWritten = Object.entries(written).every(
    ([file, text]) => asJson(upgraded(JSON.parse(files[file as keyof typeof written] ?? 'null'))) === text,
  )
  const sameDevices = isDeepStrictEqual(skill.binding, template.binding)
  return local.imported && isAsWritten && sameDevices && triggers.length < MAX_WORDINGS
}

function rangesOf({ package: { parameters } }: BoundSkill): Record<string, Range> {
  return Object.fromEntries([...parameters].flatMap(([name, it]) => ('min' in it ? [[name, it]] : [])))
}

function widened(template: Template, skill: BoundSkill): Template {
  const before = rangesOf(skill)
  const ranges = Object.entries(template.ranges).map(([name, range]): [string, Range] => {
    const { min, max } = before[name] ?? range
    return [name, { type: range.type, min: Math.min(min, range.min), max: Math.max(max, range.max) }]
  })
  return { ...template, ranges: Object.fromEntries(ranges) }
}

/** The package gets no "answer": the agent words each reading, so the model's text is never repeated. */
function filesOf(
  template: Template,
  wordings: readonly string[],
  profile: BaseProfile,
): Record<'skill.json' | 'tests.json', string> {
  const { steps, ranges, choices, needs } = template
  const inLanguage = (language: string): string[] =>
    wordings.filter(it => languageOfTemplate(it) === language)
  const [en, ru] = [inLanguage('en'), inLanguage('ru')]
  const amounts = Object.entries(ranges).map(([name, { type, min, max }]): [string, object] => [
    name,
    type === 'number' ? { type, min, max } : { type, min: formatDuration(min), max: formatDuration(max) },
  ])
  return {
    'skill.json': asJson({
      description: describeShared(template, profile),
      triggers: { en, ru },
      parameters: { ...Object.fromEntries(amounts), ...choices },
      devices: needs,
      tools: [...new Set(steps.map(({ tool }) => tool))],
      steps: steps.map(stepOfCall),
    }),
    'tests.json': asJson([...en, ...ru].map(wording => generatedTest(wording, template))),
  }
}
