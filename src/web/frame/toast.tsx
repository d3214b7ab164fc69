import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { Icon } from '../components/icon.tsx'
import { useCell } from '../state/cell.ts'
import { notice } from '../state/notice.ts'
import { route } from '../state/route.ts'
import { SECOND } from '../state/time.ts'
import { useTexts } from '../texts/index.ts'

const SHOWN_MS = 12 * SECOND

/** A success disappears by itself. A failure stays until it is dismissed or the screen is left. */
export function Toast(): VNode {
  const t = useTexts()
  const shown = useCell(notice)
  const dismiss = (): void => notice.set(undefined)
  const place = useCell(route)
  useEffect(() => dismiss, [place])
  useEffect(() => {
    const timer = shown?.tone === 'good' ? setTimeout(dismiss, SHOWN_MS) : undefined
    return () => clearTimeout(timer)
  }, [shown])
  return (
    <div role="status">
      {shown && (
        <div class="toast">
          <span class={`disc ${shown.tone}`}>
            <Icon name={shown.tone === 'good' ? 'check' : 'warning'} />
          </span>
          <p class="grow prose">{shown.text}</p>
          <button type="button" class="round" aria-label={t.dismiss} onClick={dismiss}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  )
}
