import type { VNode } from 'preact'
import { useId } from 'preact/hooks'

interface Props<Value extends string> {
  /** Use `chips` when there can be many options, since chips wrap. */
  kind?: 'segmented' | 'chips'
  label: string
  options: readonly { value: Value; text: string }[]
  value: Value
  onChange: (value: Value) => void
}

/** One choice of a few. They are radio buttons, so the keyboard works as it does everywhere. */
export function Segmented<Value extends string>({
  kind = 'segmented',
  label,
  options,
  value,
  onChange,
}: Props<Value>): VNode {
  const name = useId()
  return (
    <div class={`choice ${kind}`} role="radiogroup" aria-label={label}>
      {options.map(option => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <span>{option.text}</span>
        </label>
      ))}
    </div>
  )
}
