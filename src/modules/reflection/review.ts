/** Carries out one reflection. This file is loaded only when a reflection is due. */
import { setImmediate as letOthersRun } from 'node:timers/promises'
import { isoTime } from '../../base/protocol/validate.ts'
import { answerFigures, answerFindings, skillFigures, tokenFigures } from './answers.ts'
import type { Measurements } from './measurements.ts'
import { draftLessons } from './lessons.ts'
import { ruleFigures, ruleFindings, sensorFigures, sensorFindings } from './devices.ts'
import type { ReflectorParts } from './parts.ts'
import { reviewPeers } from './peers.ts'
import { RemedyProposals } from './proposals.ts'
import type { Reflection } from './report.ts'

export async function review(parts: ReflectorParts, measurements: Measurements): Promise<Reflection> {
  await measurements.tidy()
  const [answers, tokens, skills] = [
    answerFigures(measurements),
    tokenFigures(measurements),
    skillFigures(measurements),
  ]
  await letOthersRun()
  const rules = ruleFigures(parts, measurements)
  const aboutRules = ruleFindings(parts, rules)
  const { peers, findings: aboutPeers } = reviewPeers(parts, measurements)
  const sensors = await sensorFigures(parts)
  const aboutSkills = await new RemedyProposals(parts, measurements).review()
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
