import type * as v from 'valibot'
import { faultIn, type Path, type Problems } from './problems.ts'
import type { Fault } from './tree.ts'
import { HerculesError } from '../errors.ts'
import { texts } from './texts.ts'

export function pathOf(issue: v.BaseIssue<unknown>): Path {
  return (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? key : String(key)))
}

export function reportIssues(issues: readonly v.BaseIssue<unknown>[], path: Path, problems: Problems): void {
  for (const issue of issues) problems.add([...path, ...pathOf(issue)], faultOf(issue))
}

function faultOf({ message, expected, input }: v.BaseIssue<unknown>): Fault {
  if (input instanceof HerculesError) return faultIn(input)
  // Valibot's own wording names no fix and quotes the value, which may be a secret.
  const isValibots = /^Invalid [\w ]+: (Expected|Received) /.test(message)
  return { code: 'BAD_VALUE', message: isValibots ? texts.misfit({ expected }) : message }
}
