import type { Backlog } from '../../../base/protocol/backlog.ts'
import type { Resume, SyncedAction, SyncedAlert } from '../../sync/api.ts'
import type { MemberView } from './views.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Severity } from '../../../base/notices.ts'
import type { Positioned, Slice } from '../../../base/slice.ts'
import type { Store } from '../../../base/store/store.ts'
import type { Uses } from '../../../base/services.ts'
import type { Links } from '../links.ts'
import { texts } from '../texts.ts'

const REJECTIONS_SHOWN = 20

interface Row {
  readonly id: string
  readonly lastContact: number
  readonly about: string | null
  readonly queue: string | null
}

export interface RosterOptions extends Uses<'store' | 'timeline'> {
  readonly links: Links
}

/** The agents that have linked to this hub, and what they have told it. */
export class Roster {
  readonly #options: RosterOptions
  readonly #store: Store

  constructor(options: RosterOptions) {
    this.#options = options
    this.#store = options.store
  }

  /** Call it only inside a store change. */
  noteContact(id: string): void {
    const { timeline, links } = this.#options
    const silence = Math.round(links.silenceOf(id) ?? 0)
    this.#store.run(
      `INSERT INTO fleet_agents (id, lastContact, heard) VALUES (:id, :at, :heard)
      ON CONFLICT DO UPDATE SET lastContact = :at, heard = :heard`,
      { id, at: timeline.stamp().at - silence, heard: Math.round(timeline.steady()) - silence },
    )
  }

  list(): MemberView[] {
    return this.#store.all<Row>('SELECT * FROM fleet_agents ORDER BY id').map(row => this.#viewOf(row))
  }

  /** This and the methods below fail with NOT_FOUND for an agent that is not in the fleet. */
  member(id: string): MemberView & { rejections: { kind: string; reason: string }[] } {
    const sql =
      'SELECT lane AS kind, reason FROM fleet_rejections WHERE agent = ? ORDER BY rowid DESC LIMIT ?'
    return { ...this.#viewOf(this.#required(id)), rejections: this.#store.all(sql, id, REJECTIONS_SHOWN) }
  }

  about(id: string): Partial<Resume['about']> {
    return JSON.parse(this.#required(id).about ?? '{}') as Partial<Resume['about']>
  }

  /** Lists an agent's alerts, newest first. */
  alerts(id: string, state: 'raised' | 'past', slice: Slice): Positioned<SyncedAlert>[] {
    return this.#latest(id, `lane = 'alert' AND ${state === 'raised' ? 'open' : 'NOT open'}`, slice)
  }

  /** Lists an agent's actions, newest first. */
  actions(id: string, slice: Slice, output?: string): Positioned<SyncedAction>[] {
    const filter = "lane = 'action' AND (:output IS NULL OR subject = :output)"
    return this.#latest(id, filter, slice, { output: output ?? null })
  }

  rejectedOf(id: string): number {
    const sql = 'SELECT count(*) AS count FROM fleet_rejections WHERE agent = ?'
    return this.#store.get<{ count: number }>(sql, id)?.count ?? 0
  }

  #latest<Body>(id: string, filter: string, { limit, after }: Slice, parameters = {}): Positioned<Body>[] {
    const sql = `SELECT rowid AS position, body FROM fleet_records WHERE agent = :id AND ${filter}
      AND (:after IS NULL OR (at, rowid) < (SELECT at, rowid FROM fleet_records WHERE rowid = :after))
      ORDER BY at DESC, rowid DESC LIMIT :limit`
    return this.#store
      .all<{ position: number; body: string }>(sql, {
        ...parameters,
        limit,
        after: after ?? null,
        id: this.#required(id).id,
      })
      .map(({ position, body }) => ({ position, item: JSON.parse(body) as Body }))
  }

  #viewOf({ id, lastContact, about, queue }: Row): MemberView {
    const { links, timeline } = this.#options
    const { name, version, simulated } = JSON.parse(about ?? '{}') as Partial<Resume['about']>
    const silence = links.silenceOf(id)
    const alerts = { critical: 0, warning: 0, info: 0 }
    const raised =
      "SELECT body ->> 'severity' AS severity FROM fleet_records WHERE agent = ? AND lane = 'alert' AND open"
    for (const { severity } of this.#store.all<{ severity: Severity }>(raised, id)) alerts[severity]++
    return {
      agentId: id,
      name,
      version,
      simulated,
      online: links.isOnline(id),
      lastContact: isoTime(silence === undefined ? lastContact : timeline.stamp().at - silence),
      ...(JSON.parse(queue ?? '{}') as Partial<Backlog>),
      rejected: this.rejectedOf(id),
      alerts,
    }
  }

  #required(id: string): Row {
    const row = this.#store.get<Row>('SELECT * FROM fleet_agents WHERE id = ?', id)
    if (row) return row
    throw new HerculesError('NOT_FOUND', texts.noAgent({ id: id.slice(0, 64) }))
  }
}
