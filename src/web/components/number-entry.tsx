import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useTexts } from '../texts/index.ts'

interface Props {
  label: string
  button: string
  placeholder?: string
  min?: number | undefined
  max?: number | undefined
  onEnter: (value: number) => void
}

/** The field holds text, because a browser's own number field silently drops a comma that its locale lacks. */
export function NumberEntry({
  label,
  button,
  placeholder,
  min = -Infinity,
  max = Infinity,
  onEnter,
}: Props): VNode {
  const t = useTexts()
  const [typed, setTyped] = useState('')
  const [problem, setProblem] = useState<string>()
  const submit = (event: Event): void => {
    event.preventDefault()
    const value = t.format.parse(typed)
    if (value === undefined) return setProblem(t.number.invalid)
    if (value < min) return setProblem(t.number.least(min.toLocaleString(t.language)))
    if (value > max) return setProblem(t.number.most(max.toLocaleString(t.language)))
    setProblem(undefined)
    onEnter(value)
  }
  return (
    <>
      <form class="entry" onSubmit={submit}>
        <input
          // An iPhone's decimal keypad has no minus.
          inputMode={min >= 0 ? 'decimal' : 'text'}
          aria-label={label}
          placeholder={placeholder}
          onInput={event => setTyped(event.currentTarget.value)}
        />
        <button type="submit">{button}</button>
      </form>
      {problem && (
        <p class="note bad" role="alert">
          {problem}
        </p>
      )}
    </>
  )
}
