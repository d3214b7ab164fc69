/** Whether a package's version is failing, and the mildest change that should help. */
import { HerculesError } from '../../base/errors.ts'
import { asJson, type Files, type History, type PackageManager, type Version } from '../skill-packages/api.ts'
import { editionOf, type Measurements } from './measurements.ts'
import { succeeded } from './outcome.ts'

/** A version is judged by this many of its latest runs, and not at all before it has had them. */
export const RUNS_JUDGED = 10
const FAILING_RATE = 0.6
const FAILURES_OF_A_TRIGGER = 3

export interface JudgedUse {
  readonly succeeded: boolean
  readonly triggerAt: number | null
}

export type Remedy =
  | { readonly action: 'rollback'; readonly to: number }
  | { readonly action: 'revise'; readonly without: readonly string[]; readonly files: Files }
  | { readonly action: 'remove' }

/** Lists a version's runs, newest first, without those that an outside cause stopped. */
export function runsOf(measurements: Measurements, name: string, version: Version): JudgedUse[] {
  return measurements.answersIn(editionOf(name, version)).flatMap(({ outcome, verdict, triggerAt }) => {
    const result = succeeded(outcome, verdict)
    return result === undefined ? [] : { succeeded: result, triggerAt }
  })
}

export function successesIn(runs: readonly JudgedUse[]): number {
  return runs.filter(run => run.succeeded).length
}

export function goBadly(runs: readonly JudgedUse[]): boolean {
  return runs.length > 0 && successesIn(runs) / runs.length <= FAILING_RATE
}

/** Finds a remedy for a failing version. Any remedy returned has passed its tests on this agent. */
export async function remedyFor(
  { name, history, current }: { name: string; history: History; current: Version },
  measurements: Measurements,
  packages: PackageManager,
): Promise<Remedy> {
  const latest = (version: Version): JudgedUse[] => runsOf(measurements, name, version).slice(0, RUNS_JUDGED)
  const trial: Trial = files =>
    packages.test(name, files).then(
      results => results.map(({ passed }) => passed),
      (error: unknown) => {
        if (error instanceof HerculesError) return undefined
        throw error
      },
    )
  for (const earlier of history.versions.filter(it => it.version < current.version).toReversed()) {
    if (!goBadly(latest(earlier)) && (await trial(earlier.files))?.every(Boolean))
      return { action: 'rollback', to: earlier.version }
  }
  return (await revision(packages.read(name, current.files), latest(current), trial)) ?? { action: 'remove' }
}

/** Resolves to whether each test passes, or to undefined if this agent would refuse the files. */
type Trial = (files: Files) => Promise<boolean[] | undefined>

async function revision(
  { files, triggers }: ReturnType<PackageManager['read']>,
  runs: readonly JudgedUse[],
  trial: Trial,
): Promise<Remedy | undefined> {
  const without = triggers.filter((_, at) => {
    const own = runs.filter(run => run.triggerAt === at)
    return goBadly(own) && own.length - successesIn(own) >= FAILURES_OF_A_TRIGGER
  })
  const others = runs.filter(({ triggerAt }) => !without.some(it => it === triggers[triggerAt ?? -1]))
  if (without.length === 0 || without.length === triggers.length || goBadly(others)) return undefined
  const narrowed = withoutTriggers(files, without)
  const passed = await trial(narrowed)
  if (!passed) return undefined
  const revised = withTests(narrowed, passed)
  return (await trial(revised))?.every(Boolean) ? { action: 'revise', without, files: revised } : undefined
}

function withoutTriggers(files: Files, dropped: readonly string[]): Files {
  const skill = JSON.parse(files['skill.json'] ?? '') as { triggers: Record<string, string | string[]> }
  const kept = Object.entries(skill.triggers).map(([language, given]) => [
    language,
    [given].flat().filter(trigger => !dropped.includes(trigger.trim())),
  ])
  return { ...files, 'skill.json': asJson({ ...skill, triggers: Object.fromEntries(kept) as object }) }
}

/** Drops the tests of a removed trigger. `kept` has a flag for each test of tests.json, then local.json. */
function withTests(files: Files, kept: readonly boolean[]): Files {
  const shared = JSON.parse(files['tests.json'] ?? '') as object[]
  const local = JSON.parse(files['local.json'] ?? '{}') as { tests?: object[] }
  const own = local.tests?.filter((_, at) => kept[shared.length + at])
  return {
    ...files,
    'tests.json': asJson(shared.filter((_, at) => kept[at])),
    ...(own && { 'local.json': asJson({ ...local, tests: own }) }),
  }
}
