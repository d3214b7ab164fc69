/** Sums up who answered the requests, how well, and what the model cost. */
import { type Counts, KEEP_DAYS, type Measurements } from './measurements.ts'
import { isExcused, isFault, type Source } from './outcome.ts'
import {
  type AnswerFigures,
  type Finding,
  REPORT_DAYS,
  type SkillFigures,
  type TokenFigures,
} from './report.ts'

/** Fewer cases than this are too few to report as a pattern. */
const WORTH_TELLING = 3
/** Measures that are counted beside an answer's outcome. */
const ASIDES = ['good', 'bad', 'relayed', 'wanted']

export function answersIn(counts: Counts = {}, matching = (_outcome: string): boolean => true): number {
  return Object.entries(counts)
    .filter(([measure]) => !ASIDES.includes(measure) && matching(measure))
    .reduce((sum, [, count = 0]) => sum + count, 0)
}

function hitsIn(bySkills: Counts | undefined): number {
  return answersIn(bySkills, outcome => !isFault(outcome))
}

export function answerFigures(measurements: Measurements): AnswerFigures {
  const totals = measurements.totals('answers', REPORT_DAYS)
  const all: Partial<Record<string, number>> = {}
  for (const [measure, count = 0] of [...totals.values()].flatMap(counts => Object.entries(counts)))
    all[measure] = (all[measure] ?? 0) + count
  const { ok: _ok, good = 0, bad = 0, ...failures } = all
  const from = (source: Source): number => answersIn(totals.get(source))
  const by = { skill: from('skill'), model: from('model'), peer: from('peer'), nobody: from('nobody') }
  const total = answersIn(all)
  const hits = hitsIn(totals.get('skill'))
  return { total, by, hitRate: total > 0 ? hits / total : null, failures, good, bad }
}

export function tokenFigures(measurements: Measurements): TokenFigures {
  const { spent = 0, requests } = measurements.totals('tokens', KEEP_DAYS).get('') ?? {}
  const perRequest = requests ? Math.round(spent / requests) : null
  // A skill's answer saved no model call if it failed or the owner marked it wrong.
  const local = measurements.totals('answers', REPORT_DAYS).get('skill')
  const spared = Math.max(0, hitsIn(local) - (local?.bad ?? 0))
  return {
    spent: measurements.totals('tokens', REPORT_DAYS).get('')?.spent ?? 0,
    perRequest,
    saved: perRequest === null ? null : spared * perRequest,
  }
}

export function skillFigures(measurements: Measurements): SkillFigures[] {
  return [...measurements.totals('skill', REPORT_DAYS)].map(([name, counts]) => ({
    name,
    runs: answersIn(counts),
    failed: answersIn(counts, isFault),
    excused: answersIn(counts, isExcused),
    good: counts.good ?? 0,
    bad: counts.bad ?? 0,
  }))
}

export function* answerFindings({ total, failures, bad }: AnswerFigures): Generator<Finding> {
  const { unhandled = 0, ambiguous = 0, error = 0, model = 0 } = failures
  const log = 'GET /api/audit lists them.'
  if (unhandled + ambiguous >= WORTH_TELLING) {
    yield {
      kind: 'answers',
      about: 'not-understood',
      text: `${unhandled + ambiguous} of ${total} requests were not understood.`,
      fix: `${log} Add the words that people use to the devices' names, or write a skill: hercules-edge skills new NAME`,
    }
  }
  if (error >= WORTH_TELLING) {
    yield {
      kind: 'answers',
      about: 'errors',
      text: `${error} of ${total} requests ended in an error.`,
      fix: `${log} Each reply names its cause.`,
    }
  }
  if (bad >= WORTH_TELLING) {
    yield {
      kind: 'answers',
      about: 'feedback',
      text: `You marked ${bad} of ${total} answers as bad.`,
      fix: 'See which skill or peer gave them, under "bad". If it was the model, write a skill for that request.',
    }
  }
  if (model >= WORTH_TELLING) {
    yield {
      kind: 'model',
      about: 'model',
      text: `The model was down, late or out of budget for ${model} requests.`,
      fix: 'Run hercules-edge check-model, and add a fallback under llm or raise the budget.',
    }
  }
}
