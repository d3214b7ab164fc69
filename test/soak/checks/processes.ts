/** Whether the programs stayed up, and stayed the same size. */
import { type SoakRecord, sum } from '../record.ts'

/** Until then a process is still loading its parts, compiling them and filling its caches. */
const WARM_AFTER_MS = 180_000
/** In a short life, a dozen connections to peers can be gone for one third and back for the next. */
const MOST_GROWTH = { megabytes: { cold: 16, warm: 4 }, descriptors: { cold: 24, warm: 4 } }

/** The lower quartile: what garbage and passing connections leave of a figure. */
const floorOf = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 4)]

/** Compares the last third of a life with the third before it, for each process that lived half of the run. */
const flat = (figure: keyof typeof MOST_GROWTH, unit: string) => (record: SoakRecord) => {
  const lives = Object.entries(record.machines).flatMap(([id, { lives }]) =>
    lives.flatMap(({ usage }) => {
      const ms = usage.length > 0 ? usage.at(-1).at - usage[0].at : 0
      if (ms < record.durationMs / 2) return []
      const [values, third] = [usage.map(it => it[figure]), Math.floor(usage.length / 3)]
      const [before, after] = [values.slice(third, -third), values.slice(-third)].map(floorOf)
      const grew = after - before > MOST_GROWTH[figure][ms / 3 < WARM_AFTER_MS ? 'cold' : 'warm']
      return { grew, line: `${id} ${+before.toFixed(1)} to ${+after.toFixed(1)}${unit}` }
    }),
  )
  const linesOf = (list: typeof lives) => list.map(({ line }) => line)
  return {
    cases: lives.length,
    summary: linesOf(lives).join(', '),
    broken: linesOf(lives.filter(it => it.grew)),
  }
}

function crashes({ machines }: SoakRecord) {
  const cases = sum(Object.values(machines).map(({ lives }) => lives.length))
  const broken = Object.entries(machines).flatMap(([id, { troubles }]) => troubles.map(it => `${id} ${it}`))
  return { cases, summary: `${cases} processes`, broken }
}

export const PROCESS_CHECKS = {
  memory: flat('megabytes', ' MB'),
  descriptors: flat('descriptors', ''),
  crashes,
}
