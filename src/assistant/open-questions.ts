import { keepNewest } from '../base/bounded.ts'
import type { Clock } from '../base/clock.ts'
import { MINUTE } from '../base/duration.ts'
import type { ToolContext } from './tools/tool.ts'

const OPEN_FOR_MS = 2 * MINUTE
const MAX_OPEN = 1000

export type OnYes<Result> = (context: ToolContext) => Promise<Result>

/** Holds each conversation's pending yes-or-no question. A reload or a restart drops them all. */
export class OpenQuestions<Result> {
  readonly #clock: Clock
  readonly #open = new Map<string, { readonly until: number; readonly onYes: OnYes<Result> }>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** `onYes` runs with the rights of the request that says yes, and the log gets the words of both requests. */
  add(asked: ToolContext, onYes: OnYes<Result>): void {
    const { reason, doubtful } = asked
    this.#open.set(keyOf(asked), {
      until: this.#clock.monotonic() + OPEN_FOR_MS,
      onYes: now =>
        onYes({ ...now, reason: `${reason} — ${now.reason}`, doubtful: doubtful || now.doubtful }),
    })
    keepNewest(this.#open, MAX_OPEN)
  }

  /** Removes and returns the pending question, since whatever is said next closes it. */
  take(context: ToolContext): OnYes<Result> | undefined {
    const key = keyOf(context)
    const question = this.#open.get(key)
    this.#open.delete(key)
    return question && this.#clock.monotonic() < question.until ? question.onYes : undefined
  }
}

/** The key keeps a model from answering for a person, and one relayed caller from answering for another. */
function keyOf({ request, byModel }: ToolContext): string {
  return JSON.stringify([request.conversation, request.origin?.caller, byModel])
}
