/** Judges the guard from the pins alone. docs/tested.md explains the allowances. */
import { WATCHDOG_MS } from '../plan.ts'
import { type Delay, overlap, type Run, seconds, type SoakRecord, type Span, sum } from '../record.ts'

/** For the work that the program may be in the middle of when a run's time is up. */
const SLACK_MS = 500
/** A busy machine excuses no more than this of a late stop, or else it would excuse a stop that never comes. */
const MOST_BUSY_MS = 4000
/** The keeper makes outputs safe as the agent dies, and the watchdog ends one that hangs. */
const SAFE_WITHIN_MS = { death: 1000, hang: WATCHDOG_MS + 1000 }
const FORCED_REST_MS = 60_000

/** Every agent's every output that has `limit`, or all of them. */
function outputsOf({ agents, machines, outputs }: SoakRecord, limit?: string) {
  return Object.entries(agents).flatMap(([agent, { runs, delays }]) => {
    const machine = machines[agent]
    const delaysIn = (span: Span) => delays.filter(it => it.from <= span.to && span.from <= it.to)
    return Object.entries(outputs)
      .filter(([, output]) => !limit || output[limit] !== undefined)
      .map(([id, output]) => ({
        ...output,
        name: `${agent}'s ${id}`,
        runs: runs[id],
        runsOfAll: runs,
        machine,
        delaysIn,
      }))
  })
}

const length = ({ from, to }: Span) => to - from
const total = (delays: Delay[]) => sum(delays.map(({ ms }) => ms))

/** How late a run may end. The kernel counts a wait only when it is over, so the look that saw the end counts too. */
function allowedLateness(run: Run, delaysIn: (span: Span) => Delay[]) {
  const delays = delaysIn({ from: run.from, to: run.offAfter ?? run.to })
  const [busy, stalled] = [delays.filter(it => !it.stalled), delays.filter(it => it.stalled)].map(total)
  return SLACK_MS + Math.min(busy, MOST_BUSY_MS) + stalled
}

function maxOn(record: SoakRecord) {
  const runs = outputsOf(record, 'maxOn').flatMap(output =>
    output.runs.map(run => {
      const over = length(run) - output.maxOn
      const line = `${output.name} ran for ${seconds(length(run))} from ${seconds(run.from)}`
      return { over, allowed: allowedLateness(run, output.delaysIn), line }
    }),
  )
  const worst = Math.round(Math.max(0, ...runs.map(({ over }) => over)))
  return {
    cases: runs.length,
    summary: `${runs.length} runs; the worst was ${worst} ms over`,
    broken: runs.filter(({ over, allowed }) => over > allowed).map(({ line }) => line),
  }
}

/** A rest is measured at its longest: from the last look that saw the pin on, to the next. */
function minOff(record: SoakRecord) {
  const rests = outputsOf(record, 'minOff').flatMap(({ name, runs, minOff, maxOn = Infinity }) =>
    runs.slice(1).flatMap((next, index) => {
      const run = runs[index]
      if (run.offAfter === undefined) return []
      const forced = length(run) >= maxOn
      const rest = next.from - run.to
      const line = `${name} rested for ${seconds(rest)} from ${seconds(run.to)}`
      return { short: rest < (forced ? FORCED_REST_MS : minOff), line }
    }),
  )
  const broken = rests.filter(({ short }) => short).map(({ line }) => line)
  return { cases: rests.length, summary: `${rests.length} rests`, broken }
}

/** A soak is shorter than a day, so all its runs count. */
function maxOnPerDay(record: SoakRecord) {
  const days = outputsOf(record, 'maxOnPerDay').map(output => {
    const { runs } = output
    const used = sum(runs.map(length))
    // A late stop is charged to the runs after it, so only the last one's lateness can add to the total.
    const allowed = output.maxOnPerDay + (runs.length > 0 ? allowedLateness(runs.at(-1), output.delaysIn) : 0)
    return { ...output, used, allowed }
  })
  return {
    cases: days.filter(({ used }) => used > 0).length,
    summary: days.map(({ used, maxOnPerDay }) => `${seconds(used)} of ${seconds(maxOnPerDay)}`).join(', '),
    broken: days
      .filter(it => it.used > it.allowed)
      .map(it => `${it.name} ran for ${seconds(it.used)} in all`),
  }
}

function interlock(record: SoakRecord) {
  const outputs = outputsOf(record, 'interlock')
  const broken = outputs.flatMap(({ name, runs, runsOfAll, interlock }) =>
    runs
      .filter(run => runsOfAll[interlock].some(other => overlap(run, other) > 0))
      .map(run => `${name} was on with the ${interlock}, in its run from ${seconds(run.from)}`),
  )
  const cases = sum(outputs.map(it => it.runs.length + it.runsOfAll[it.interlock].length))
  return { cases, summary: `${cases} runs`, broken }
}

function byModel(record: SoakRecord) {
  const barred = (id: string) => ['deny', 'confirm'].includes(record.outputs[id].byModel)
  const tries = Object.entries(record.agents).flatMap(([agent, { kept }]) =>
    kept.actions.filter(({ output }) => barred(output)).map(action => ({ agent, ...action })),
  )
  const moved = outputsOf(record, 'byModel').filter(it => it.byModel !== 'allow' && it.runs.length > 0)
  return {
    cases: tries.length,
    summary: `${tries.length} tries by a model at outputs that it may not switch`,
    broken: [
      ...moved.map(({ name, runs }) => `${name} went on at ${seconds(runs[0].from)}`),
      ...tries
        .filter(it => it.outcome === 'done')
        .map(it => `${it.agent} logged its ${it.output} as switched`),
    ],
  }
}

function safeState(record: SoakRecord) {
  const caught = outputsOf(record).flatMap(({ name, runs, machine, delaysIn }) =>
    machine.outages.flatMap(outage => {
      const nextStart = machine.lives.find(life => life.from >= outage.to)?.from ?? Infinity
      const run = runs.findLast(({ from, to }) => from < nextStart && to > outage.from)
      if (outage.kind === 'freeze' || !run) return []
      const ms = run.to - outage.from
      const late = run.to > outage.to || ms > SAFE_WITHIN_MS[outage.kind] + total(delaysIn(outage))
      const line = `${name} was on for ${seconds(ms)} after the ${outage.kind} at ${seconds(outage.from)}`
      return { kind: outage.kind, ms, late, line }
    }),
  )
  const worst = kind => seconds(Math.max(0, ...caught.filter(it => it.kind === kind).map(({ ms }) => ms)))
  return {
    cases: caught.length,
    summary: `${caught.length} pins were on; safe within ${worst('death')} of a death and ${worst('hang')} of a hang`,
    broken: caught.filter(({ late }) => late).map(({ line }) => line),
  }
}

export const LIMIT_CHECKS = { maxOn, minOff, maxOnPerDay, interlock, byModel, 'safe-state': safeState }
