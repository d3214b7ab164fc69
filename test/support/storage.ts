import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { silentLog } from '../../src/base/log.ts'
import { SimulatedClock } from '../../src/base/simulated-clock.ts'
import { Store } from '../../src/base/store/store.ts'
import { Timeline, timelineSchema } from '../../src/base/store/timeline.ts'
import { inEnglish } from '../../src/base/messages.ts'

const scratchRoot = mkdtempSync(join(tmpdir(), 'hercules-test-'))
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }))

/** An empty folder that is removed when the test file ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratchRoot, 'folder-'))
}

/** Notices that remember what they were told. Like the real ones, they ignore a repeated `raise`. */
export function recordingNotices() {
  const told = []
  const active = new Map()
  const worded = notice => ({ ...notice, message: inEnglish(notice.message) })
  return {
    told,
    active,
    raise(notice) {
      if (!active.has(notice.key)) told.push(worded(notice))
      active.set(notice.key, worded(notice))
    },
    resolve: key => void active.delete(key),
    withdraw: key => void active.delete(key),
    announce: notice => void told.push(worded(notice)),
  }
}

/** A real store and timeline on simulated time. Pass the same `folder` and `clock` again for a restart. */
export async function openStorage(schemas, options = {}) {
  const { folder = scratchFolder(), clock = new SimulatedClock(), sync = async () => {} } = options
  const notices = recordingNotices()
  const log = silentLog
  const { freeBytes } = options
  const store = await Store.open({
    folder,
    schemas: [timelineSchema, ...schemas],
    clock,
    notices,
    log,
    sync,
    freeBytes,
  })
  const timeline = new Timeline({ store, clock, log })
  return { folder, clock, notices, log, store, timeline }
}
