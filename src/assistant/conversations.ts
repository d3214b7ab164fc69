import { MINUTE } from '../base/duration.ts'
import { boundsOf, newestFirst, type Positioned, positioned, type Slice } from '../base/slice.ts'
import type { Store } from '../base/store/store.ts'
import type { Timeline } from '../base/store/timeline.ts'
import type { Uses } from '../base/services.ts'

const KEEP_TURNS = 2000
const TURNS_RECALLED = 6
/** Older turns are not recalled, because a word such as "it" no longer refers to them. */
const RECALLED_FOR_MS = 30 * MINUTE

export interface PastAnswer {
  readonly said: string
  readonly answer: string
  /** The turn used a private fact or lesson. */
  readonly private: boolean
  /** The answer may repeat someone else's words. */
  readonly outside: boolean
}

type Listed = { caller: string; said: string; answer: string }
type Row = Pick<PastAnswer, 'said' | 'answer'> & { private: number; outside: number }

/** Keeps recent turns, skills' answers included, so that the model can follow "and turn it off again". */
export class Conversations {
  readonly #store: Store
  readonly #timeline: Timeline

  constructor({ store, timeline }: Uses<'store' | 'timeline'>) {
    this.#store = store
    this.#timeline = timeline
  }

  add(conversation: string, turn: PastAnswer): void {
    const steady = Math.round(this.#timeline.steady())
    const flags = { private: Number(turn.private), outside: Number(turn.outside) }
    const row = { conversation, steady, ...turn, ...flags }
    this.#store.defer(() => this.#store.append('turns', row, KEEP_TURNS))
  }

  /** Deletes turns that quote a forgotten fact, so no chat or model sees it. Call it in a store change. */
  erase(text: string): void {
    this.#store.run('DELETE FROM turns WHERE instr(said, :text) OR instr(answer, :text)', { text })
  }

  /** Lists what every caller said, newest first. */
  async latest(slice: Slice, withPrivate: boolean): Promise<Positioned<Listed>[]> {
    await this.#store.flush()
    const caller = 'substr(conversation, 1, instr(conversation, char(10)) - 1) AS caller'
    return this.#store
      .all<Listed & { position: number }>(
        `SELECT id AS position, ${caller}, said, answer FROM turns WHERE private <= :private ${newestFirst('id')}`,
        { private: Number(withPrivate), ...boundsOf(slice) },
      )
      .map(positioned)
  }

  /** Returns the conversation's recent turns, oldest first. */
  async recent(conversation: string): Promise<PastAnswer[]> {
    await this.#store.flush()
    const sql =
      'SELECT said, answer, private, outside FROM turns WHERE conversation = ? AND steady > ? ORDER BY id DESC LIMIT ?'
    return this.#store
      .all<Row>(sql, conversation, this.#timeline.steady() - RECALLED_FOR_MS, TURNS_RECALLED)
      .map(row => ({ ...row, private: row.private === 1, outside: row.outside === 1 }))
      .reverse()
  }
}
