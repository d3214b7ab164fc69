/** How each trusted agent has done, and which others are worth linking. */
import type { Peer } from '../mesh/api.ts'
import { answersIn } from './answers.ts'
import type { Counts, Measurements } from './measurements.ts'
import type { ReflectorParts } from './parts.ts'
import { type Finding, type PeerFigures, percent, REPORT_DAYS } from './report.ts'

/** Older requests weigh less in the track record, so it takes five requests to reach this weight. */
const ENOUGH_RESULTS = 4.5
const POOR_RATE = 0.6
const WORTH_LINKING = 3

export function reviewPeers(
  parts: ReflectorParts,
  measurements: Measurements,
): { peers: PeerFigures[]; findings: Finding[] } {
  const totals = measurements.totals('peer', REPORT_DAYS)
  const trusted = parts.mesh.table.list().filter(peer => peer.role === 'agent' && peer.trusted)
  const measured = trusted.map(peer => measure(parts, peer, totals.get(peer.id) ?? {}))
  const poor = measured.flatMap(({ figures: { id, successRate }, weight }): Finding[] => {
    if (successRate === null || weight < ENOUGH_RESULTS || successRate > POOR_RATE) return []
    const text = `The peer ${id} answered only ${percent(successRate)} of the recent requests usefully.`
    const fix = `Check its power and its network, and run hercules-edge reflect there. If it is gone: hercules-edge peers forget ${id}`
    return [{ kind: 'peer', about: id, text, fix }]
  })
  return {
    peers: measured.map(({ figures }) => figures),
    findings: [...poor, ...[...totals].flatMap(([id, counts]) => worthLinking(parts, id, counts) ?? [])],
  }
}

function measure(
  { mesh: { record } }: ReflectorParts,
  { id, online }: Peer,
  counts: Counts,
): { figures: PeerFigures; weight: number } {
  const sumOf = (key: 'successes' | 'failures' | 'wins'): number =>
    record.resultsOf(id).reduce((sum, results) => sum + results[key], 0)
  const weight = sumOf('successes') + sumOf('failures')
  const { latencyMs } = record.formOf(id, 'ask')
  const figures = {
    id,
    online,
    answers: answersIn(counts),
    bad: counts.bad ?? 0,
    successRate: weight > 0 ? Number((sumOf('successes') / weight).toFixed(2)) : null,
    latencyMs: latencyMs === undefined ? null : Math.round(latencyMs),
    wins: sumOf('wins'),
  }
  return { figures, weight }
}

function worthLinking(
  { mesh, unlinked }: ReflectorParts,
  id: string,
  { wanted = 0, relayed = 0 }: Counts,
): Finding | undefined {
  const peer = unlinked().find(it => it.id === id)
  if (peer && wanted >= WORTH_LINKING) {
    return {
      kind: 'link',
      about: id,
      text: `${wanted} requests that no skill understood named a device of ${id}, which this agent may not ask.`,
      // The fingerprint is left out, because the owner must read it on the peer itself to trust it.
      fix: peer.trusted
        ? `Add ${id} to mesh.ask in the profile.`
        : `If it is yours, read its fingerprint there, then: hercules-edge peers approve ${id} FINGERPRINT`,
    }
  }
  if (relayed < WORTH_LINKING || mesh.table.trusted(id)?.online) return undefined
  return {
    kind: 'link',
    about: id,
    text: `${relayed} answers came from ${id} by way of another agent.`,
    fix: 'Add its address to mesh.peers, and trust it, to ask it directly.',
  }
}
