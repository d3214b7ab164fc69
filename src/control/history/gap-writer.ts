import type { Store } from '../../base/store/store.ts'
import type { Correction, Stamp } from '../../base/store/timeline.ts'
import type { GapCause } from './records.ts'
import { NEXT_SAMPLE_ID } from './schema.ts'
import { inEnglish, packText, type Text } from '../../base/messages.ts'

const LONGEST_DETAIL = 300

export interface NewGap {
  readonly from: Stamp
  readonly cause: GapCause
  readonly detail: Text
  readonly lost?: number
  /** The gap lasted at least this long, whatever the clock says. */
  readonly leastMs?: number
}

/** Writes gaps, inside a change of the store. A channel has at most one open gap. */
export class GapWriter {
  readonly #store: Store
  /** Each era's clock correction is kept, as a gap can be written after its start was corrected. */
  readonly #offsets = new Map<number | null, number>()

  constructor(store: Store) {
    this.#store = store
  }

  /** Ends an open gap of another cause, and leaves one of the same cause as it is. */
  open(channel: string, gap: NewGap): void {
    if (this.#openCause(channel) === gap.cause) return
    this.close(channel, gap.from)
    this.#insert(channel, gap)
  }

  close(channel: string, to: Stamp, leastMs = 0): void {
    this.#store.run(
      `UPDATE gaps SET to_id = ${NEXT_SAMPLE_ID}, to_at = @at, to_era = @era,
        least_ms = max(least_ms, @leastMs), corrected = max(corrected, @corrected)
      WHERE channel = @channel AND to_at IS NULL`,
      { channel, leastMs: Math.round(leastMs), ...this.#settled(to) },
    )
  }

  /** Adds a gap that is over. `beforeId` is the sample that follows it, if that is not the next one. */
  add(channel: string, gap: NewGap, to: Stamp, beforeId?: number): void {
    if (beforeId === undefined && this.#openCause(channel) === 'probe-failed') this.close(channel, gap.from)
    this.#store.run(
      `UPDATE gaps SET from_id = coalesce(@beforeId, from_id), to_id = coalesce(@beforeId, from_id),
        to_at = @at, to_era = @era, corrected = max(corrected, @corrected) WHERE id = @id`,
      { id: this.#insert(channel, gap), beforeId: beforeId ?? null, ...this.#settled(to) },
    )
  }

  correct({ era, offsetMs }: Correction): void {
    this.#offsets.set(era, offsetMs)
    for (const end of ['from', 'to']) {
      this.#store.run(
        `UPDATE gaps SET ${end}_at = ${end}_at + ?, ${end}_era = NULL, corrected = 1 WHERE ${end}_era = ?`,
        offsetMs,
        era,
      )
    }
  }

  #openCause(channel: string): GapCause | undefined {
    const sql = 'SELECT cause FROM gaps WHERE channel = ? AND to_at IS NULL'
    return this.#store.get<{ cause: GapCause }>(sql, channel)?.cause
  }

  #insert(channel: string, { from, cause, detail, lost, leastMs = 0 }: NewGap): number | bigint {
    return this.#store.run(
      `INSERT INTO gaps (channel, cause, detail, detail_message, lost, from_id, from_at, from_era, least_ms, corrected)
      VALUES (@channel, @cause, @detail, @message, @lost, ${NEXT_SAMPLE_ID}, @at, @era, @leastMs, @corrected)`,
      {
        channel,
        cause,
        detail: inEnglish(detail).slice(0, LONGEST_DETAIL),
        message: packText(detail),
        lost: lost ?? null,
        leastMs: Math.round(leastMs),
        ...this.#settled(from),
      },
    ).lastInsertRowid
  }

  #settled({ at, era }: Stamp): Stamp & { corrected: number } {
    const offset = this.#offsets.get(era)
    return offset === undefined ? { at, era, corrected: 0 } : { at: at + offset, era: null, corrected: 1 }
  }
}

export function later({ at, era }: Stamp, ms: number): Stamp {
  return { at: at + ms, era }
}
