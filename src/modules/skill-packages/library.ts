/** Every change to an agent's packages: checked, tested, saved and announced, one at a time. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import type { Clock } from '../../base/clock.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { Binding } from './binding.ts'
import { BoundSkill } from './bound-skill.ts'
import { asJson, type Bundle, checkName, type Files, MAX_VERSION, readBundle, sameFiles } from './bundle.ts'
import type { Catalogue } from './catalogue.ts'
import type { Examiner } from './examiner.ts'
import { exampleOf } from './example.ts'
import { readFolder, signatureOf } from './folder.ts'
import { type Package, readPackage } from './package.ts'
import { currentOf, type History, type PackageStore } from './package-store.ts'
import type { TestResult } from './trial.ts'

const MAX_PACKAGES = 100
const VERSIONS_KEPT = 10

export interface LibraryOptions {
  readonly store: PackageStore
  readonly catalogue: Catalogue
  readonly clock: Clock
  readonly profile: () => BaseProfile
  readonly examiner: Examiner
  readonly announce: () => void
}

export interface ImportOptions {
  /** The device for each need that several would fit. */
  readonly devices?: Binding | undefined
  /** More tests, as in tests.json, which stay on this agent. */
  readonly tests?: readonly object[] | undefined
  /** It may take the place of a skill that was written here. */
  readonly replace?: boolean | undefined
}

export interface Taken {
  readonly name: string
  readonly version: number
}

export class Library {
  readonly #options: LibraryOptions
  /** Each folder's signature when it was last judged, and at the last look. */
  readonly #judged = new Map<string, string>()
  readonly #queue = new SerialQueue()
  #glimpsed = new Map<string, string>()

  constructor(options: LibraryOptions) {
    this.#options = options
  }

  /** Whether the last look found a folder. */
  get sawAny(): boolean {
    return this.#glimpsed.size > 0
  }

