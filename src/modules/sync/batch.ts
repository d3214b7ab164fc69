import { readAfter } from '../../control/history/cursor.ts'
import { type Cursors, type Item, MAX_ITEMS, RECORD_LANES, type RecordLane } from './protocol/batch.ts'
import type { Reader } from '../../base/store/store.ts'
import { BODIES, spanBody, type Wanted } from './bodies.ts'
import { entriesAfter, type LogEnds } from './change-log.ts'

/** A full batch is some 30 kB compressed, so an alert waits only seconds behind one on the worst mobile link. */
const FULL_AT_LENGTH = 128 * 1024
const MOST_SAMPLES = 4000
const MOST_ITEMS = MAX_ITEMS / 2

export interface Batch {
  readonly items: Item[]
  readonly through: Cursors
  readonly complete: RecordLane[]
}

/** Gathers what follows the cursors, the most urgent lane first, and nothing beyond `ends`. */
export function nextBatch(reader: Reader, after: Cursors, ends: LogEnds, wanted: Wanted): Batch {
  const { items, through, complete }: Batch = { items: [], through: { ...after }, complete: [] }
  let length = 0
  const hasRoom = (): boolean => length < FULL_AT_LENGTH && items.length < MOST_ITEMS
  const add = (item: Item): void => {
    items.push(item)
    length += item.body?.length ?? 0
  }

  for (const lane of RECORD_LANES) {
    const entries = entriesAfter(reader, lane, after[lane], MOST_ITEMS)
    for (const { ref, name, position } of entries) {
      if (position > ends.records || !hasRoom()) break
      const body = BODIES[lane](reader, ref, wanted)
      if (body !== undefined) add({ lane, name, position, body })
      through[lane] = position
    }
    if (entries.length < MOST_ITEMS && entries.every(entry => entry.position <= through[lane]))
      complete.push(lane)
  }

  const last = Math.min(ends.samples, after.sample + MOST_SAMPLES)
  while (through.sample < last && hasRoom()) {
    const { stretches, end } = readAfter(reader, through.sample, last)
    for (const stretch of stretches.filter(({ channel }) => wanted(channel))) {
      const name = `${stretch.channel} ${stretch.epoch} ${stretch.block}`
      add({ lane: 'sample', name, position: end, body: spanBody(stretch) })
    }
    through.sample = end
  }
  return { items, through, complete }
}
