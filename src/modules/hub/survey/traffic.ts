import type { SkillUse, Traffic, TrafficEdge } from './views.ts'
import { CLIENTS, NO_SKILL, type RequestCount } from '../../sync/api.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import type { Findings } from './survey.ts'

type Node = Traffic['nodes'][number]

export function trafficIn(
  findings: Findings,
  hubName: string,
  isOnline: (peerId: string) => boolean,
): Traffic {
  const { hubId, members, gaps } = findings
  const edges = edgesIn(findings)
  const known: Node[] = [
    { id: hubId, name: hubName, role: 'hub', online: true },
    ...members.map(({ agentId: id, name, online }): Node => ({ id, name, role: 'agent', online })),
  ]
  const others = new Set(edges.flatMap(({ from, to }) => [from, to]))
  for (const { id } of known) others.delete(id)
  const outside = [...others].map((id): Node =>
    id === CLIENTS ? { id, role: 'clients', online: true } : { id, role: 'peer', online: isOnline(id) },
  )
  return { nodes: [...known, ...outside], edges, ...gaps }
}

export function skillUseIn({ reports, gaps }: Findings): SkillUse {
  const uses = [...reports].flatMap(([agentId, report]) => report.uses.map(use => ({ agentId, ...use })))
  const sum = (part: (use: SkillUse['uses'][number]) => number): number =>
    uses.reduce((total, use) => total + part(use), 0)
  const totals = {
    count: sum(use => use.count),
    bySkills: sum(({ skill, count, failures, refused, held }) =>
      skill === null || skill === NO_SKILL ? 0 : count - failures - refused - held,
    ),
    refused: sum(use => use.refused),
    failures: sum(use => use.failures),
  }
  return { totals, uses: uses.sort((a, b) => b.count - a.count), ...gaps }
}

/** Both ends may count an edge, and only the sender knows what never arrived, so the higher figure wins. */
function edgesIn({ hubId, members, reports, at }: Findings): TrafficEdge[] {
  const edges = new Map<string, Omit<RequestCount, 'party'> & { from: string; to: string }>()
  const note = (from: string, to: string, requests: RequestCount): void => {
    const { count, failures, agoMs } = edges.get(`${from} ${to}`) ?? requests
    edges.set(`${from} ${to}`, {
      from,
      to,
      count: Math.max(count, requests.count),
      failures: Math.max(failures, requests.failures),
      agoMs: Math.min(agoMs, requests.agoMs),
    })
  }
  for (const [id, { sent, received }] of reports) {
    // A caller can make the hub try any name, so only the hub's requests to real members are shown.
    const real = sent.filter(({ party }) => id !== hubId || members.some(({ agentId }) => agentId === party))
    for (const requests of real) note(id, requests.party, requests)
    for (const requests of received) note(requests.party, id, requests)
  }
  return [...edges.values()].map(({ agoMs, ...edge }) => ({ ...edge, lastAt: isoTime(at - agoMs) }))
}
