import type { Route } from '../server/route.ts'
import { messageOf } from '../base/errors.ts'
import type { Log } from '../base/log.ts'
import { type Subscribable, Topic } from '../base/topic.ts'
import type { Feature } from './feature.ts'
import type { Profile } from './profile.ts'
import type { Starter } from './starter.ts'

/** An agent's or a hub's features, by the names that alerts call them. One that fails leaves the others running. */
export class FeatureSet {
  readonly all: readonly Feature[]
  readonly #named: readonly (readonly [string, Feature])[]
  readonly #starter: Starter
  readonly #log: Log
  readonly #routes = new Map<Feature, Route[]>()
  readonly #routesLoaded: Topic<void>
  #loading: Promise<void> | undefined

  constructor(features: Readonly<Record<string, Feature>>, starter: Starter, log: Log) {
    this.all = Object.values(features)
    this.#named = Object.entries(features)
    this.#starter = starter
    this.#log = log
    this.#routesLoaded = new Topic(log)
  }

  /** A feature has given its routes. A server that was made earlier lacks them. */
  get routesLoaded(): Subscribable<void> {
    return this.#routesLoaded
  }

  /** Those that have loaded so far. */
  async routes(): Promise<Route[]> {
    await (this.#loading ??= this.#each('routes', 'could not be loaded', async feature => {
      this.#routes.set(feature, (await feature.routes?.()) ?? [])
      this.#routesLoaded.publish()
    }))
    return this.all.flatMap(feature => this.#routes.get(feature) ?? [])
  }

  start(): Promise<void> {
    return this.#each('start', 'could not start', feature => feature.start?.())
  }

  /** Each feature has been told by the time that this returns. */
  configure(profile: Profile): void {
    void this.#each('configure', 'could not take the new profile', feature => feature.configure?.(profile))
  }

  async stop(): Promise<void> {
    for (const [name, feature] of this.#named) {
      try {
        await feature.stop?.()
      } catch (error) {
        this.#log.error(`The part "${name}" did not stop cleanly`, { error: messageOf(error) })
      }
    }
  }

  async #each(step: keyof Feature, failure: string, run: (feature: Feature) => unknown): Promise<void> {
    const attempts = this.#named.map(([name, feature]) =>
      this.#starter.start({
        name: `${name}:${step}`,
        loss: `The part "${name}" ${failure}.`,
        start: () => run(feature),
      }),
    )
    await Promise.all(attempts)
  }
}
