import type { Cancel } from '../../../base/clock.ts'
import { HOUR } from '../../../base/duration.ts'
import { messageOf } from '../../../base/errors.ts'
import type { Manifest } from '../../../base/protocol/manifest.ts'
import { type GardenConfig, grantedModes } from '../config.ts'
import type { Introduction } from '../protocol/introduction.ts'
import { INTRODUCE, LINK_TIMEOUT_MS, MAX_INTERESTS } from '../protocol/link.ts'
import type { AgentGarden } from './garden.ts'
import type { AgentGardenParts } from './parts.ts'

/** Keeps the hub told about this agent, and takes a digest when one is due. With no link it does nothing at all. */
export class HubCheckIns {
  readonly #parts: AgentGardenParts
  readonly #garden: () => Promise<AgentGarden>
  #cancel: Cancel = () => {}
  #stopped = false

  /** `garden` loads the rest of the garden, so it is called only when there is work for it. */
  constructor(parts: AgentGardenParts, garden: () => Promise<AgentGarden>) {
    this.#parts = parts
    this.#garden = garden
  }

  /** Call it when the link has come up, or the profile has changed. */
  checkIn(): void {
    const { link, log, clock, config } = this.#parts
    if (this.#stopped || link.hubId === undefined) return
    const comeBackIn = (ms: number): void => {
      this.#cancel()
      if (!this.#stopped) this.#cancel = clock.after(ms, () => this.checkIn())
    }
    this.#introduceAndTake().then(comeBackIn, (error: unknown) => {
      if (!this.#stopped) log.warn('The garden could not visit the hub', { error: messageOf(error) })
      comeBackIn(Math.min(HOUR, config().digestEvery))
    })
  }

  /** Drops the proposals whose items have been withdrawn. */
  async review(): Promise<void> {
    const isAnyWaiting = this.#parts.store.get(
      "SELECT 1 FROM garden_proposals WHERE viaHub AND state = 'pending'",
    )
    if (isAnyWaiting) await (await this.#garden()).proposals.review()
  }

  stop(): void {
    this.#stopped = true
    this.#cancel()
  }

  /** Resolves to the time until the next digest. That is stored, so a crash loop causes no extra digests. */
  async #introduceAndTake(): Promise<number> {
    const { link, store, timeline, config, introduction } = this.#parts
    await link.call(INTRODUCE, introduction(), { timeoutMs: LINK_TIMEOUT_MS })
    const { digestEvery, proposalsPerDigest } = config()
    const last = store.get<{ steady: number }>(
      'SELECT steady FROM garden_digests WHERE hub = ?',
      link.hubId ?? '',
    )
    const left = last ? last.steady + digestEvery - timeline.steady() : 0
    // A digest reviews the proposals itself.
    if (left <= 0 && proposalsPerDigest > 0) await (await this.#garden()).takeDigest()
    else await this.review()
    return left > 0 ? Math.min(left, digestEvery) : digestEvery
  }
}

export function introductionOf(manifest: Manifest, config: GardenConfig): Introduction {
  const { sensors = [], outputs = [] } = manifest.vocabulary ?? {}
  const channels = sensors.flatMap(sensor => sensor.channels)
  const interests = [
    ...config.interests,
    ...[...channels, ...outputs].flatMap(({ id, names }) => [id, ...names]),
    ...channels.map(({ quantity }) => quantity).filter(quantity => quantity !== 'other'),
  ]
  return {
    name: manifest.displayName,
    description: manifest.description,
    capabilities: manifest.capabilities.map(({ name }) => name),
    interests: [...new Set(interests)].slice(0, MAX_INTERESTS),
    allowed_modes: grantedModes(config),
  }
}
