import {
  createReadStream,
  createWriteStream,
  lchownSync,
  mkdirSync,
  readdirSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { outputsSchema } from '../../control/outputs/schema.ts'
import { channelsInUse } from '../../control/history/channel-list.ts'
import { GapWriter } from '../../control/history/gap-writer.ts'
import { renewEpoch } from '../../control/history/schema.ts'
import type { Clock } from '../../base/clock.ts'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { syncPath } from '../../base/files.ts'
import { silentLog } from '../../base/log.ts'
import { DATABASE_NAME, DatabaseFile } from '../../base/store/database-file.ts'
import { lockFolder } from '../../base/store/lock.ts'
import { Store, type StoreOptions } from '../../base/store/store.ts'
import { Timeline } from '../../base/store/timeline.ts'
import { dataFolder, prepareFolder } from '../../access/data-folder.ts'
import { schemasOf } from '../../host/schemas.ts'
import { MODULES } from '../load-profile.ts'
import { LOCK_FILE, readDatabase, servicesIn, unheardNotices } from '../stored-data.ts'
import { carryLimits, carryRevocations, laterLimits } from './carry-over.ts'
import { type About, checkSeal, unpack } from './format.ts'
import { commitDraft, finishRestore, startDraft } from './swap.ts'
import { texts } from '../../control/history/texts.ts'
import { readLastProfile } from '../../base/last-profile.ts'
import { formatLocal } from '../../base/local-format.ts'
import { systemClock } from '../../base/system-clock.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print } from '../../cli/terminal.ts'

export interface RestoreOptions {
  readonly folder: string
  readonly file: string
  readonly clock: Clock
}

export interface Restored extends About {
  readonly role: 'agent' | 'hub'
  /** Where the files that were in the folder are now. */
  readonly kept: string | undefined
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { data: text, simulate: flag }, 1)
  const file = required(positionals[0], 'FILE')
  const folder = dataFolder(values.data, values.simulate, process.env)
  const { role, madeAt, kept } = await restore({ folder, file, clock: systemClock() })
  const last = readLastProfile(folder)
  const zone = last?.agent.timezone ?? 'UTC'
  print(
    `Restored ${last?.agentId ?? `the ${role}`} in ${folder}, as of ${formatLocal(madeAt, zone)} (${zone}).`,
  )
  if (kept) print(`What was there is kept in ${kept}. Delete it once all is well.`)
  if (role === 'agent') print('When the agent starts, each output waits out its rest before it switches.')
  return 0
}

/** Replaces a data folder's state with a backup's, or fails and leaves it as it was. */
export async function restore(options: RestoreOptions): Promise<Restored> {
  const { folder, file, clock } = options
  await checkSeal(file).catch((error: unknown) => {
    throw explained(error, `Cannot read ${file}`, 'Give a backup file that this user can read.')
  })
  prepareFolder(folder)
  const unlock = lockFolder(folder)
  try {
    giveToOwnerOf(folder, [join(folder, LOCK_FILE)])
    finishRestore(folder, clock.now())
    const about = await writeDraft(startDraft(folder), options).catch((error: unknown) => {
      finishRestore(folder, clock.now())
      throw error
    })
    commitDraft(folder)
    return { ...about, kept: finishRestore(folder, clock.now()) }
  } catch (error) {
    const fix = 'It needs room for the backup beside what is there now. Free some space, then try again.'
    throw explained(error, `Cannot restore into ${folder}`, fix)
  } finally {
    unlock()
  }
}

async function writeDraft(draft: string, options: RestoreOptions): Promise<Omit<Restored, 'kept'>> {
  const { folder, file, clock } = options
  const database = join(draft, DATABASE_NAME)
  await pipeline(createReadStream(file), createWriteStream(database, { mode: 0o600 }))
  const about = await unpack(database, file, ({ path, data }) => {
    mkdirSync(dirname(join(draft, path)), { recursive: true, mode: 0o700 })
    writeFileSync(join(draft, path), data, { mode: 0o600, flag: 'wx' })
  })
  const storage = {
    folder: draft,
    schemas: schemasOf('agent', MODULES),
    clock,
    notices: unheardNotices,
    log: silentLog,
  }
  // Outputs may have run since the backup. With this mark the guard has each of them rest first.
  new DatabaseFile(storage).markIncomplete()
  const isAgent = await readDatabase(draft, (_, db) => servicesIn(db).has(outputsSchema.service))
  if (isAgent) {
    const limits = laterLimits(folder, draft)
    await resumeLog(storage)
    if (limits) carryLimits(draft, limits)
  }
  carryRevocations(folder, draft)

  const work = dirname(draft)
  const written = readdirSync(work, { recursive: true, encoding: 'utf8' }).map(path => join(work, path))
  giveToOwnerOf(folder, [...written, work])
  written.forEach(syncPath)
  return { ...about, role: isAgent ? 'agent' : 'hub' }
}

/** Records the time since the backup as a gap, and starts a new epoch because `seq` values may repeat. */
async function resumeLog(options: StoreOptions): Promise<void> {
  const store = await Store.open(options)
  try {
    const timeline = new Timeline({ ...options, store })
    const gaps = new GapWriter(store)
    const { previous } = timeline
    timeline.stop()
    await store.commit(() => {
      renewEpoch({ exec: sql => store.run(sql) })
      if (!previous) return
      const detail = texts.backupEnds
      for (const channel of channelsInUse(store)) {
        gaps.open(channel, { from: previous, cause: 'storage-failed', detail })
        gaps.close(channel, timeline.stamp(), previous.provenDowntimeMs)
      }
    })
  } finally {
    // The store is abandoned, because `close` would remove the mark that says records are missing.
    await store.abandon()
  }
}

/** After `sudo hercules-edge restore`, the service's own user must still be able to read its files. */
function giveToOwnerOf(folder: string, paths: readonly string[]): void {
  const { uid, gid } = statSync(folder)
  if (process.getuid?.() === 0 && uid !== 0) for (const path of paths) lchownSync(path, uid, gid)
}

function explained(error: unknown, what: string, fix: string): unknown {
  if (error instanceof HerculesError || codeOf(error) === undefined) return error
  return new HerculesError('RESTORE_FAILED', `${what} (${messageOf(error)}). ${fix}`)
}
