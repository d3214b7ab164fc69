import type { CallTree, FleetTrace, TraceSummary } from './views.ts'
import { CLIENTS, partyOf } from '../../sync/api.ts'
import type { Trace } from '../../../base/protocol/trace.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Findings } from './survey.ts'
import { texts } from '../texts.ts'

type Step = Trace['steps'][number]

/** Summarises the traces, newest first. */
export function tracesIn(findings: Findings): TraceSummary[] {
  const traces = [...stepsByTrace(findings)].flatMap(([traceId, unordered]) => {
    const calls = callsOf(unordered)
    const agents = partiesOf(calls)
    return calls
      .flatMap(call => along(call, unordered))
      .slice(0, 1)
      .map(({ at, caller, operation, status }) => ({ traceId, at, caller, operation, status, agents, calls }))
  })
  return traces.sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
}

export function traceIn(findings: Findings, traceId: string): FleetTrace {
  const unordered = stepsByTrace(findings).get(traceId) ?? []
  const calls = callsOf(unordered)
  const steps = calls.flatMap(call => along(call, unordered))
  if (steps.length === 0) {
    throw new HerculesError('NOT_FOUND', texts.noTrace)
  }
  const unseen = partiesOf(calls).filter(id => !steps.some(({ agent }) => agent === id))
  const missing = unseen.filter(id => !findings.reports.has(id))
  const withheld = unseen.filter(id => findings.gaps.withheld.includes(id))
  return { traceId, steps, calls, missing, withheld }
}

/** Each agent's steps are oldest first. */
function stepsByTrace({ reports, at }: Findings): Map<string, Step[]> {
  const traces = new Map<string, Step[]>()
  for (const [agent, { steps }] of reports) {
    for (const { traceId, agoMs, ...step } of steps.toReversed())
      traces.set(traceId, [...(traces.get(traceId) ?? []), { agent, at: isoTime(at - agoMs), ...step }])
  }
  return traces
}

/**
 * The requests of a trace as a tree. Times cannot order them, since a step is logged only when its reply is ready.
 * It has several roots if an agent in the middle shows nothing.
 */
function callsOf(steps: readonly Step[]): CallTree[] {
  const asked = steps.flatMap(({ caller, agent, callee }) => [
    { from: partyOf(caller), to: agent },
    ...(callee === undefined ? [] : [{ from: agent, to: partyOf(callee) }]),
  ])
  const placed = new Set([CLIENTS])
  const treeOf = (agent: string): CallTree[] => {
    if (placed.has(agent)) return []
    placed.add(agent)
    return [{ agent, asked: asked.filter(({ from }) => from === agent).flatMap(({ to }) => treeOf(to)) }]
  }
  const parties = asked.flatMap(({ from, to }) => [from, to])
  const isFirst = (party: string): boolean => !asked.some(({ from, to }) => to === party && from !== CLIENTS)
  return [...parties.filter(isFirst), ...parties].flatMap(treeOf)
}

/** Lists the request that an agent got, then each that it sent with all that followed from it. */
function along({ agent, asked }: CallTree, steps: readonly Step[]): Step[] {
  const own = steps.filter(step => step.agent === agent)
  const sentTo = (party: string): Step[] => own.filter(({ callee }) => callee && partyOf(callee) === party)
  const onward = asked.flatMap(next => [...sentTo(next.agent), ...along(next, steps)])
  const others = own.filter(step => step.callee !== undefined && !onward.includes(step))
  return [...own.filter(({ callee }) => callee === undefined), ...onward, ...others]
}

function partiesOf(calls: readonly CallTree[]): string[] {
  return calls.flatMap(({ agent, asked }) => [agent, ...partiesOf(asked)])
}
