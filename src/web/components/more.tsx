import type { VNode } from 'preact'
import { useTexts } from '../texts/index.ts'

/** A button under a list, shown while the list has more entries. */
export function More({ onShow }: { onShow: (() => void) | undefined }): VNode | null {
  const t = useTexts()
  if (!onShow) return null
  return (
    <button type="button" class="more" onClick={onShow}>
      {t.showMore}
    </button>
  )
}
