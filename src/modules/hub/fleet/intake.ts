import { isDeepStrictEqual } from 'node:util'
import {
  AT_START,
  type Cursors,
  cursorsOf,
  type Item,
  type Lane,
  type Push,
  type Pushed,
  type Resume,
  type Resumed,
} from '../../sync/api.ts'
import { HerculesError, messageOf } from '../../../base/errors.ts'
import { isDamage, isDiskTrouble } from '../../../base/store/connection.ts'
import type { Store } from '../../../base/store/store.ts'
import type { Uses } from '../../../base/services.ts'
import type { FleetRecords } from './records.ts'
import type { Roster } from './roster.ts'

export interface IntakeOptions extends Uses<'store' | 'timeline'> {
  readonly records: FleetRecords
  readonly roster: Roster
}

/** Stores what agents send. A batch and its cursors are one commit, and the answer waits for the disk. */
export class Intake {
  readonly #options: IntakeOptions
  readonly #store: Store

  constructor(options: IntakeOptions) {
    this.#options = options
    this.#store = options.store
  }

  resume(agent: string, resume: Resume): Promise<Resumed> {
    const { roster, records } = this.#options
    return this.#store.commit(() => {
      const lineage = this.#qualified(resume.lineage)
      const held = this.#cursorsOf(agent, lineage) ?? AT_START
      const cursors = cursorsOf(lane => startOf(lane, held[lane], resume))
      roster.noteContact(agent)
      this.#store.run(
        'UPDATE fleet_agents SET about = ?, lineage = ?, cursors = ? WHERE id = ?',
        JSON.stringify(resume.about),
        lineage,
        JSON.stringify(cursors),
        agent,
      )
      records.doubtAfter(agent, cursors)
      return { cursors, samplesHeld: held.sample }
    })
  }

  push(agent: string, push: Push): Promise<Pushed> {
    const { roster, records } = this.#options
    return this.#store.commit(() => {
      const lineage = this.#qualified(push.lineage)
      if (!isDeepStrictEqual(this.#cursorsOf(agent, lineage), push.after))
        throw new HerculesError('CONFLICT', 'The batch does not follow what the hub has. Resume first.')
      for (const item of push.items) this.#take(agent, lineage, item)
      for (const lane of push.complete) this.#alone(() => records.endDoubted(agent, lane))
      this.#store.run(
        'UPDATE fleet_agents SET cursors = ?, queue = ? WHERE id = ?',
        JSON.stringify(push.through),
        JSON.stringify(push.queue),
        agent,
      )
      return { rejected: roster.rejectedOf(agent) }
    })
  }

  #take(agent: string, lineage: string, item: Item): void {
    const { records, timeline } = this.#options
    const { lane, name } = item
    const reason = this.#alone(() => records.take(agent, lineage, item))
    const key = [agent, lane, name]
    this.#store.run('DELETE FROM fleet_rejections WHERE agent = ? AND lane = ? AND name = ?', ...key)
    if (reason === undefined) return
    const received = Math.round(timeline.steady())
    this.#store.run('INSERT INTO fleet_rejections VALUES (?, ?, ?, ?, ?)', ...key, reason, received)
    // The previous value is withdrawn, since it may be shared more widely than its owner now wants.
    if (lane === 'publication') this.#alone(() => records.withdraw(agent, name))
  }

  /** Runs one step. If it fails, only that step is undone, and the reason is returned. */
  #alone(step: () => void): string | undefined {
    let reason: string | undefined
    this.#store.run('SAVEPOINT step')
    try {
      step()
    } catch (error) {
      if (isDiskTrouble(error) || isDamage(error)) throw error
      this.#store.run('ROLLBACK TO step')
      reason = messageOf(error).slice(0, 300)
    }
    this.#store.run('RELEASE step')
    return reason
  }

  #qualified(lineage: string): string {
    return `${this.#store.get<{ generation: string }>('SELECT generation FROM fleet_state')?.generation} ${lineage}`
  }

  #cursorsOf(agent: string, lineage: string): Cursors | undefined {
    const sql = 'SELECT cursors FROM fleet_agents WHERE id = ? AND lineage = ?'
    const row = this.#store.get<{ cursors: string }>(sql, agent, lineage)
    return row && (JSON.parse(row.cursors) as Cursors)
  }
}

/**
 * An agent that does not remember sending what the hub holds may run from an old copy of its SD card. Its
 * records would be older than the hub's yet behind its cursor, so all that can change are sent again.
 */
function startOf(lane: Lane, held: number, { cursors, offered }: Resume): number {
  const changeable = lane !== 'sample' && lane !== 'action'
  return changeable && held > offered ? 0 : Math.min(held, cursors[lane])
}
