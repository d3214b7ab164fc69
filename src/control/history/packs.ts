/**
 * A row of `sample_packs` holds a few consecutive samples of one block. A row for each sample would take
 * twice the room, and the card pays for room four times: in the log and in the file, when added and when deleted.
 */
import type { Reader, Store } from '../../base/store/store.ts'

export const SAMPLES_PER_PACK = 16
/** Little-endian: slot (u16), index (u16), ms after the pack's `at` (u16), value (f64; NaN is a failed read). */
const SAMPLE_BYTES = 14
const LONGEST_PACK_MS = 0xffff

export interface Packed {
  /** Orders the samples of all channels. */
  readonly id: number
  /** The number that stands for the channel within the block. */
  readonly slot: number
  /** Counts the channel's samples within the block, from 0. */
  readonly index: number
  /** The time as it was stamped, before any correction of the clock. */
  readonly at: number
  readonly value: number | null
}

/** Whether `next` may join the samples that wait to be saved together. */
export function hasRoom(pack: readonly Packed[], next: Packed): boolean {
  return pack.length < SAMPLES_PER_PACK && next.at - (pack[0] ?? next).at <= LONGEST_PACK_MS
}

export function savePack(store: Store, pack: readonly Packed[]): void {
  const [first] = pack
  if (!first) return
  const data = Buffer.allocUnsafe(pack.length * SAMPLE_BYTES)
  let offset = 0
  for (const { slot, index, at, value } of pack) {
    offset = data.writeUInt16LE(slot, offset)
    offset = data.writeUInt16LE(index, offset)
    offset = data.writeUInt16LE(at - first.at, offset)
    offset = data.writeDoubleLE(value ?? NaN, offset)
  }
  store.run('INSERT INTO sample_packs VALUES (?, ?, ?)', first.id + pack.length - 1, first.at, data)
}

/** The samples from one id to another, both included: of one slot, or of all. */
export function readSamples(reader: Reader, firstId: number, lastId: number, onlySlot?: number): Packed[] {
  const packs = reader.all<{ last_id: number; at: number; data: Buffer }>(
    'SELECT * FROM sample_packs WHERE last_id >= ? AND last_id < ? ORDER BY last_id',
    firstId,
    lastId + SAMPLES_PER_PACK,
  )
  const samples: Packed[] = []
  for (const { last_id, at, data } of packs) {
    let id = last_id - data.length / SAMPLE_BYTES + 1
    for (let offset = 0; offset < data.length; offset += SAMPLE_BYTES, id++) {
      const slot = data.readUInt16LE(offset)
      if (id < firstId || id > lastId || slot !== (onlySlot ?? slot)) continue
      const value = data.readDoubleLE(offset + 6)
      samples.push({
        id,
        slot,
        index: data.readUInt16LE(offset + 2),
        at: at + data.readUInt16LE(offset + 4),
        value: Number.isNaN(value) ? null : value,
      })
    }
  }
  return samples
}
