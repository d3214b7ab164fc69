import { HOUR } from '../../base/duration.ts'
import type { Store } from '../../base/store/store.ts'
import type { Correction, Stamp } from '../../base/store/timeline.ts'
import { saveChannel } from './channel-list.ts'
import { noteLostEnding } from './damage.ts'
import type { GapWriter } from './gap-writer.ts'
import { hasRoom, type Packed, savePack } from './packs.ts'
import type { ChannelInfo } from './records.ts'
import { endingBefore, finishRollups } from './rollups.ts'
import { NEXT_SAMPLE_ID } from './schema.ts'
import { headOf } from './cursor.ts'

/** Bounds the time that rolling up or reading one block holds the event loop. */
const MOST_SAMPLES_IN_BLOCK = 20_000

export interface NewSample extends Stamp {
  readonly channel: ChannelInfo
  readonly value: number | null
}

/** A channel in a block. */
interface Member {
  readonly slot: number
  count: number
}

/** The block being written. */
interface Block {
  readonly id: number
  readonly epoch: string
  readonly era: number | null
  readonly channels: Map<string, Member>
  lastId: number
  lastAt: number
}

export interface SampleWriterOptions {
  readonly store: Store
  readonly gaps: GapWriter
  readonly simulated: boolean
  readonly steady: () => number
  readonly onNewBlock: () => void
}

/** Appends samples, inside a store change. Ids and sequence numbers carry on from the database's. */
export class SampleWriter {
  readonly #options: SampleWriterOptions
  readonly #store: Store
  #block: Block | undefined
  #pack: Packed[] = []

  constructor(options: SampleWriterOptions) {
    this.#options = options
    this.#store = options.store
  }

  /** Call this first in each change: since the last one, a rollback or a new file may have undone the block. */
  resume(): void {
    this.#pack = []
    const head = headOf(this.#store)
    if (head?.epoch !== this.#block?.epoch || head?.id !== this.#block?.lastId) this.#block = undefined
  }

  append(sample: NewSample): void {
    const { at, value } = sample
    const block = this.#block && fits(this.#block, sample) ? this.#block : this.#startBlock(sample)
    const member = block.channels.get(sample.channel.id) ?? this.#join(block, sample)
    const packed = { id: ++block.lastId, slot: member.slot, index: member.count++, at, value }
    block.lastAt = at
    if (!hasRoom(this.#pack, packed)) this.save()
    this.#pack.push(packed)
  }

  /** Call this last in each change, and before writing a gap, which takes its place from the saved samples. */
  save(): void {
    savePack(this.#store, this.#pack.splice(0))
  }

  endBlock(): void {
    this.#block = undefined
    finishRollups(this.#store)
  }

  correct({ era, offsetMs }: Correction): void {
    this.#store.run(
      'UPDATE sample_blocks SET start = start + @offsetMs, correction = @offsetMs, era = NULL WHERE era = @era',
      { era, offsetMs },
    )
  }

  #startBlock({ at, era }: Stamp): Block {
    const { simulated, steady, onNewBlock } = this.#options
    this.save()
    this.endBlock()
    const row = this.#store.get<{ id: number; epoch: string }>(
      `INSERT INTO sample_blocks (id, start, era, steady, epoch, simulated)
      SELECT ${NEXT_SAMPLE_ID}, ?, ?, ?, epoch, ? FROM history_state RETURNING id, epoch`,
      at,
      era,
      Math.round(steady()),
      Number(simulated),
    )
    if (!row) throw new Error('The table history_state is empty.')
    onNewBlock()
    return (this.#block = { ...row, era, channels: new Map(), lastId: row.id - 1, lastAt: at })
  }

  #join(block: Block, sample: NewSample): Member {
    const { channel } = sample
    const ending = endingBefore(this.#store, channel.id, block.id)
    const joined = { slot: block.channels.size, count: 0 }
    if (ending?.epoch !== block.epoch) {
      this.save()
      saveChannel(this.#store, channel)
      const resumption = { channel, ending, resumed: sample, id: block.lastId + 1 }
      noteLostEnding(this.#store, this.#options.gaps, resumption)
    }
    this.#store.run(
      'INSERT INTO rollups (block, channel, slot, every, first_id, first_seq, first_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
      block.id,
      channel.id,
      joined.slot,
      channel.every,
      block.lastId + 1,
      (ending?.seq ?? 0) + 1,
      sample.at,
    )
    block.channels.set(channel.id, joined)
    return joined
  }
}

function fits(block: Block, { at, era }: Stamp): boolean {
  return (
    era === block.era &&
    at >= block.lastAt &&
    Math.floor(at / HOUR) === Math.floor(block.lastAt / HOUR) &&
    block.lastId - block.id + 1 < MOST_SAMPLES_IN_BLOCK
  )
}
