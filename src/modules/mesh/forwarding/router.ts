/** Decides which peer gets a request. The same facts always give the same decision, with its reasons. */
import type { PastPerformance } from '../peers/track-record.ts'
import { MAX_HOPS } from '../../../base/protocol/limits.ts'
import { alphabetically } from '../../../base/order.ts'

/** Why a peer might answer, the best reason first. */
const MATCHES = ['devices', 'trigger', 'capability', 'gateway', 'model'] as const
type Match = (typeof MATCHES)[number]

/** A peer that matches in one of these ways can answer by itself, so choosing it is not a guess. */
const SPECIFIC: readonly Match[] = ['devices', 'trigger']

const WEIGHTS = { success: 0.5, wins: 0.3, latency: 0.2, load: 0.2, cost: 0.1 }
const USUAL_LATENCY_MS = 50
/** Only this many guesses are tried. Gateways guess in turn, so one sentence could flood the mesh. */
const MOST_GUESSES = 3

export interface Candidate extends PastPerformance {
  readonly id: string
  readonly match: Match | undefined
  /** Whether the request could change something, and so must run at most once and on the right peer. */
  readonly acts: boolean
  readonly trusted: boolean
  /** Whether the owner allows sentences to be sent to this peer. */
  readonly consented: boolean
  readonly online: boolean
  readonly cloned: boolean
  /** This is equal for agents with the same manifest, which can answer questions for each other. */
  readonly likeness: string
  /** The owner puts agents that drive the same things in one group. They can take each other's commands. */
  readonly group: string | undefined
  readonly load: number
  /** The cost of asking, from 0, when no model would be paid, to 1. */
  readonly cost: number
}

export interface Reason {
  readonly id: string
  readonly match: Match | undefined
  readonly score?: number
  readonly why: string
}

export interface Decision {
  /** `unreachable`: the peer that was meant is known, and cannot be asked now. */
  readonly outcome: 'forward' | 'ambiguous' | 'unreachable' | 'nobody'
  /** For `forward`, the peers in the order to try. Otherwise, the peers that the outcome is about. */
  readonly peers: readonly Candidate[]
  readonly reasons: readonly Reason[]
  /** The sentence fits several agents that only look alike, so the answer must say whose it is. */
  readonly lookalikes: boolean
}

/** `via` lists the agents that the request has already passed. */
export function route(candidates: readonly Candidate[], via: readonly string[]): Decision {
  const allowed = candidates.filter(candidate => exclusionOf(candidate, via) === undefined)
  const specific = allowed.some(isSpecific)
  const fitting = specific ? allowed.filter(isSpecific) : allowed
  // An offline peer still counts, or "the pump" would mean another pump whenever one agent was down.
  const ambiguous = specific && new Set(fitting.map(kindOf)).size > 1
  const ranked = ambiguous ? [] : rank(fitting)
  const lookalikes = specific && fitting.length > 1 && fitting.every(({ group }) => group === undefined)

  const reasons = candidates.map((candidate): Reason => {
    const { id, match } = candidate
    const place = ranked.indexOf(candidate)
    if (place >= 0)
      return { id, match, score: scoreOf(candidate), why: `choice ${place + 1}: ${merits(candidate)}` }
    const outranked = fitting.includes(candidate) ? undefined : 'another matches better'
    const unclear = ambiguous ? 'it fits, and so does another' : obstacleOf(candidate)
    return {
      id,
      match,
      why: exclusionOf(candidate, via) ?? outranked ?? unclear ?? `${MOST_GUESSES} others are tried first`,
    }
  })
  if (ranked.length > 0) return { outcome: 'forward', peers: ranked, reasons, lookalikes }
  if (!specific) return { outcome: 'nobody', peers: [], reasons, lookalikes }
  return { outcome: ambiguous ? 'ambiguous' : 'unreachable', peers: fitting, reasons, lookalikes }
}

export function isSpecific({ match }: Pick<Candidate, 'match'>): boolean {
  return match !== undefined && SPECIFIC.includes(match)
}

function rank(candidates: readonly Candidate[]): Candidate[] {
  const usable = candidates.filter(candidate => obstacleOf(candidate) === undefined).sort(byMerit)
  return MATCHES.flatMap(match =>
    usable
      .filter(candidate => candidate.match === match)
      .slice(0, isSpecific({ match }) ? undefined : MOST_GUESSES),
  )
}

function exclusionOf(
  { id, trusted, consented, match }: Candidate,
  via: readonly string[],
): string | undefined {
  if (!trusted) return 'it is not trusted'
  if (!consented) return 'mesh.ask does not list it'
  if (via.includes(id)) return 'the request has already been there'
  if (via.length >= MAX_HOPS) return `the request has made its ${MAX_HOPS} hops`
  return match ? undefined : 'nothing in its manifest matches'
}

function obstacleOf({ online, breakerOpen, cloned, acts }: Candidate): string | undefined {
  if (!online) return 'it is offline'
  if (cloned && acts) return 'two machines have its identity'
  return breakerOpen ? 'it has just failed to answer several times' : undefined
}

/** Peers of one kind are interchangeable. A manifest cannot show that for commands: the pumps differ. */
function kindOf({ id, acts, group, likeness }: Candidate): string {
  if (group !== undefined) return `group ${group}`
  return acts ? `agent ${id}` : `manifest ${likeness}`
}

function scoreOf({ successRate, winShare = 0, latencyMs = USUAL_LATENCY_MS, load, cost }: Candidate): number {
  const score =
    WEIGHTS.success * successRate +
    WEIGHTS.wins * winShare +
    WEIGHTS.latency / (1 + latencyMs / USUAL_LATENCY_MS) +
    WEIGHTS.load / (1 + load) +
    WEIGHTS.cost * (1 - cost)
  return Math.round(score * 1000) / 1000
}

function byMerit(a: Candidate, b: Candidate): number {
  return scoreOf(b) - scoreOf(a) || alphabetically(a.id, b.id)
}

function merits({ successRate, winShare, latencyMs, load, cost }: Candidate): string {
  const wins = winShare ? `, win share ${Math.round(winShare * 100)}%` : ''
  const latency = latencyMs === undefined ? 'latency unknown' : `${Math.round(latencyMs)} ms`
  return `${Math.round(successRate * 100)}% success${wins}, ${latency}, load ${load}, cost ${cost}`
}
