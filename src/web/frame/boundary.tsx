import type { ComponentChildren, VNode } from 'preact'
import { useErrorBoundary } from 'preact/hooks'
import { useTexts } from '../texts/index.ts'

/** Catches a screen that throws, which would otherwise freeze with its last values looking live. */
export function Boundary({ children }: { children: ComponentChildren }): VNode {
  const t = useTexts()
  const crashed = useErrorBoundary(error => reportError(error))[0] !== undefined
  if (!crashed) return <>{children}</>
  return (
    <p class="note bad" role="alert">
      {t.crashed}
    </p>
  )
}
