import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Runs, RunView } from './views.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { runTotals } from '../../assistant/toolsets/history/tools.ts'
import type { Installation } from '../../control/entities/installation.ts'
import type { ActionLog } from '../../control/outputs/action-log.ts'

type Logged = Installation & { readonly actionLog: ActionLog }

const MAX_RUNS_AN_OUTPUT = 1000
const ACTIONS_SEARCHED = 20
const EVER = Number.MAX_SAFE_INTEGER

/** Finds in the guard's log when each output was out of its safe state during a period. */
export function runsBetween(logged: Logged, from: number, to: number): Runs {
  const found = logged.profile.outputs.map(output => runsOf(logged, output, from, to))
  return {
    runs: found
      .flatMap(runs => runs.slice(0, MAX_RUNS_AN_OUTPUT))
      .sort((a, b) => Date.parse(a.from) - Date.parse(b.from)),
    totals: Object.fromEntries(logged.profile.outputs.map(({ id }) => [id, runTotals(logged, id, from, to)])),
    complete: found.every(runs => runs.length <= MAX_RUNS_AN_OUTPUT),
  }
}

/** Lists runs newest first, one more than are shown. A run that ended after `to` is cut off there. */
function runsOf(logged: Logged, { id, safe }: OutputConfig, from: number, to: number): RunView[] {
  const { actionLog, guard } = logged
  const latest = actionLog.lastMove(id, !safe, 0, EVER)
  const lasting = guard.state(id).on !== safe ? latest : undefined
  const runs: RunView[] = []
  if (lasting && lasting.at < to) {
    // A lasting run belongs to whoever last asked for it, even if someone else began it.
    const asked = actionLog.latest(ACTIONS_SEARCHED, id).find(it => it.outcome === 'done' && it.on !== safe)
    runs.push({ output: id, from: isoTime(lasting.at), to: null, by: (asked ?? lasting).by })
  }
  for (const { at, ranMs = 0, code } of actionLog.runEnds(id, from, to, MAX_RUNS_AN_OUTPUT + 1)) {
    const run = { output: id, from: isoTime(at - ranMs), to: isoTime(Math.min(at, to)) }
    runs.push(code === 'INTERRUPTED' ? { ...run, interrupted: true } : run)
  }
  return runs
}
