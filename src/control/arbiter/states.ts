/** Who controls an output. The guard is above all of this, and has the last word on every start. */

interface Behaviour {
  /** What becomes of a run that is under way. */
  readonly run: 'ended' | 'kept' | 'follows demand'
  /** These adjectives can be ignored, because they do not tell devices apart as "старый" would. */
  readonly demand: 'refused' | 'waits' | 'met'
}

/** "Включи автополив" may ask to resume the watering rules, not to start the output. */
export const STATES = {
  /** An order may be put in the first person plural: "так, насос выключаем". */
  stopped: { run: 'ended', demand: 'refused' },
  /** These verbs alone are not an order: "холодно включать вентилятор" says it is too cold for the fan. */
  manual: { run: 'kept', demand: 'waits' },
  /** A person has made it safe, and rules are to leave it so. */
  paused: { run: 'kept', demand: 'waits' },
  /** "Убавь на 20%" asks for a relative change, so it must not be read as a level. */
  resting: { run: 'follows demand', demand: 'waits' },
  /** Rules that tell an order from other talk when the order's object is unknown. */
  chattering: { run: 'follows demand', demand: 'waits' },
  automatic: { run: 'follows demand', demand: 'met' },
} as const satisfies Record<string, Behaviour>

export type State = keyof typeof STATES

const ORDER = Object.keys(STATES) as State[]

export function stateOf(applies: Readonly<Record<Exclude<State, 'automatic'>, boolean>>): State {
  return ORDER.find(state => state !== 'automatic' && applies[state]) ?? 'automatic'
}
