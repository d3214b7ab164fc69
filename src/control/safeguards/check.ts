/** Finds what is wrong with the `requires` and `expect` of outputs, by comparing them with the profile. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { SectionProblem } from '../../base/profile/section.ts'
import { problemsOf } from '../rules/check.ts'
import { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import { effectOf } from './effect.ts'

export function checkSafeguards(profile: BaseProfile): SectionProblem[] {
  const names = new Names(profile)
  return profile.outputs.flatMap(({ id, requires, expect }) =>
    problemsOf(['devices', id], attempt => {
      requires.forEach((text, index) => attempt(['requires', index], () => parseCondition(text, names)))
      expect.forEach((each, index) => attempt(['expect', index], () => effectOf(each, names)))
    }),
  )
}
