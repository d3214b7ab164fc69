/** Who controls an output. The guard is above all of this, and has the last word on every start. */

interface Behaviour {
  /** What becomes of a run that is under way. */
  readonly run: 'ended' | 'kept' | 'follows demand'
  /** What becomes of a rule that wants a run. The guard logs one that is `refused`. */
  readonly demand: 'refused' | 'waits' | 'met'
}

/** From the top, the first state that applies is the output's. */
export const STATES = {
  /** A stop rule lasts, and no person has overruled it. */
  stopped: { run: 'ended', demand: 'refused' },
  /** A person has asked for a run, or that run is under way. */
  manual: { run: 'kept', demand: 'waits' },
  /** A person has made the output safe, and rules are to leave it so. */
  paused: { run: 'kept', demand: 'waits' },
  /** A stop rule ended a run that went wrong, and the next would probably go the same way. */
  resting: { run: 'follows demand', demand: 'waits' },
  /** The demand comes and goes too fast for a relay. */
  chattering: { run: 'follows demand', demand: 'waits' },
  automatic: { run: 'follows demand', demand: 'met' },
} as const satisfies Record<string, Behaviour>

export type State = keyof typeof STATES

const ORDER = Object.keys(STATES) as State[]

export function stateOf(applies: Readonly<Record<Exclude<State, 'automatic'>, boolean>>): State {
  return ORDER.find(state => state !== 'automatic' && applies[state]) ?? 'automatic'
}
