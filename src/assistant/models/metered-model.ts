import type { Model } from './model.ts'
import type { Quotas } from '../../access/quotas.ts'
import type { Caller } from '../../access/caller.ts'
import { codeOf } from '../../base/errors.ts'

const CHARACTERS_A_TOKEN = 3

/** Wraps the model so that it keeps to this caller's budget and to the budget of all callers together. */
export function meteredModel(model: Model, meter: Quotas, caller: Caller): Model {
  return {
    names: model.names,
    async complete(request) {
      const settle = meter.reserveTokens(
        caller,
        Math.ceil(JSON.stringify(request).length / CHARACTERS_A_TOKEN),
      )
      const completion = await model.complete(request).catch((error: unknown) => {
        // A timed-out or cancelled call stays charged, as the provider may bill it. Other failures are free.
        if (codeOf(error) !== 'TIMEOUT' && codeOf(error) !== 'CANCELLED') settle(0)
        throw error
      })
      settle(completion.tokens)
      return completion
    },
  }
}
