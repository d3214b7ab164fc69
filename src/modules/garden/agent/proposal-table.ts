import type { Item } from '../protocol/item.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import { clipped } from '../../../base/clipped.ts'
import { type Activity, ageOf, MAX_ACTIVITY_ROWS } from '../../sync/api.ts'
import type { Uses } from '../../../base/services.ts'
import { texts } from '../texts.ts'

const KEEP_ROWS = 2000
const LISTED_AT_MOST = 200
const TITLE_LENGTH = 100

export type State = Activity['proposals'][number]['state']

export interface Proposal extends Pick<Item, 'kind' | 'source_agent' | 'title'> {
  readonly proposal_id: string
  readonly state: State
  readonly skill_id: string
  readonly reason: string
  readonly received_at: string
  readonly decided_at: string | null
}

export interface Row {
  readonly id: string
  readonly link: string
  readonly state: State
  readonly viaHub: number
  readonly reason: string
  readonly item: string
  readonly receivedAt: number
  readonly decidedAt: number | null
  readonly expiresSteady: number
  /** The devices on which a skill passed its tests, as JSON. */
  readonly devices: string
}

/** Proposals as they are stored. The accepted ones stay, as the log of imports. */
export class ProposalTable {
  readonly #parts: Uses<'store' | 'timeline' | 'clock'>

  constructor(parts: Uses<'store' | 'timeline' | 'clock'>) {
    this.#parts = parts
  }

  list(): Proposal[] {
    const sql = 'SELECT * FROM garden_proposals ORDER BY seq DESC LIMIT ?'
    return this.#parts.store.all<Row>(sql, LISTED_AT_MOST).map(row => this.view(row))
  }

  /** What became of the hub's own offers, newest first. */
  fromHub(): Activity['proposals'] {
    const { store, clock } = this.#parts
    const sql = `SELECT id, link, item ->> 'title' AS title, state, receivedAt, expiresSteady FROM garden_proposals
      WHERE viaHub ORDER BY seq DESC LIMIT ?`
    return store.all<Row & { title: string }>(sql, MAX_ACTIVITY_ROWS).map(row => ({
      skillId: row.link,
      proposalId: row.id,
      title: clipped(row.title, TITLE_LENGTH),
      state: this.stateOf(row),
      agoMs: ageOf(row.receivedAt, clock.now()),
    }))
  }

  /** Call it only inside a store change. */
  put(row: Row): void {
    const { store } = this.#parts
    store.run('DELETE FROM garden_proposals WHERE id = ?', row.id)
    const { lastInsertRowid } = store.run(
      `INSERT INTO garden_proposals
         VALUES (NULL, :id, :link, :state, :viaHub, :reason, :item, :receivedAt, :decidedAt, :expiresSteady, :devices)`,
      row,
    )
    store.run(
      "DELETE FROM garden_proposals WHERE seq <= ? AND state != 'accepted'",
      Number(lastInsertRowid) - KEEP_ROWS,
    )
  }

  /** Call it only inside a store change. */
  mark({ id }: Row, state: State): void {
    const { store, clock } = this.#parts
    const sql = 'UPDATE garden_proposals SET state = ?, decidedAt = ? WHERE id = ?'
    store.run(sql, state, Math.round(clock.now()), id)
  }

  pending(): Row[] {
    const sql = "SELECT * FROM garden_proposals WHERE state = 'pending' AND expiresSteady > ?"
    return this.#parts.store.all(sql, this.#parts.timeline.steady())
  }

  find(id: string): Row | undefined {
    return this.#parts.store.get('SELECT * FROM garden_proposals WHERE id = ?', id)
  }

  row(id: string): Row {
    const row = this.find(id)
    if (row) return row
    throw new HerculesError('NOT_FOUND', texts.noProposal)
  }

  stateOf({ state, expiresSteady }: Row): State {
    return state === 'pending' && expiresSteady <= this.#parts.timeline.steady() ? 'expired' : state
  }

  view(row: Row): Proposal {
    const { kind, source_agent, title } = itemOf(row)
    return {
      proposal_id: row.id,
      state: this.stateOf(row),
      kind,
      skill_id: row.link,
      source_agent,
      title,
      reason: row.reason,
      received_at: isoTime(row.receivedAt),
      decided_at: row.decidedAt === null ? null : isoTime(row.decidedAt),
    }
  }
}

export function itemOf(row: Row): Item {
  return JSON.parse(row.item) as Item
}
