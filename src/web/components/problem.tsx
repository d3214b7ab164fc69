import type { VNode } from 'preact'
import type { Failure } from '../api/client.ts'
import { useTexts, wordFor } from '../texts/index.ts'

/** A failure in the reader's language. The server's own words follow, since they name the fix. */
export function Problem({ failure }: { failure: Failure | undefined }): VNode | null {
  const t = useTexts()
  if (!failure) return null
  const known = Object.hasOwn(t.failures, failure.code)
  return (
    <p class="note bad" role="alert">
      <strong>{known ? wordFor(t.failures, failure.code) : t.failed}</strong>{' '}
      <span lang="en">{failure.message}</span>
    </p>
  )
}
