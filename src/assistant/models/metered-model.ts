import type { Model } from './model.ts'
import type { Quotas } from '../../access/quotas.ts'
import type { Caller } from '../../access/caller.ts'
import { codeOf } from '../../base/errors.ts'

const CHARACTERS_A_TOKEN = 3

/** The model as one caller may use it: within that caller's budget, and the budget of all callers together. */
export function meteredModel(model: Model, meter: Quotas, caller: Caller): Model {
  return {
    names: model.names,
    async complete(request) {
      const settle = meter.reserveTokens(
        caller,
        Math.ceil(JSON.stringify(request).length / CHARACTERS_A_TOKEN),
      )
      const completion = await model.complete(request).catch((error: unknown) => {
        // The provider may charge for an answer that came too late, but an outage must not use up a budget.
        if (codeOf(error) !== 'TIMEOUT' && codeOf(error) !== 'CANCELLED') settle(0)
        throw error
      })
      settle(completion.tokens)
      return completion
    },
  }
}
