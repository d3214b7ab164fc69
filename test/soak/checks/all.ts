import type { SoakRecord, Verdict } from '../record.ts'
import { LIMIT_CHECKS } from './limits.ts'
import { PROCESS_CHECKS } from './processes.ts'
import { RECORD_CHECKS } from './records.ts'
import { WORD_CHECKS } from './words.ts'

const MOST_SHOWN = 8

export const CHECKS = { ...LIMIT_CHECKS, ...RECORD_CHECKS, ...WORD_CHECKS, ...PROCESS_CHECKS }

export function judge(checks: Record<string, (record: SoakRecord) => Verdict>, record: SoakRecord) {
  return Object.entries(checks).map(([name, check]) => ({ name, ...check(record) }))
}

/** Prints the verdicts, and says whether nothing was broken. */
export function report(verdicts: ReturnType<typeof judge>) {
  for (const { name, cases, summary, broken } of verdicts) {
    const outcome = broken.length > 0 ? 'FAILED' : cases > 0 ? 'ok' : 'untried'
    console.log(`${outcome.padEnd(8)}${name.padEnd(14)}${summary}`)
    for (const line of broken.slice(0, MOST_SHOWN)) console.log(`          ${line}`)
    if (broken.length > MOST_SHOWN) console.log(`          and ${broken.length - MOST_SHOWN} more`)
  }
  return verdicts.every(({ broken }) => broken.length === 0)
}
