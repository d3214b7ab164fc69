import type { Records } from '../../../control/records.ts'
import { type HubConfig, PUSH_METHOD, pushSchema, RESUME_METHOD, resumeSchema } from '../../sync/api.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { type Cancel, every } from '../../../base/clock.ts'
import { MINUTE } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import { Topic } from '../../../base/topic.ts'
import { Allowance } from '../../../base/store/allowance.ts'
import type { Links } from '../links.ts'
import { AgentLog } from './agent-log.ts'
import { Intake } from './intake.ts'
import { FleetRecords } from './records.ts'
import { pruneStep, removeStep } from './retention.ts'
import { Roster } from './roster.ts'
import { SilenceWatch } from './silence.ts'

const PRUNE_EVERY_MS = 10 * MINUTE

export interface FleetOptions
  extends
    Pick<HubConfig, 'silentAfter' | 'keep'>,
    Pick<Records, 'store' | 'timeline' | 'clock' | 'log' | 'notices'> {
  readonly links: Links
  readonly timezone: () => string
}

/** All that a hub keeps of its agents. */
export class Fleet {
  readonly roster: Roster
  readonly records: FleetRecords
  /** Fires when an agent has reported or has been removed. */
  readonly changes: Topic<void>
  readonly #options: FleetOptions
  readonly #keep: Allowance
  /** The last queued step for each agent, whose records are written or removed one step at a time. */
  readonly #busy = new Map<string, Promise<unknown>>()
  #timers: Cancel[] = []

  constructor(options: FleetOptions) {
    this.#options = options
    this.#keep = new Allowance(options, 'hub.keep')
    this.changes = new Topic(options.log)
    this.roster = new Roster(options)
    this.records = new FleetRecords(options)
  }

  start(): void {
    const { links, clock } = this.#options
    const parts = { ...this.#options, roster: this.roster, records: this.records }
    this.#keep.set(this.#options.keep)
    const intake = new Intake(parts)
    links.handle(RESUME_METHOD, (params, { id }) =>
      this.#serially(id, () => intake.resume(id, validate(resumeSchema, params))),
    )
    links.handle(PUSH_METHOD, (params, { id }) =>
      this.#serially(id, () => intake.push(id, validate(pushSchema, params))),
    )
    this.#timers = [new SilenceWatch(parts).stop, every(clock, PRUNE_EVERY_MS, () => void this.#prune())]
  }

  stop(): void {
    for (const cancel of this.#timers) cancel()
  }

  logOf(agentId: string): { history: AgentLog; timezone: string } {
    const { timezone = 'UTC' } = this.roster.about(agentId)
    return { history: new AgentLog(this.#options.store, agentId), timezone }
  }

  /** Deletes an agent's records and withdraws its publications. */
  async remove(agentId: string): Promise<void> {
    const { store, links } = this.#options
    this.roster.about(agentId)
    await this.#serially(agentId, async () => {
      links.close(agentId, 'It was removed from the fleet.')
      while (await store.commit(() => removeStep(store, this.records, agentId)));
    })
  }

  #serially<Result>(agentId: string, work: () => Promise<Result>): Promise<Result> {
    const step = (this.#busy.get(agentId) ?? Promise.resolve()).then(work, work)
    const leave = (): void => {
      if (this.#busy.get(agentId) === step) this.#busy.delete(agentId)
      this.changes.publish()
    }
    this.#busy.set(agentId, step)
    void step.then(leave, leave)
    return step
  }

  async #prune(): Promise<void> {
    const { store, timeline } = this.#options
    try {
      while (await store.commit(() => pruneStep(store, timeline.steady() - this.#keep.value)));
    } catch (error) {
      // The store has raised its own alert, and the next round tries again.
      if (!(error instanceof HerculesError)) throw error
    }
  }
}
