import type { VNode } from 'preact'
import { useTexts, wordFor } from '../texts/index.ts'
import { Badge } from './badge.tsx'

const UNFINISHED = ['accepted', 'needs_approval', 'ambiguous', 'unhandled']

/** How a request ended. */
export function StatusBadge({ status }: { status: string }): VNode {
  const t = useTexts()
  const tone = status === 'ok' ? 'good' : UNFINISHED.includes(status) ? 'warn' : 'bad'
  return <Badge tone={tone}>{wordFor(t.statuses, status)}</Badge>
}
