import { type Cancel, every } from '../../base/clock.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { AgentRuntime } from '../../host/agent-runtime.ts'
import type { Loaded } from '../../host/profile.ts'
import { type ProfileSource, type Refusal, tellOfRefusal } from './profile-source.ts'

const LOOK_EVERY_MS = 1000

export interface ReloaderOptions {
  readonly runtime: AgentRuntime
  readonly source: ProfileSource
  /** Why the runtime was started on the kept copy, if it was. */
  readonly refusal?: Refusal | undefined
  readonly onAdopted?: (loaded: Loaded) => void
}

/** Reads the profile again, when asked or when one of its files changes. */
export class Reloader {
  readonly #options: ReloaderOptions
  readonly #queue = new SerialQueue()
  #refusal: Refusal | undefined
  #stopWatching: Cancel = () => {}
  /** The stamp that the last poll found, if the files had changed. */
  #seen: string | undefined
  #looking = false
  #stopped = false

  constructor(options: ReloaderOptions) {
    this.#options = options
    this.#setRefusal(options.refusal)
  }

  /** Reloads the profile. On failure, the running profile stays in force and an alert says why. */
  reload(): Promise<void> {
    if (this.#stopped) return Promise.reject(new HerculesError('STOPPING', 'The agent is stopping.'))
    return this.#queue.run(() => this.#reload())
  }

  /** Polls, because editors replace a file rather than write to it, which ends a watch by the kernel. */
  watch(): void {
    this.#stopWatching = every(this.#options.runtime.records.clock, LOOK_EVERY_MS, () => void this.#look())
  }

  async stop(): Promise<void> {
    this.#stopped = true
    this.#stopWatching()
    await this.#queue.finished()
  }

  /** Reloads only when two polls in a row agree, so that a file that is still being written is left alone. */
  async #look(): Promise<void> {
    if (this.#looking) return
    this.#looking = true
    await this.#queue.finished()
    const [before, change] = [this.#seen, await this.#options.source.change()]
    this.#seen = change
    // A failure has been logged and raised as an alert.
    if (change !== undefined && change === before) await this.reload().catch(() => {})
    this.#looking = false
  }

  async #reload(): Promise<void> {
    const { runtime, source, onAdopted } = this.#options
    const { log } = runtime.records
    try {
      const loaded = await source.load()
      await runtime.configure(loaded)
      await source.keep(loaded, runtime.starter)
      onAdopted?.(loaded)
      this.#setRefusal(undefined)
      log.info('The profile was reloaded')
    } catch (error) {
      log.error('The profile was not reloaded', { error: messageOf(error) })
      this.#setRefusal({ held: [], leftOut: [], ...this.#refusal, error })
      throw error
    }
  }

  #setRefusal(refusal: Refusal | undefined): void {
    this.#refusal = refusal
    tellOfRefusal(this.#options.runtime.records.notices, refusal)
  }
}
