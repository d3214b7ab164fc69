import * as v from 'valibot'
import type { OptionsOf } from './driver-shape.ts'
import { reportIssues } from './issues.ts'
import type { Nodes } from './keys.ts'
import type { Path, Problems } from './problems.ts'
import { present, show } from './show.ts'
import { tidyEntries } from './tidy.ts'

export interface Fields<Entries extends v.ObjectEntries> {
  /** Every value that could be read. One that could not has its default, if there is one. */
  readonly values: Partial<OptionsOf<Entries>>
  /** The same values as `check --json` prints them. */
  readonly shown: Readonly<Record<string, unknown>>
  readonly failed: ReadonlySet<string>
}

/** Reads each key by itself, so that one bad value does not hide what the others say. */
export function readFields<Entries extends v.ObjectEntries>(
  entries: Entries,
  nodes: Nodes,
  path: Path,
  problems: Problems,
): Fields<Entries> {
  const input = tidyEntries(entries, nodes, path, problems)
  const values: Record<string, unknown> = {}
  const shown: Record<string, unknown> = {}
  const failed = new Set<string>()
  for (const [key, schema] of Object.entries(entries)) {
    const here = [...path, key]
    const result = v.safeParse(schema, input[key])
    if (result.success) {
      values[key] = result.output
      shown[key] = show(schema, input[key], here, problems)
    } else {
      reportIssues(result.issues, here, problems)
      failed.add(key)
      const fallback = v.safeParse(schema, undefined)
      if (fallback.success) values[key] = fallback.output
    }
  }
  return { values: present(values) as Partial<OptionsOf<Entries>>, shown: present(shown), failed }
}
