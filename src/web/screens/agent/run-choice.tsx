import type { VNode } from 'preact'
import type { OutputAbout } from '../../../modules/dashboard/views.ts'
import { longestRun } from '../../state/about.ts'
import { useStored } from '../../state/cell.ts'
import { HOUR, MINUTE, SECOND } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'

const LENGTHS = [5 * SECOND, 20 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 4 * HOUR]

export interface Choice {
  /** Undefined means for as long as the guard allows. */
  readonly forMs: number | undefined
  readonly level: number
}

/** Remembers the owner's last choice. If the limits no longer allow it, the longest run is used. */
export function useRunChoice(output: OutputAbout): [Choice, (choice: Choice) => void] {
  const [length, setLength] = useStored(`run-for.${output.id}`)
  const [level, setLevel] = useStored(`level.${output.id}`)
  const choose = (choice: Choice): void => {
    setLength(choice.forMs?.toString() ?? null)
    setLevel(String(choice.level))
  }
  return [{ forMs: lengthsFor(output).find(ms => String(ms) === length), level: Number(level) || 1 }, choose]
}

function lengthsFor(output: OutputAbout): number[] {
  return LENGTHS.filter(ms => ms < (longestRun(output) ?? Infinity))
}

interface Props {
  output: OutputAbout
  choice: Choice
  onChange: (choice: Choice) => void
}

/** For how long, and how strongly, the switch will act. Nothing is sent until it is pressed. */
export function RunChoice({ output, choice, onChange }: Props): VNode {
  const t = useTexts()
  const mostMs = longestRun(output)
  const { untimedMs } = output.limits
  return (
    <>
      <label class="inline">
        {output.safe ? t.output.offFor : t.output.onFor}
        <select
          value={choice.forMs ?? ''}
          onChange={event => onChange({ ...choice, forMs: Number(event.currentTarget.value) || undefined })}
        >
          {lengthsFor(output).map(ms => (
            <option key={ms} value={ms === untimedMs ? '' : ms}>
              {t.format.duration(ms)}
            </option>
          ))}
          {!untimedMs && (
            <option value="">{mostMs ? t.output.most(t.format.duration(mostMs)) : t.output.unlimited}</option>
          )}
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
