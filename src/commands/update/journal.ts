/**
 * Everything that a rollback needs is in one folder outside the package. The folder's name says how far the
 * change has come. Each step is one rename, so a power cut leaves it either before the step or after.
 */
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readIfThere, syncPath, writeWhole } from '../../base/files.ts'
import type { Machine } from './machine.ts'
import type { Role } from '../../cli/installed.ts'

/**
 * A `draft` has no effect. A `pending` change is under way, and is undone unless it becomes `done`, which
 * then replaces `previous`. `undone` holds the backups of a change that failed.
 */
export type Stage = 'draft' | 'pending' | 'done' | 'previous' | 'undone'

/** The number of migrations that each service's tables have had. */
export type Migrations = Readonly<Record<string, number>>

/** The next version reads this for `rollback`: add fields, and never change one. */
export interface Change {
  readonly kind: 'update' | 'rollback'
  readonly from: string
  readonly to: string
  readonly running: readonly Role[]
  /** This is absent until the backups are complete, and nothing is installed before then. */
  readonly backups?: readonly { readonly role: Role; readonly migrations: Migrations }[]
}

export const FILES = { tree: 'program', from: 'from.deb', to: 'to.deb', recover: 'recover' } as const
export const SAVED_COMMAND = `${FILES.tree}/usr/lib/hercules-edge/dist/cli/main.js`

const RECORD = 'change.json'
const UNIT = 'hercules-edge-recover.service'
const PACKAGED_UNITS = 'usr/lib/systemd/system'
/** systemd prefers a unit here to the package's, and dpkg never writes here. */
const LOCAL_UNITS = 'usr/local/lib/systemd/system'

export function workFolder(root: string): string {
  return join(root, 'var/lib/hercules-edge-update')
}

export class UpdateJournal {
  readonly #machine: Machine
  readonly #folder: string
  readonly #unit: string
  readonly #unitLink: string

  constructor(machine: Machine) {
    this.#machine = machine
    this.#folder = workFolder(machine.root)
    this.#unit = join(machine.root, LOCAL_UNITS, UNIT)
    this.#unitLink = join(machine.root, LOCAL_UNITS, 'multi-user.target.wants', UNIT)
  }

  path(stage: Stage, name = ''): string {
    return join(this.#folder, stage, name)
  }

  backup(stage: Stage, role: Role): string {
    return this.path(stage, `${role}.backup`)
  }

  read(stage: Stage): Change | undefined {
    const text = readIfThere(this.path(stage, RECORD))
    return text === undefined ? undefined : (JSON.parse(text) as Change)
  }

  write(stage: Stage, change: Change): void {
    writeWhole(this.path(stage, RECORD), JSON.stringify(change))
  }

  /** From here on, the next boot undoes the change, with the draft's copy of the program. */
  async begin(change: Change): Promise<void> {
    const script = `#!/bin/sh\nexec '${process.execPath}' "\${0%/*}/${SAVED_COMMAND}" rollback --step "$1"\n`
    writeFileSync(this.path('draft', FILES.recover), script, { mode: 0o700 })
    this.write('draft', change)
    mkdirSync(dirname(this.#unitLink), { recursive: true })
    copyFileSync(this.path('draft', join(FILES.tree, PACKAGED_UNITS, UNIT)), this.#unit)
    symlinkSync(`../${UNIT}`, this.#unitLink)
    await this.#machine.run('sync')
    this.#remove('undone')
    this.#advance('draft', 'pending')
  }

  end(outcome: 'done' | 'undone'): void {
    this.#advance('pending', outcome)
  }

  /** Finishes the clean-up after `end`, and drops a draft. Do not call it while a change is pending. */
  async tidy(): Promise<void> {
    this.#remove('draft')
    const done = this.read('done')
    if (done) {
      this.#remove('previous')
      this.#advance('done', done.kind === 'update' ? 'previous' : 'draft')
      this.#remove('draft')
    }
    for (const name of [FILES.tree, FILES.to, FILES.recover]) {
      this.#remove('previous', name)
      this.#remove('undone', name)
    }
    const wasPinned = existsSync(this.#unit)
    for (const path of [this.#unitLink, this.#unit]) rmSync(path, { force: true })
    if (wasPinned) await this.#machine.run('systemctl', 'daemon-reload')
  }

  #advance(from: Stage, to: Stage): void {
    renameSync(this.path(from), this.path(to))
    syncPath(this.#folder)
  }

  #remove(stage: Stage, name?: string): void {
    rmSync(this.path(stage, name), { recursive: true, force: true })
  }
}
