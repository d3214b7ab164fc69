/** A value against its limits. The dashboard shares this with the agent. */

export interface Limits {
  readonly min?: number | undefined
  readonly max?: number | undefined
}

export type Side = keyof Limits

const MOST_DECIMALS = 9

/** The limit that the value has passed, if any. One that is on a limit is still within it. */
export function sidePassed(
  value: number,
  { min = -Infinity, max = Infinity }: Limits = {},
): Side | undefined {
  return value < min ? 'min' : value > max ? 'max' : undefined
}

/** More digits than `usual` where rounding would carry the value across a limit: 8.04, not 8.0. */
export function decimalsFor(value: number, usual: number, ...limits: (Limits | undefined)[]): number {
  const misleads = (shown: number): boolean =>
    limits.some(it => sidePassed(shown, it) !== sidePassed(value, it))
  let decimals = usual
  while (decimals < MOST_DECIMALS && misleads(Number(value.toFixed(decimals)))) decimals++
  return decimals
}
