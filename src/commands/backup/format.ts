/**
 * A backup is a copy of the database with two more tables, followed by the SHA-256 of all that. SQLite's own
 * check finds broken structure but not a changed value, and it ignores what follows the last page.
 */
import { createHash } from 'node:crypto'
import { appendFileSync, createReadStream, statSync, truncateSync } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import Sqlite, { type Database } from 'better-sqlite3'
import { HerculesError } from '../../base/errors.ts'
import { VERSION } from '../../base/package.ts'
import { isDamage } from '../../base/store/connection.ts'
import { schemasOf } from '../../host/schemas.ts'
import { MODULES } from '../load-profile.ts'
import { checkIntegrity, closing, isTooNew, servicesIn } from '../stored-data.ts'
import { isStateFile } from './contents.ts'

/** "HEBK", kept where SQLite's header has room for the kind of file and the version of its format. */
const APPLICATION_ID = 0x4845424b
const FORMAT = 1
const HEADER = { bytes: 100, formatAt: 60, applicationAt: 68 }
const DIGEST_BYTES = 32

export interface About {
  /** The version of Hercules Edge that made it. */
  readonly version: string
  readonly madeAt: number
}

export interface SavedFile {
  readonly path: string
  readonly data: Buffer
}

/** Turns a copy of the database into a backup. */
export async function pack(copy: string, about: About, files: Iterable<SavedFile>): Promise<void> {
  withCopy(copy, db => {
    leaveOutQuotations(db)
    db.pragma(`application_id = ${APPLICATION_ID}`)
    db.pragma(`user_version = ${FORMAT}`)
    db.exec(`CREATE TABLE backup_about (version TEXT NOT NULL, made_at INTEGER NOT NULL) STRICT;
      CREATE TABLE backup_files (path TEXT PRIMARY KEY, data BLOB NOT NULL) STRICT`)
    db.prepare('INSERT INTO backup_about VALUES (@version, @madeAt)').run(about)
    const insert = db.prepare('INSERT INTO backup_files VALUES (@path, @data)')
    for (const file of files) insert.run(file)
    checkIntegrity(db)
  })
  appendFileSync(copy, await digestOf(copy, statSync(copy).size))
}

/** Removes quoted words, even from free pages, so that a fact forgotten later does not live on here. */
function leaveOutQuotations(db: Database): void {
  const services = servicesIn(db)
  db.pragma('secure_delete = ON')
  for (const { service, beforeBackup } of schemasOf('agent', MODULES))
    if (beforeBackup && services.has(service)) db.exec(beforeBackup)
}

/** Checks the header and the checksum of the whole file. Error messages call the file `name`. */
export async function checkSeal(file: string, name = file): Promise<void> {
  const { size } = statSync(file)
  const header = await buffer(createReadStream(file, { end: HEADER.bytes - 1 }))
  if (size < HEADER.bytes || header.readUInt32BE(HEADER.applicationAt) !== APPLICATION_ID) {
    const message = `${name} is not a Hercules Edge backup. Give a file that "hercules-edge backup" made.`
    throw new HerculesError('NOT_A_BACKUP', message)
  }
  if (header.readUInt32BE(HEADER.formatAt) > FORMAT) throw tooNew(name)
  const sealed = size - DIGEST_BYTES
  const seal = await buffer(createReadStream(file, { start: sealed }))
  if (!seal.equals(await digestOf(file, sealed))) throw damaged(name, 'its checksum does not match')
}

/** Turns a copy of the backup `name` back into a database, and hands each of its files to `take`. */
export async function unpack(copy: string, name: string, take: (file: SavedFile) => void): Promise<About> {
  await checkSeal(copy, name)
  truncateSync(copy, statSync(copy).size - DIGEST_BYTES)
  try {
    return withCopy(copy, db => {
      checkIntegrity(db)
      const about = db.prepare<[], About>('SELECT version, made_at AS madeAt FROM backup_about').get()
      if (!about) throw damaged(name, 'it does not say who made it')
      if (isNewer(about.version) || isTooNew(db)) throw tooNew(name)
      for (const file of db.prepare<[], SavedFile>('SELECT path, data FROM backup_files').iterate()) {
        checkPath(file.path, name)
        take(file)
      }
      // The keys must not linger in the database's free pages.
      db.pragma('secure_delete = ON')
      db.exec('DROP TABLE backup_files; DROP TABLE backup_about')
      db.pragma('application_id = 0')
      db.pragma('user_version = 0')
      return about
    })
  } catch (error) {
    const isMalformed = error instanceof Sqlite.SqliteError && error.code === 'SQLITE_ERROR'
    throw isDamage(error) || isMalformed ? damaged(name, 'its database cannot be read') : error
  }
}

/** A copy is thrown away if anything fails, so it needs no journal on the disk. */
function withCopy<Result>(file: string, use: (db: Database) => Result): Result {
  return closing(new Sqlite(file, { fileMustExist: true }), db => {
    db.pragma('journal_mode = MEMORY')
    db.pragma('synchronous = OFF')
    return use(db)
  })
}

async function digestOf(file: string, bytes: number): Promise<Buffer> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(file, { end: bytes - 1 })) hash.update(chunk as Buffer)
  return hash.digest()
}

function checkPath(path: string, name: string): void {
  const staysInside = path.split('/').every(part => !['', '.', '..'].includes(part) && !part.includes('\0'))
  if (staysInside && isStateFile(path)) return
  const problem = `${name} holds ${JSON.stringify(path.slice(0, 80))}, which no backup may write.`
  throw new HerculesError('BAD_BACKUP', `${problem} It has been altered: use another backup.`)
}

function isNewer(version: string): boolean {
  const release = (text: string): string => text.replace(/[-+].*/, '')
  return release(version).localeCompare(release(VERSION), 'en', { numeric: true }) > 0
}

function tooNew(name: string): HerculesError {
  const message = `${name} was made by a newer Hercules Edge than this one (${VERSION}). Update, then restore it.`
  return new HerculesError('BACKUP_TOO_NEW', message)
}

function damaged(name: string, sign: string): HerculesError {
  const message = `${name} is damaged or cut short: ${sign}. Copy it again, or use another backup.`
  return new HerculesError('BAD_BACKUP', message)
}
