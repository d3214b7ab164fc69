import { isDeepStrictEqual } from 'node:util'
import { createModel, type ModelService } from './chain.ts'
import { type ProviderConfig, providersFrom } from './config.ts'
import type { Environment } from '../../base/profile/environment.ts'
import type { Records } from '../../control/records.ts'
import type { Starter } from '../../base/starter.ts'
import { texts } from './texts.ts'

interface Settings {
  readonly llm: ProviderConfig[] | undefined
  readonly budget: { readonly tokensPerDay: number }
}

/** The model that the profile or the environment names. There is none while the variables are invalid. */
export class ConfiguredModel {
  current: ModelService | undefined
  readonly #records: Records
  readonly #env: Environment
  readonly #starter: Starter
  #settings: Settings | undefined

  constructor(records: Records, env: Environment, starter: Starter) {
    this.#records = records
    this.#env = env
    this.#starter = starter
  }

  configure({ llm, budget }: Settings): void {
    if (isDeepStrictEqual({ llm, budget }, this.#settings)) return
    this.#settings = { llm, budget }
    this.close()
    void this.#starter.start({
      name: 'model',
      loss: texts.unused,
      start: () => {
        this.current = createModel({ ...this.#records, ...budget, providers: providersFrom(llm, this.#env) })
      },
    })
  }

  close(): void {
    this.current?.close()
    this.current = undefined
  }
}