  /** Takes or refuses what was edited by hand. A `patient` look leaves a folder that is still changing. */
  look({ patient = false } = {}): Promise<void> {
    return this.#queue.run(async () => {
      const { store, catalogue, profile } = this.#options
      const before = this.#glimpsed
      const present = new Map(store.names().map(name => [name, signatureOf(store.folderOf(name))]))
      this.#glimpsed = present
      for (const { name } of catalogue.entries) {
        if (!present.has(name) && !(patient && before.has(name))) this.#remove(name)
      }
      for (const [name, signature] of present) {
        if (signature === this.#judged.get(name) || (patient && signature !== before.get(name))) continue
        this.#judged.set(name, signature)
        if (!catalogue.entryOf(name)) catalogue.load(name, undefined, profile())
        await this.#takeEdit(name).catch((error: unknown) => catalogue.markEdit(name, messageOf(error)))
      }
    })
  }

  /** An edit that was refused may fit now that the profile or another package has changed. */
  reconsider(): void {
    for (const { name, refused } of this.#options.catalogue.entries) if (refused) this.#judged.delete(name)
  }

  create(name: string, withPrompt: boolean): Promise<Taken> {
    return this.#queue.run(() => {
      const { store, profile } = this.#options
      if (store.names().includes(checkName(name))) {
        throw new HerculesError('CONFLICT', `There is already a skill ${name}. Choose another name.`)
      }
      return this.#take(name, exampleOf(name, profile(), withPrompt), { unpack: true })
    })
  }

  /** A package of the same name gets a new version, which keeps its devices and can be rolled back. */
  install(bundle: unknown, options: ImportOptions = {}): Promise<Taken> {
    return this.#queue.run(() => {
      const { name, version, files } = this.#localised(bundle, options)
      return this.#take(name, files, { unpack: true, atLeast: version })
    })
  }

  /** Throws whatever `install` would, and changes nothing. Resolves to the devices that the skill would get. */
  rehearse(bundle: unknown, options: ImportOptions = {}): Promise<Binding> {
    return this.#queue.run(async () => {
      const { name, files } = this.#localised(bundle, options)
      return (await this.#options.examiner.approve(name, files)).binding
    })
  }

  /** By default, to the version before the one in force. */
  rollback(name: string, to?: number): Promise<Taken> {
    return this.#queue.run(async () => {
      const { history, refused } = this.#options.catalogue.get(name)
      const { current = 0, versions = [] } = history ?? {}
      // After a refused edit, the step back is to the version that is still in force.
      const target = versions.findLast(({ version }) =>
        to === undefined ? version < current || (version === current && refused) : version === to,
      )
      if (!target) {
        const kept = versions.map(({ version }) => version).join(', ') || 'none'
        throw new HerculesError(
          'NOT_FOUND',
          `${name} has no ${to ? `version ${to}` : 'earlier version'}. Kept: ${kept}.`,
        )
      }
      await this.#options.examiner.approve(name, target.files, target.binding)
      return this.#save(name, { current: target.version, versions }, target.files)
    })
  }

  /** A new version from whole files, `local.json` included, so a skill that was written here stays so. */
  revise(name: string, files: Files): Promise<Taken> {
    return this.#queue.run(() => this.#take(name, files, { unpack: true }))
  }

  remove(name: string): Promise<void> {
    return this.#queue.run(() => this.#remove(this.#options.catalogue.get(name).name))
  }

  /** Tests these files, or else the folder as it is now, and changes nothing. */
  test(name: string, files?: Files): Promise<TestResult[]> {
    return this.#queue.run(async () => {
      const { store, catalogue } = this.#options
      const before = currentOf(catalogue.get(name).history)?.binding
      return (await this.#options.examiner.examine(name, files ?? readFolder(store.folderOf(name)), before))
        .results
    })
  }

  read(name: string, files: Files): Package {
    return readPackage(name, files, this.#options.profile())
  }

  /** The skill as it would run on this agent. */
  bound(name: string, files: Files, before?: Binding): BoundSkill {
    return new BoundSkill(this.read(name, files), this.#options.profile(), before)
  }

  /** Resolves once no change is under way. */
  settled(): Promise<unknown> {
    return this.#queue.finished()
  }

  #localised(given: unknown, { devices = {}, tests, replace }: ImportOptions): Bundle {
    const bundle = readBundle(given)
    const { catalogue, store } = this.#options
    const { name } = bundle
    const current = currentOf(catalogue.entryOf(name)?.history)
    const wasImported = current && this.read(name, current.files).local.imported
    if (store.names().includes(name) && !wasImported && !replace) {
      const fix = 'Rename its folder, or import with --replace.'
      throw new HerculesError('CONFLICT', `This agent has a skill ${name} that was written here. ${fix}`)
    }
    const filesWith = (chosen: Binding): Files => ({
      ...bundle.files,
      'local.json': asJson({ imported: true, devices: chosen, tests }),
    })
    const { binding } = this.bound(name, filesWith(devices), current?.binding)
    return { ...bundle, files: filesWith(binding) }
  }

  async #takeEdit(name: string): Promise<void> {
    const { store, catalogue } = this.#options
    const files = readFolder(store.folderOf(name))
    const current = currentOf(catalogue.get(name).history)
    if (current && sameFiles(current.files, files)) catalogue.markEdit(name, undefined)
    else await this.#take(name, files, { unpack: false })
  }

  async #take(
    name: string,
    files: Files,
    { unpack, atLeast = 1 }: { unpack: boolean; atLeast?: number },
  ): Promise<Taken> {
    const { catalogue, clock } = this.#options
    const history = catalogue.entryOf(name)?.history
    if (!history && catalogue.entries.filter(it => it.history).length >= MAX_PACKAGES) {
      throw new HerculesError('CONFLICT', `There are already ${MAX_PACKAGES} skills. Remove one.`)
    }
    const current = currentOf(history)
    const { binding } = await this.#options.examiner.approve(name, files, current?.binding)
    if (history && current && sameFiles(current.files, files)) return this.#save(name, history, files)
    const older = history?.versions ?? []
    const version = Math.max(atLeast, ...older.map(it => it.version + 1))
    if (version > MAX_VERSION) {
      throw new HerculesError(
        'CONFLICT',
        `${name} has run out of version numbers. Remove it, and add it again.`,
      )
    }
    // The version in force is kept even if it is the oldest, so that this change can be undone.
    const dropped = older.length < VERSIONS_KEPT ? undefined : older.find(it => it !== current)
    const versions = [
      ...older.filter(it => it !== dropped),
      { version, at: isoTime(clock.now()), files, binding },
    ]
    return this.#save(name, { current: version, versions }, unpack ? files : undefined)
  }

  #save(name: string, history: History, files: Files | undefined): Taken {
    const { store, catalogue, profile, announce } = this.#options
    store.save(name, history, files)
    catalogue.load(name, history, profile())
    this.reconsider()
    announce()
    return { name, version: history.current }
  }

  #remove(name: string): void {
    const { store, catalogue, announce } = this.#options
    store.remove(name)
    catalogue.delete(name)
    this.#judged.delete(name)
    this.reconsider()
    announce()
  }
}
