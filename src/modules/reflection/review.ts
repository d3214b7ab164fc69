/** One reflection. It is loaded only when one is due. */
import { setImmediate as letOthersRun } from 'node:timers/promises'
import { isoTime } from '../../base/protocol/validate.ts'
import { answerFigures, answerFindings, skillFigures, tokenFigures } from './answers.ts'
import type { Ledger } from './ledger.ts'
import { draftLessons } from './lessons.ts'
import { ruleFigures, ruleFindings, sensorFigures, sensorFindings } from './machinery.ts'
import type { ReflectorParts } from './parts.ts'
import { reviewPeers } from './peers.ts'
import { Proposals } from './proposals.ts'
import type { Reflection } from './report.ts'

export async function review(parts: ReflectorParts, ledger: Ledger): Promise<Reflection> {
  await ledger.tidy()
  const [answers, tokens, skills] = [answerFigures(ledger), tokenFigures(ledger), skillFigures(ledger)]
  await letOthersRun()
  const rules = ruleFigures(parts, ledger)
  const aboutRules = ruleFindings(parts, rules)
  const { peers, findings: aboutPeers } = reviewPeers(parts, ledger)
  const sensors = await sensorFigures(parts)
  const aboutSkills = await new Proposals(parts, ledger).review()
  return {
    at: isoTime(parts.clock.now()),
    simulated: parts.simulated,
    answers,
    tokens,
    skills,
    rules,
    sensors,
    peers,
    findings: [
      ...sensorFindings(sensors),
      ...aboutRules,
      ...aboutSkills,
      ...aboutPeers,
      ...answerFindings(answers),
    ],
    lessons: await draftLessons(parts, { rules, sensors }),
  }
}
