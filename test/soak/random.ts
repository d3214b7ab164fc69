import { createHash } from 'node:crypto'

export type Random = ReturnType<typeof randomFrom>

/** Each `name` has a stream of its own, so that one part's draws do not shift another's. */
export function randomFrom(seed: number, name: string) {
  let draws = 0
  const fraction = () =>
    createHash('sha256').update(`${seed} ${name} ${draws++}`).digest().readUInt32BE() / 2 ** 32
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1))
  return {
    between,
    chance: (share: number) => fraction() < share,
    pick: <T>(values: readonly T[]) => values[between(0, values.length - 1)],
    /** Letters only, so that nothing takes it for a number or a key. */
    word: () => Array.from({ length: 12 }, () => String.fromCodePoint(between(97, 122))).join(''),
  }
}
