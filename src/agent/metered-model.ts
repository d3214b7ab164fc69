import type { Model } from '../llm/model.ts'
import type { Meter } from '../mesh/access/meter.ts'
import type { Caller } from '../protocol/caller.ts'

const CHARACTERS_A_TOKEN = 3

/** The model as one caller may use it: within that caller's budget, and the budget of all callers together. */
export function meteredModel(model: Model, meter: Meter, caller: Caller): Model {
  return {
    names: model.names,
    async complete(request) {
      // A call that fails keeps its estimate, because the provider may have charged for it.
      const settle = meter.reserveTokens(
        caller,
        Math.ceil(JSON.stringify(request).length / CHARACTERS_A_TOKEN),
      )
      const completion = await model.complete(request)
      settle(completion.tokens)
      return completion
    },
  }
}
