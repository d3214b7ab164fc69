/** Picks out the requests that the model solved for the owner, cleanly and by itself. */
import type { Action } from '../../control/action.ts'
import { keepNewest } from '../../base/bounded.ts'
import type { Answered } from '../../assistant/agent.ts'

const MAX_HELD = 20

export interface Solution {
  readonly said: string
  readonly conversation: string
  /** The model's tool calls, whose inputs have passed the tools' schemas. */
  readonly calls: readonly { readonly tool: string; readonly input: unknown }[]
}

interface Held {
  readonly solution: Solution
  readonly awaited: Action[]
}

export class Solutions {
  readonly #found: (solution: Solution) => void
  /** Runs that wait for approvals, by trace id. A run counts once all its switches are approved and done. */
  readonly #held = new Map<string, Held>()

  constructor(found: (solution: Solution) => void) {
    this.#found = found
  }

  answered(answered: Answered): void {
    if (!isOwnersAlone(answered) || !wentWell(answered)) return
    const { reason, request, effects, traceId } = answered.context
    const solution = { said: reason, conversation: request.conversation, calls: effects.attempts }
    if (answered.response.status === 'ok') return this.#found(solution)
    this.#held.set(traceId, { solution, awaited: effects.actions.filter(it => it.outcome === 'pending') })
    keepNewest(this.#held, MAX_HELD)
  }

  acted({ traceId = '', output, on, outcome }: Action): void {
    const held = this.#held.get(traceId)
    const at = held?.awaited.findIndex(it => it.output === output && it.on === on) ?? -1
    if (!held || at < 0 || outcome !== 'done') return
    held.awaited.splice(at, 1)
    if (held.awaited.length > 0) return
    this.#held.delete(traceId)
    this.#found(held.solution)
  }
}

/** Whether only the owner took part: no other caller, prompt skill, outside text or private data. */
function isOwnersAlone({ context, response }: Answered): boolean {
  const { caller, request, effects, doubtful } = context
  const isOwners = caller.can('manage_skills') && request.origin === undefined && effects.privateUses === 0
  const isInfluenced = doubtful || effects.sawOutsideText || response.skill !== undefined
  return isOwners && !isInfluenced && response.mode === 'direct' && response.via === undefined
}

function wentWell({ context: { effects }, response: { status } }: Answered): boolean {
  return (
    (status === 'ok' || status === 'needs_approval') &&
    effects.attempts.length > 0 &&
    effects.attempts.every(({ error }) => error === undefined || error === 'NEEDS_APPROVAL') &&
    effects.actions.every(({ outcome }) => outcome !== 'refused')
  )
}
