import type { VNode } from 'preact'
import type { OutputAbout } from '../../../protocol/dashboard.ts'
import { HOUR, MINUTE, SECOND } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'

const LENGTHS = [5 * SECOND, 20 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 4 * HOUR]

export interface Choice {
  /** Undefined is for as long as the guard allows. */
  readonly forMs: number | undefined
  readonly level: number
}

interface Props {
  output: OutputAbout
  choice: Choice
  onChange: (choice: Choice) => void
}

/** For how long, and how strongly, the switch will act. Nothing is sent until it is pressed. */
export function RunChoice({ output, choice, onChange }: Props): VNode {
  const t = useTexts()
  const mostMs = output.safe ? output.limits.maxOffMs : output.limits.maxOnMs
  return (
    <>
      <label class="inline">
        {output.safe ? t.output.offFor : t.output.onFor}
        <select
          value={choice.forMs ?? ''}
          onChange={event => onChange({ ...choice, forMs: Number(event.currentTarget.value) || undefined })}
        >
          {LENGTHS.filter(ms => ms < (mostMs ?? Infinity)).map(ms => (
            <option key={ms} value={ms}>
              {t.format.duration(ms)}
            </option>
          ))}
          <option value="">{mostMs ? t.output.most(t.format.duration(mostMs)) : t.output.unlimited}</option>
        </select>
      </label>
      {output.pwm && !output.safe && (
        <label class="inline">
          {t.output.level} {t.format.percent(choice.level)}
          <input
            type="range"
            min="0.05"
            max="1"
            step="0.05"
            value={choice.level}
            onInput={event => onChange({ ...choice, level: event.currentTarget.valueAsNumber })}
          />
        </label>
      )}
    </>
  )
}
