import { unwatchFile, watchFile } from 'node:fs'
import type { Cancel } from '../runtime/clock.ts'
import { HerculesError, messageOf } from '../runtime/errors.ts'
import type { Notice } from '../runtime/notices.ts'
import { Turns } from '../runtime/turns.ts'
import type { AgentRuntime } from './agent-runtime.ts'
import type { Loaded } from './profile.ts'

const NOTICE = 'profile:invalid'
const LOOK_EVERY_MS = 1000
/** Longer than a look, so that a file that is still being written is seen to change again first. */
const SETTLE_MS = 1200

export interface ReloaderOptions {
  readonly runtime: AgentRuntime
  readonly load: () => Promise<Loaded>
  readonly onAdopted?: (loaded: Loaded) => void
}

/** Reads the profile again, when asked or when one of its files changes. */
export class Reloader {
  readonly #options: ReloaderOptions
  readonly #turns = new Turns()
  #watched: readonly string[] | undefined
  #cancelSettling: Cancel = () => {}
  #stopped = false

  constructor(options: ReloaderOptions) {
    this.#options = options
    options.runtime.records.notices.resolve(NOTICE)
  }

  /** If it fails, the running profile stays in force and an alert says why. */
  reload(): Promise<void> {
    if (this.#stopped) return Promise.reject(new HerculesError('STOPPING', 'The agent is stopping.'))
    return this.#turns.take(() => this.#reload())
  }

  /** Polls, because editors replace a file rather than write to it, which ends a watch by the kernel. */
  watch(files: readonly string[]): void {
    for (const file of this.#watched ?? []) if (!files.includes(file)) unwatchFile(file, this.#onChange)
    const added = files.filter(file => !this.#watched?.includes(file))
    for (const file of added) watchFile(file, { interval: LOOK_EVERY_MS }, this.#onChange)
    this.#watched = files
  }

  async stop(): Promise<void> {
    this.#stopped = true
    this.watch([])
    this.#watched = undefined
    this.#cancelSettling()
    await this.#turns.finished()
  }

  readonly #onChange = (): void => {
    this.#cancelSettling()
    this.#cancelSettling = this.#options.runtime.records.clock.after(
      SETTLE_MS,
      () => void this.reload().catch(() => {}),
    )
  }

  async #reload(): Promise<void> {
    const { runtime, load, onAdopted } = this.#options
    const { notices, log } = runtime.records
    try {
      const loaded = await load()
      await runtime.configure(loaded)
      if (this.#watched) this.watch(loaded.files)
      onAdopted?.(loaded)
      notices.resolve(NOTICE)
      log.info('The profile was reloaded')
    } catch (error) {
      log.error('The profile was not reloaded', { error: messageOf(error) })
      const message = `The edited profile was not loaded, and the one before it is still in force. ${messageOf(error)}`
      const notice: Notice = { key: NOTICE, severity: 'warning', message }
      // After a second bad edit, the alert must not still name the first mistake.
      notices.reword(notice)
      notices.raise(notice)
      throw error
    }
  }
}
