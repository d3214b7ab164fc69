import type * as v from 'valibot'
import type { Path, Problems } from './problems.ts'
import type { Fault } from './tree.ts'

export function pathOf(issue: v.BaseIssue<unknown>): Path {
  return (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? key : String(key)))
}

export function reportIssues(issues: readonly v.BaseIssue<unknown>[], path: Path, problems: Problems): void {
  for (const issue of issues) problems.add([...path, ...pathOf(issue)], faultOf(issue))
}

function faultOf({ message, expected }: v.BaseIssue<unknown>): Fault {
  const [, text = message, code = 'BAD_VALUE'] = /^(.*) \[([A-Z][A-Z\d_]*)\]$/s.exec(message) ?? []
  // Valibot's own wording names no fix and quotes the value, which may be a secret.
  if (!/^Invalid [\w ]+: (Expected|Received) /.test(text)) return { code, message: text }
  return {
    code,
    message: `This value does not fit here. ${expected ? `Expected ${expected}.` : 'Check it.'}`,
  }
}
