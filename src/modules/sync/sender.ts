import { isDeepStrictEqual } from 'node:util'
import { headOf, removedThrough } from '../../control/history/cursor.ts'
import {
  AT_START,
  type Push,
  PUSH_METHOD,
  pushedSchema,
  type Resume,
  RESUME_METHOD,
  resumedSchema,
} from './protocol/batch.ts'
import type { Backlog } from '../../base/protocol/backlog.ts'
import { validate } from '../../base/protocol/validate.ts'
import type { Cancel } from '../../base/clock.ts'
import { digestOf } from '../../base/digest.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import type { AllowanceParts } from '../../base/store/allowance.ts'
import type { Store } from '../../base/store/store.ts'
import type { Uses } from '../../base/services.ts'
import { nextBatch } from './batch.ts'
import type { HubConfig } from './config.ts'
import { enrol, type LogEnds, logEndsOf } from './change-log.ts'
import { hubBackoff, type Uplink } from './link/uplink.ts'
import type { Progress } from './progress.ts'
import { Unsent } from './unsent.ts'

const CALL_OPTIONS = { timeoutMs: 2 * MINUTE }
/** The sender also wakes on a timer, since a failing disk makes no commit that would wake it. */
const LOOK_EVERY_MS = MINUTE

export interface SenderOptions extends AllowanceParts, Uses<'clock' | 'log'> {
  readonly link: Uplink
  readonly config: () => HubConfig
  readonly about: () => Resume['about']
}

/** What the two ends have agreed on this link, and what the hub was last told. */
interface Agreement {
  readonly lineage: string
  /** The digest of how the agent described itself, which a reload may change. */
  readonly about: string
  told?: Pick<Push, 'queue' | 'complete'>
}

/**
 * Sends the hub what it lacks, one batch at a time. The hub moves its cursors in the commit that stores a batch.
 * After any doubt, both ends go back to the lesser of what they remember.
 */
export class Sender {
  /** Why the last batch did not get through. */
  problem: string | undefined
  readonly #options: SenderOptions
  readonly #store: Store
  readonly #progress: Progress
  readonly #backoff = hubBackoff()
  readonly #unsent: Unsent
  /** How much of the log is known to be on disk. Nothing later is sent, as a power cut could undo it. */
  #durable: LogEnds | undefined
  #agreed: Agreement | undefined
  #state: 'idle' | 'sending' | 'backing-off' | 'stopped' = 'idle'
  #wokenMeanwhile = false
  #cancelNext: Cancel = () => {}
  #stopWatching: Cancel | undefined

