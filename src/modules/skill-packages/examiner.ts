/** Decides whether a package may run on this agent. The checks and the simulator load only when there is one to judge. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Binding } from './binding.ts'
import { BoundSkill } from './bound-skill.ts'
import type { Files } from './bundle.ts'
import type { Catalogue } from './catalogue.ts'
import { readPackage } from './package.ts'
import type { ClaimCheck } from './run.ts'
import type { Stage, TestResult } from './trial.ts'

const FAILURES_TOLD = 3

export interface ExaminerOptions {
  readonly catalogue: Catalogue
  readonly profile: () => BaseProfile
  readonly places: () => readonly string[]
  readonly claims: ClaimCheck
  readonly stage: Stage
}

export class Examiner {
  readonly #options: ExaminerOptions

  constructor(options: ExaminerOptions) {
    this.#options = options
  }

  /** Throws for any fault but a failing test. `before` has the devices of the version that it would replace. */
  async examine(
    name: string,
    files: Files,
    before?: Binding,
  ): Promise<{ skill: BoundSkill; results: TestResult[] }> {
    const { catalogue, profile, places, claims, stage } = this.#options
    const [{ admit }, { runTests }] = await Promise.all([import('./admission.ts'), import('./trial.ts')])
    const skill = new BoundSkill(readPackage(name, files, profile()), profile(), before)
    const others = catalogue.inForce.filter(other => other.package.name !== name)
    await admit(skill, { others, places: places(), claims })
    return { skill, results: await runTests(skill, stage, claims) }
  }

  async approve(name: string, files: Files, before?: Binding): Promise<BoundSkill> {
    const { skill, results } = await this.examine(name, files, before)
    const failures = results.flatMap(({ say, problem }) =>
      problem ? `The test "${say}" fails. ${problem}` : [],
    )
    if (failures.length === 0) return skill
    throw new HerculesError('TESTS_FAILED', failures.slice(0, FAILURES_TOLD).join('\n'))
  }
}
