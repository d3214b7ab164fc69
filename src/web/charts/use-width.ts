import type { RefCallback } from 'preact'
import { useCallback, useState } from 'preact/hooks'

/** Pictures are drawn in real pixels, so that their text is as large on a phone as anywhere. */
export function useWidth(): [ref: RefCallback<HTMLElement>, width: number] {
  const [width, setWidth] = useState(0)
  const ref = useCallback<RefCallback<HTMLElement>>(element => {
    if (!element) return undefined
    const observer = new ResizeObserver(() => setWidth(element.clientWidth))
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return [ref, width]
}
