import { copyFileSync, existsSync, mkdirSync, statfsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { SECOND } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { install, installedPackage, reinstall, versionsAre, waitForDpkg } from './dpkg.ts'
import { type Change, FILES, SAVED_COMMAND, UpdateJournal } from './journal.ts'
import type { Machine } from './machine.ts'
import { installedBytes, repack } from './repack.ts'
import { folderOf, ROLES, runningServices, startAndWatch, systemctl, TRIAL_MS } from './services.ts'
import { checksumBeside, refused, sha256Of, type Verified, verifyPackage } from './verify.ts'
import { type Role, SERVICES } from '../../cli/installed.ts'
import type { DataKeeper } from './data-keeper.ts'

/** This much is kept free, so that the services can still save when the update uses the most space. */
const SPARE_BYTES = 50e6

/**
 * Changes the installed version. `update` and `rollback` never clean up after a failure: `undo` does, from the
 * saved copy of the program, so a failed check, a crash and a power cut all take the same way back.
 * The caller holds the lock.
 */
export class Updater {
  readonly #machine: Machine
  readonly #data: DataKeeper
  readonly #journal: UpdateJournal

  constructor(machine: Machine, data: DataKeeper) {
    this.#machine = machine
    this.#data = data
    this.#journal = new UpdateJournal(machine)
  }

  async update(file: string, sha256?: string): Promise<void> {
    const machine = this.#machine
    const installed = await this.#settledVersion()
    const checksum = sha256 ?? checksumBeside(file)
    const target = await verifyPackage(machine, file, checksum)
    if (!(await versionsAre(machine, target.version, '>>', installed))) {
      const versions = `${file} is version ${target.version}, and ${installed} is installed.`
      throw refused(`${versions} Give a newer one, or use "hercules-edge rollback".`)
    }
    machine.say(
      checksum
        ? 'The package matches its checksum. That shows that it is whole, not who made it.'
        : `The package can be read, but there is no checksum to compare. Its SHA-256 is ${target.sha256}.`,
    )
    await this.#change('update', target, [])
    machine.say(`Updated to ${target.version}. "hercules-edge rollback" goes back to ${installed}.`)
  }

  async rollback({ restoreData }: { restoreData: boolean }): Promise<void> {
    const installed = await this.#settledVersion()
    const last = this.#journal.read('previous')
    if (last?.to !== installed) {
      const message = `There is nothing to go back to: ${installed} was not installed by "hercules-edge update".`
      throw new HerculesError('NO_PREVIOUS_VERSION', message)
    }
    const unfit = await this.#unfitData(last)
    if (unfit.length > 0 && !restoreData) {
      throw new HerculesError(
        'DATA_MIGRATED',
        `${last.from} cannot read the data of the ${unfit.join(' and the ')} as it is now. ` +
          'Add --restore-data to go back to the data from before the update too. ' +
          'What was recorded since then leaves the log, and is kept in a folder beside it.',
      )
    }
    const target = await verifyPackage(this.#machine, this.#journal.path('previous', FILES.from))
    await this.#change('rollback', target, unfit)
    this.#machine.say(`Went back to ${target.version}${unfit.length > 0 ? '' : ', with all the data'}.`)
  }

  /** Undoes the pending change, however far it or an earlier `undo` came. */
  async undo({ atBoot }: { atBoot: boolean }): Promise<void> {
    const [machine, journal] = [this.#machine, this.#journal]
    const change = journal.read('pending')
    if (!change) return
    machine.say(`The ${change.kind} to ${change.to} did not finish. Going back to ${change.from}.`)
    if (change.backups) {
      await systemctl(machine, ['stop'], await runningServices(machine))
      await this.#makeOutputsSafe()
      await reinstall(machine, journal.path('pending', FILES.from))
      await this.#restore('pending', await this.#unfitData(change))
      await machine.run('systemctl', 'daemon-reload')
    }
    // The start does not block, because at boot the services wait for this process to end.
    await systemctl(machine, ['start', '--no-block'], change.running)
    journal.end('undone')
    await journal.tidy()
    machine.say(`Went back to ${change.from}.`)
    if (atBoot || change.running.length === 0) return
    await startAndWatch(machine, change.running, 0)
    machine.say(`${change.from} is running again.`)
  }

  async #settledVersion(): Promise<string> {
    if (this.#journal.read('pending')) {
      const message = 'An earlier update was left unfinished, and is undone first. Then run this again.'
      throw new HerculesError('UPDATE_UNFINISHED', message)
    }
    await this.#journal.tidy()
    return (await installedPackage(this.#machine)).version
  }

  async #change(kind: Change['kind'], target: Verified, toRestore: readonly Role[]): Promise<void> {
    const [machine, journal] = [this.#machine, this.#journal]
    const change = await this.#prepare(kind, target).catch(async (error: unknown) => {
      await journal.tidy()
      throw error
    })
    const { running } = change
    machine.say('Stopping the services and backing up the data.')
    await systemctl(machine, ['stop'], running)
    const backups = []
    for (const role of ROLES) {
      const folder = folderOf(machine, role)
      if (this.#data.bytesIn(folder) === 0) continue
      backups.push({ role, migrations: await this.#data.backUp(folder, journal.backup('pending', role)) })
    }
    journal.write('pending', { ...change, backups })

    machine.say(`Installing ${target.version}.`)
    await install(machine, journal.path('pending', FILES.to))
    await this.#runInstalled('--version')
    await this.#restore('previous', toRestore)
    await machine.run('systemctl', 'daemon-reload')
    machine.say(
      running.length > 0
        ? `Starting the ${running.join(' and the ')}, and watching for ${TRIAL_MS / SECOND} seconds.`
        : 'No service was running, so none is started, and only the command itself was tried.',
    )
    await startAndWatch(machine, running, TRIAL_MS)
    journal.end('done')
    await journal.tidy()
  }

  /** Does all the work that can be done while the services still run. */
  async #prepare(kind: Change['kind'], target: Verified): Promise<Change> {
    const [machine, journal] = [this.#machine, this.#journal]
    await waitForDpkg(machine)
    const { control, version } = await installedPackage(machine)
    mkdirSync(journal.path('draft'), { recursive: true })
    await this.#needRoom(target)
    machine.say(`Saving a copy of ${version}.`)
    const copy = journal.path('draft', FILES.to)
    copyFileSync(target.file, copy)
    if ((await sha256Of(copy)) !== target.sha256) {
      throw refused(`${target.file} changed while it was read. Wait until it is whole, then try again.`)
    }
    await repack(machine, control, journal.path('draft', FILES.tree), journal.path('draft', FILES.from))
    await machine.run(process.execPath, journal.path('draft', SAVED_COMMAND), '--version')
    const change = { kind, from: version, to: target.version, running: await runningServices(machine) }
    await journal.begin(change)
    return change
  }

  /** Checks for room to copy, pack and unpack the old program, and to back up and restore the data. */
  async #needRoom(target: Verified): Promise<void> {
    const machine = this.#machine
    const folders = ROLES.map(role => folderOf(machine, role)).filter(existsSync)
    const dataBytes = folders.reduce((sum, folder) => sum + this.#data.bytesIn(folder), 0)
    const needed = target.bytes + 3 * (await installedBytes(machine)) + 2 * dataBytes + SPARE_BYTES
    for (const place of [this.#journal.path('draft'), join(machine.root, 'usr/lib'), ...folders]) {
      const { bavail, bsize } = statfsSync(place)
      if (bavail * bsize >= needed) continue
      const [need, free] = [Math.ceil(needed / 1e6), Math.floor((bavail * bsize) / 1e6)]
      const message = `This needs ${need} MB, with room to go back, and the disk of ${place} has ${free} MB.`
      throw new HerculesError('NO_ROOM', `${message} Free some space.`)
    }
  }

  /** Lists the roles whose data the earlier version cannot read. The rest is kept, so no record is lost. */
  async #unfitData({ backups = [] }: Change): Promise<Role[]> {
    const unfit: Role[] = []
    for (const { role, migrations } of backups) {
      if (!(await this.#data.fits(folderOf(this.#machine, role), migrations))) unfit.push(role)
    }
    return unfit
  }

  /** Restores with the reinstalled version that made the backup, since a later one would migrate it. */
  async #restore(stage: 'pending' | 'previous', roles: readonly Role[]): Promise<void> {
    for (const role of roles) {
      const [file, folder] = [this.#journal.backup(stage, role), folderOf(this.#machine, role)]
      this.#machine.say((await this.#runInstalled('restore', file, '--data', folder)).trim())
    }
  }

  /** The unit also makes outputs safe when it stops, but it uses the version that has just failed. */
  async #makeOutputsSafe(): Promise<void> {
    const folder = folderOf(this.#machine, 'agent')
    if (this.#data.bytesIn(folder) === 0) return
    const { uid, gid } = statSync(folder)
    const asOwner = [`--reuid=${uid}`, `--regid=${gid}`, '--init-groups']
    const command = [process.execPath, this.#journal.path('pending', SAVED_COMMAND)]
    const profile = join(this.#machine.root, SERVICES.agent.profile)
    await this.#machine
      .run('setpriv', ...asOwner, ...command, 'safe-state', profile, '--data', folder)
      .catch((error: unknown) => this.#machine.say(`The outputs may not be safe yet. ${messageOf(error)}`))
  }

  #runInstalled(...args: string[]): Promise<string> {
    return this.#machine.run(join(this.#machine.root, 'usr/bin/hercules-edge'), ...args)
  }
}
