import {
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { sleep } from '../../../src/base/clock.ts'
import { DATABASE_NAME } from '../../../src/base/store/database-file.ts'
import { scratchFolder } from '../../support/storage.ts'

export const failure = code => Object.assign(new Error(`${code} from the card`), { code })

const [LOG_HEADER_BYTES, FRAME_HEADER_BYTES] = [32, 24]

/** How far a log is written since it last began again, which changes its salt. `known` is an earlier answer. */
export function logEnd(file, known = { salt: '', bytes: 0 }) {
  if (!existsSync(file)) return { salt: '', bytes: 0 }
  const fd = openSync(file, 'r')
  const read = (at, length) => {
    const buffer = Buffer.alloc(length)
    readSync(fd, buffer, 0, length, at)
    return buffer
  }
  const [pageBytes, salt] = [read(8, 4).readUInt32BE(), read(16, 8).toString('hex')]
  let bytes = salt === known.salt ? known.bytes : LOG_HEADER_BYTES
  while (pageBytes > 0 && read(bytes + 8, 8).toString('hex') === salt) bytes += FRAME_HEADER_BYTES + pageBytes
  closeSync(fd)
  return { salt, bytes }
}

/** An SD card that can stall, fail and fill up, and that loses in a power cut what was never synced. */
export class Card {
  folder = scratchFolder()
  file = join(this.folder, DATABASE_NAME)
  log = `${this.file}-wal`
  /** How long each sync takes. */
  delayMs = 0
  failing = false
  /** The disk has no room left, so only what is kept in the store's reserve is saved. */
  full = false
  #synced = { salt: '', bytes: 0 }
  #wake = () => {}

  /** For `startRig`. */
  options = { folder: this.folder, sync: clock => this.#sync(clock), freeBytes: () => (this.full ? 0 : 1e9) }

  /** Ends the stall that is under way, and the ones after it. */
  recover() {
    this.delayMs = 0
    this.#wake()
  }

  /** Call it just before the kill. The result, called after it, leaves only what had reached the card by then. */
  cutPower() {
    const { salt, bytes } = this.#logEnd()
    const log = readFileSync(this.log).subarray(
      0,
      salt === this.#synced.salt ? Math.min(bytes, this.#synced.bytes) : 0,
    )
    const others = [this.file, join(this.folder, 'storage.round')].filter(existsSync)
    const saved = others.map(file => readFileSync(file))
    return () => {
      others.forEach((file, index) => writeFileSync(file, saved[index]))
      writeFileSync(this.log, log)
      rmSync(`${this.file}-shm`, { force: true })
    }
  }

  /** Overwrites the first page that holds rows of a table. */
  damage(table) {
    const db = new Sqlite(this.file)
    const page = db.prepare("SELECT * FROM dbstat WHERE name = ? AND pagetype = 'leaf'").get(table)
    db.close()
    const fd = openSync(this.file, 'r+')
    writeSync(fd, Buffer.alloc(page.pgsize, 0xff), 0, page.pgsize, page.pgoffset)
    closeSync(fd)
  }

  /** Changes the database of a stopped agent. */
  execute(sql) {
    new Sqlite(this.file).exec(sql).close()
  }

  deleteDatabase() {
    for (const suffix of ['', '-wal', '-shm']) rmSync(this.file + suffix, { force: true })
  }

  async #sync(clock) {
    const end = this.#logEnd()
    if (this.delayMs > 0) {
      await Promise.race([sleep(clock, this.delayMs), new Promise(resolve => (this.#wake = resolve))])
    }
    if (this.failing) throw failure('EIO')
    this.#synced = end
  }

  #logEnd() {
    return logEnd(this.log, this.#synced)
  }
}
