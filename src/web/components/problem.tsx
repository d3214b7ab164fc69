import type { VNode } from 'preact'
import type { Failure } from '../api/client.ts'
import { useTexts } from '../texts/index.ts'
import { failureText } from '../texts/wording.ts'

/** A failure in the reader's language. The server's own words follow, since they name the fix. */
export function Problem({ failure }: { failure: Failure | undefined }): VNode | null {
  const t = useTexts()
  if (!failure) return null
  return (
    <p class="note bad" role="alert">
      <strong>{failureText(t, failure)}</strong> {failure.message}
    </p>
  )
}