  constructor(options: SenderOptions) {
    const { store, link } = options
    this.#options = options
    this.#store = store
    this.#unsent = new Unsent(options)
    this.#progress = this.#unsent.progress
    link.opened.subscribe(() => {
      this.#agreed = undefined
      this.#progress.update({ hubId: link.hubId })
      if (this.#state === 'backing-off') this.#state = 'idle'
      this.wake()
    })
  }

  /** The hub that this agent last had a link to. */
  get hubId(): string | undefined {
    return this.#progress.now.hubId
  }

  get rejected(): number {
    return this.#progress.now.rejected
  }

  get state(): Backlog {
    return this.#unsent.stateAt(this.#progress.now.cursors)
  }

  /** Makes the sender look for something to send. */
  wake(): void {
    this.#unsent.configure()
    this.#wokenMeanwhile = true
    if (this.#state === 'idle') void this.#drain()
  }

  stop(): void {
    this.#state = 'stopped'
    this.#stopWatching?.()
    this.#cancelNext()
  }

  async #drain(): Promise<void> {
    this.#state = 'sending'
    this.#cancelNext()
    try {
      for (let more = true; more && this.#state === 'sending';) {
        this.#wokenMeanwhile = false
        more = (await this.#step()) || this.#wokenMeanwhile
      }
      this.problem = undefined
      this.#pause('idle', LOOK_EVERY_MS)
    } catch (error) {
      this.#agreed = undefined
      if (!(error instanceof HerculesError))
        this.#options.log.error('Sending failed', { error: messageOf(error) })
      this.problem = messageOf(error)
      this.#pause('backing-off', this.#backoff.next())
    }
  }

  #pause(state: 'idle' | 'backing-off', ms: number): void {
    if (this.#state === 'stopped') return
    const { clock, link } = this.#options
    this.#state = link.hubId === undefined ? 'idle' : state
    if (link.hubId !== undefined) this.#cancelNext = clock.after(ms, () => void this.#drain())
  }

  /** Does the next thing that is needed, and says whether there was one. */
  async #step(): Promise<boolean> {
    const { link, config, about } = this.#options
    const store = this.#store
    const linked = link.hubId !== undefined
    if (!linked && config().url === undefined) return false
    if (!this.#stopWatching) await this.#watchDisk()
    const ends = this.#durable
    // Nothing is sent while the store uses a stand-in for its file, which shows as a different epoch.
    if (!ends || ends.epoch !== headOf(store)?.epoch) return false
    const lineage = digestOf(ends.epoch, config().channels.toSorted())
    if (!ends.enrolled) await this.#enrol(ends)
    else if (!linked) return false
    else if (this.#agreed?.lineage === lineage && this.#agreed.about === digestOf(about()))
      return this.#push(this.#agreed, ends)
    else await this.#resume(lineage)
    return true
  }

  async #watchDisk(): Promise<void> {
    this.#stopWatching = this.#store.saved.subscribe(() => {
      this.#durable = logEndsOf(this.#store)
      this.wake()
    })
    await this.#store.flush()
  }

  async #enrol({ epoch, samples }: LogEnds): Promise<void> {
    // Samples deleted before there was a hub do not count as lost.
    const { settled = removedThrough(this.#store) } = this.#progress.now
    this.#progress.update({ settled: Math.min(settled, samples), cursors: AT_START })
    await enrol(this.#store, epoch)
  }

  async #resume(lineage: string): Promise<void> {
    const { link, about } = this.#options
    const { now } = this.#progress
    const resume: Resume = {
      lineage,
      cursors: now.lineage === lineage ? now.cursors : AT_START,
      offered: now.offered,
      about: about(),
    }
    const answer = await link.call(RESUME_METHOD, resume, CALL_OPTIONS)
    const { cursors, samplesHeld } = validate(resumedSchema, answer)
    const settled = Math.max(now.settled ?? 0, Math.min(samplesHeld, this.#durable?.samples ?? 0))
    this.#progress.update({ lineage, cursors, settled })
    this.#agreed = { lineage, about: digestOf(resume.about) }
  }

  async #push(agreed: Agreement, ends: LogEnds): Promise<boolean> {
    const { cursors: after, settled = 0 } = this.#progress.now
    const floor = this.#unsent.floor(ends.samples)
    if (floor > settled) return this.#unsent.giveUpThrough(floor).then(() => true)
    const start = { ...after, sample: Math.max(after.sample, floor) }
    const { items, through, complete } = nextBatch(this.#store, start, ends, this.#unsent.wanted)
    const told = { complete, queue: this.#unsent.stateAt(through) }
    if (isDeepStrictEqual([through, told], [after, agreed.told])) return false
    this.#progress.update({ offered: ends.records })
    const push: Push = { lineage: agreed.lineage, after, through, items, ...told }
    const answer = await this.#options.link.call(PUSH_METHOD, push, CALL_OPTIONS)
    const { rejected } = validate(pushedSchema, answer)
    this.#progress.update({ cursors: through, settled: Math.max(settled, through.sample), rejected })
    agreed.told = told
    if (told.queue.waiting.samples + told.queue.waiting.records === 0) this.#unsent.caughtUp()
    this.#backoff.reset()
    return true
  }
}
