import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useTexts } from '../texts/index.ts'

const PAUSE_MS = 250
const MAX_LENGTH = 200

/** Searches when the typing pauses. */
export function Search({ onSearch }: { onSearch: (query: string) => void }): VNode {
  const t = useTexts()
  const [typed, setTyped] = useState('')
  useEffect(() => {
    const timer = setTimeout(() => onSearch(typed.trim()), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <input
      type="search"
      aria-label={t.search}
      placeholder={t.search}
      maxLength={MAX_LENGTH}
      value={typed}
      onInput={event => setTyped(event.currentTarget.value)}
    />
  )
}
