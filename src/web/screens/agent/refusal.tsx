import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DevicesView } from '../../../base/protocol/devices.ts'
import type { Failure } from '../../api/client.ts'
import { useResource } from '../../api/use-resource.ts'
import { Problem } from '../../components/problem.tsx'
import { useDevices } from '../../state/about.ts'
import { MINUTE } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'
import { refusalText } from '../../texts/wording.ts'

const SHOWN_MS = MINUTE

/** Shows the guard's refusal until its cause or its wait ends, or for a while if neither is known. */
export function Refusal({ failure, elapsedMs }: { failure: Failure; elapsedMs: number }): VNode | null {
  const t = useTexts()
  const { outputs } = useDevices()
  const isOutdated = useIsOutdated(failure)
  if (!Object.hasOwn(t.refusals, failure.code)) return <Problem failure={failure} />
  const waitMs = failure.retryInMs && failure.retryInMs - elapsedMs
  if (isOutdated || (waitMs ?? SHOWN_MS - elapsedMs) < 0) return null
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

/** Whether the output that stood in the way has gone off, or the profile has changed the limits. */
function useIsOutdated({ blockedBy }: Failure): boolean {
  const limits = JSON.stringify(useDevices().outputs)
  const [limitsWhenRefused] = useState(limits)
  const { data } = useResource<DevicesView>(blockedBy && '/api/devices', ['actions'])
  return limits !== limitsWhenRefused || data?.outputs[blockedBy ?? '']?.on === false
}
