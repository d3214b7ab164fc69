import { untimedRunOf } from '../../../base/profile/outputs.ts'
import type { OutputConfig } from '../../../base/profile/profile.ts'
import type { Names } from '../about.ts'

export interface OutputAbout extends Pick<OutputConfig, 'id' | 'kind' | 'safe' | 'interlock' | 'byModel'> {
  readonly names: Names
  readonly opens: boolean
  readonly pwm: boolean
  readonly limits: {
    readonly maxOnMs?: number | undefined
    /** How long a command with no time runs, where there is no `maxOn`. */
    readonly untimedMs?: number | undefined
    readonly maxOnPerDayMs?: number | undefined
    readonly minOffMs?: number | undefined
    readonly maxOffMs?: number | undefined
    readonly minOnMs?: number | undefined
  }
}

export function outputAbout(output: OutputConfig, names: Names, opens: boolean): OutputAbout {
  const { id, kind, dimmable: pwm, safe, interlock, byModel } = output
  const limits = {
    maxOnMs: output.maxOn,
    untimedMs: untimedRunOf(output),
    maxOnPerDayMs: output.maxOnPerDay,
    minOffMs: output.minOff,
    maxOffMs: output.maxOff,
    minOnMs: output.minOn,
  }
  return { id, names, kind, opens, pwm, safe, limits, interlock, byModel }
}
