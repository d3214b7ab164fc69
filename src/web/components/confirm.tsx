import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useTexts } from '../texts/index.ts'

interface Props {
  label: string
  /** Says what will be lost. */
  confirmation: string
  onConfirm: () => void
}

/** Confirms an action that cannot be undone. The button turns into "Cancel", so a double tap is harmless. */
export function Confirm({ label, confirmation, onConfirm }: Props): VNode {
  const t = useTexts()
  const [asking, setAsking] = useState(false)
  return (
    <>
      <button
        type="button"
        class={asking ? 'quiet' : 'quiet harmful'}
        aria-expanded={asking}
        onClick={() => setAsking(!asking)}
      >
        {asking ? t.cancel : label}
      </button>
      {asking && (
        <button type="button" class="danger" onClick={onConfirm}>
          {confirmation}
        </button>
      )}
    </>
  )
}
