import type { VNode } from 'preact'
import type { Failure } from '../../api/client.ts'
import { Problem } from '../../components/problem.tsx'
import { useDevices } from '../../state/about.ts'
import { useTexts } from '../../texts/index.ts'
import { refusalText } from '../../texts/wording.ts'

/** Why the guard said no. It goes once the wait is over. */
export function Refusal({ failure, elapsedMs }: { failure: Failure; elapsedMs: number }): VNode | null {
  const t = useTexts()
  const { outputs } = useDevices()
  if (!Object.hasOwn(t.refusals, failure.code)) return <Problem failure={failure} />
  const waitMs = failure.retryInMs && failure.retryInMs - elapsedMs
  if (waitMs !== undefined && waitMs < 0) return null
  return (
    <p class="note bad">
      {/* The countdown is outside the alert, or it would be read out every second. */}
      <span role="alert">
        <strong>{t.output.refused}</strong> {refusalText(t, outputs, failure)}
      </span>{' '}
      {waitMs !== undefined && t.tryAgainIn(t.format.duration(waitMs))}
    </p>
  )
}
