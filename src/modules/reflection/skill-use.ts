import { type Activity, MAX_ACTIVITY_ROWS, NO_SKILL, PRIVATE_SKILLS } from '../sync/api.ts'
import type { Counts, Measurements } from './measurements.ts'
import type { Outcome } from './outcome.ts'

/** These days and today make a week. */
const DAYS_OF_USE = 6

/** The week's use of skills, for the hub. Each answer is counted once, by the agent that gave it. */
export function usesIn(measurements: Measurements, nameable: readonly string[]): Activity['uses'] {
  const answers = measurements.totals('answers', DAYS_OF_USE)
  const skills = [...measurements.totals('skill', DAYS_OF_USE)]
  const hidden = skills.filter(([name]) => !nameable.includes(name)).map(([, counts]) => counts)
  // The totals include answers that have a skill's own row, so those are subtracted from the model's.
  const byModel = useOf(
    null,
    [answers.get('model'), answers.get('skill')],
    skills.map(([, counts]) => counts),
  )
  return [
    byModel,
    useOf(NO_SKILL, [answers.get('nobody')]),
    useOf(PRIVATE_SKILLS, hidden),
    ...skills.filter(([name]) => nameable.includes(name)).map(([name, counts]) => useOf(name, [counts])),
  ]
    .filter(({ count }) => count > 0)
    .slice(0, MAX_ACTIVITY_ROWS)
}

/** The owner's verdicts are counted beside the outcomes, and are not uses. */
function useOf(
  skill: string | null,
  added: readonly (Counts | undefined)[],
  taken: readonly Counts[] = [],
): Activity['uses'][number] {
  const sum = (all: typeof added, outcomes: readonly Outcome[]): number =>
    all.flatMap(counts => outcomes.map(outcome => counts?.[outcome] ?? 0)).reduce((a, b) => a + b, 0)
  const net = (...outcomes: Outcome[]): number => Math.max(0, sum(added, outcomes) - sum(taken, outcomes))
  const [refused, held] = [net('refused'), net('held')]
  const failures = net('unhandled', 'ambiguous', 'error', 'sensor', 'model', 'peer', 'storage')
  return { skill, count: net('ok') + refused + held + failures, failures, refused, held }
}
