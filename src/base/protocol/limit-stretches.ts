/** Which limits held when, for drawing them. The dashboard shares this with the report. */
import type { Limits } from './excursion.ts'

export interface LimitStretch {
  readonly from: number
  to: number
  readonly limits: Limits
}

export function valuesOf({ min, max }: Limits = {}): number[] {
  return [min, max].filter(limit => limit !== undefined)
}

/** Divides a period wherever its points' limits change. A point with none of its own has the `present` ones. */
export function limitStretches(
  period: { readonly from: number; readonly to: number },
  points: readonly { readonly from: number; readonly limits?: Limits | undefined }[],
  present: Limits = {},
): LimitStretch[] {
  let last = { from: period.from, to: period.to, limits: points[0]?.limits ?? present }
  const stretches = [last]
  for (const { from, limits = present } of points) {
    if (limits.min === last.limits.min && limits.max === last.limits.max) continue
    last.to = from
    stretches.push((last = { from, to: period.to, limits }))
  }
  return stretches
}
