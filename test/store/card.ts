import {
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { sleep } from '../../src/runtime/clock.ts'
import { DATABASE_NAME } from '../../src/store/database-file.ts'
import { scratchFolder } from '../support/storage.ts'

export const failure = code => Object.assign(new Error(`${code} from the card`), { code })

/** An SD card that can stall and fail, and that loses in a power cut what was never synced. */
export class Card {
  folder = scratchFolder()
  file = join(this.folder, DATABASE_NAME)
  log = `${this.file}-wal`
  /** How long each sync takes. */
  delayMs = 0
  failing = false
  #syncedLogBytes = 0
  #wake = () => {}

  /** For `startRig`. */
  options = { folder: this.folder, sync: clock => this.#sync(clock) }

  /** Ends the stall that is under way, and the ones after it. */
  recover() {
    this.delayMs = 0
    this.#wake()
  }

  /** Call it just before the kill. The result, called after it, leaves only what had reached the card by then. */
  cutPower() {
    const [main, log] = [readFileSync(this.file), readFileSync(this.log).subarray(0, this.#syncedLogBytes)]
    return () => {
      writeFileSync(this.file, main)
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
    const bytes = existsSync(this.log) ? statSync(this.log).size : 0
    if (this.delayMs > 0) {
      await Promise.race([sleep(clock, this.delayMs), new Promise(resolve => (this.#wake = resolve))])
    }
    if (this.failing) throw failure('EIO')
    this.#syncedLogBytes = bytes
  }
}
