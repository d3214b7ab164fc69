/** Checks, tests, saves and announces every change to an agent's packages, one change at a time. */
import { isoTime } from '../../base/protocol/validate.ts'
import { HerculesError, textOf } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { Binding } from './binding.ts'
import { BoundSkill } from './bound-skill.ts'
import {
  asJson,
  type Bundle,
  bundleOf,
  checkName,
  type Files,
  FORMAT,
  MAX_VERSION,
  OLD_FORMAT,
  readBundle,
  sameFiles,
} from './bundle.ts'
import type { LoadedPackages } from './loaded-packages.ts'
import { exampleOf } from './example.ts'
import { readFolder, signatureOf } from './folder.ts'
import { type Package, readPackage, type SkillSummary, summaryOf } from './package.ts'
import { currentOf, type History, type PackageStore } from './package-store.ts'
import type { TestResult } from './run-tests.ts'
import { texts } from './texts.ts'
import { placesOf } from '../../assistant/manifest.ts'
import type { AgentHost } from '../../host/module.ts'
import { joined } from '../../base/texts.ts'

const MAX_PACKAGES = 100
const VERSIONS_KEPT = 10
const FAILURES_TOLD = 3

interface ImportOptions {
  /** The device to use for each need that several devices would fit. */
  readonly devices?: Binding | undefined
  /** More tests, as in tests.json, which stay on this agent. */
  readonly tests?: readonly object[] | undefined
  /** Whether the import may replace a skill that was written on this agent. */
  readonly replace?: boolean | undefined
}

interface Taken {
  readonly name: string
  readonly version: number
}

export class PackageManager {
  readonly installed: LoadedPackages
  readonly #host: AgentHost
  readonly #onDisk: PackageStore | undefined
  /** Each folder's signature when it was last accepted or refused. `#lastSeen` has the latest ones. */
  readonly #judged = new Map<string, string>()
  readonly #queue = new SerialQueue()
  #lastSeen = new Map<string, string>()

  constructor(host: AgentHost, installed: LoadedPackages, store: PackageStore | undefined) {
    this.installed = installed
    this.#host = host
    this.#onDisk = store
  }

  /** Whether the last `look` found any package's folder. */
  get sawAny(): boolean {
    return this.#lastSeen.size > 0
  }

  /** Accepts or refuses edits made by hand. With `patient`, a folder that is still changing is skipped. */
  look({ patient = false } = {}): Promise<void> {
    return this.#queue.run(async () => {
      const before = this.#lastSeen
      const present = new Map(
        this.#store.names().map(name => [name, signatureOf(this.#store.folderOf(name))]),
      )
      this.#lastSeen = present
      for (const { name } of this.installed.entries) {
        if (!present.has(name) && !(patient && before.has(name))) this.#remove(name)
      }
      for (const [name, signature] of present) {
        if (signature === this.#judged.get(name) || (patient && signature !== before.get(name))) continue
        this.#judged.set(name, signature)
        if (!this.installed.entryOf(name)) this.installed.load(name, undefined, this.#host.profile())
        await this.#takeEdit(name).catch((error: unknown) => this.installed.markEdit(name, textOf(error)))
      }
    })
  }

  /** Has refused edits checked again, since they may fit after the profile or another package changed. */
  reconsider(): void {
    for (const { name, refused } of this.installed.entries) if (refused) this.#judged.delete(name)
  }

  create(name: string, withPrompt: boolean): Promise<Taken> {
    return this.#queue.run(() => {
      if (this.#store.names().includes(checkName(name)))
        throw new HerculesError('CONFLICT', texts.nameTaken({ name }))
      return this.#take(name, exampleOf(name, this.#host.profile(), withPrompt), { unpack: true })
    })
  }

  /** The version in force as one bundle, which names none of this agent's devices. */
  export(name: string): Bundle {
    const current = currentOf(this.installed.get(name).history)
    if (!current) throw new HerculesError('CONFLICT', texts.neverPassed({ name }))
    const { private: isPrivate, isOldForm } = this.read(name, current.files)
    if (isPrivate) throw new HerculesError('FORBIDDEN', texts.isPrivate({ name }))
    const bundle = bundleOf(name, current.version, current.files, isOldForm ? OLD_FORMAT : FORMAT)
    const [file] = Object.entries(bundle.files).find(([, text]) => this.#host.isOwnSecret(text)) ?? []
    if (file) throw new HerculesError('FORBIDDEN', texts.holdsKey({ file }))
    return bundle
  }

  /** Checks a bundle's size, paths and schema, and changes nothing. */
  inspect(bundle: unknown): SkillSummary {
    const { name, version, files } = readBundle(bundle)
    return summaryOf(this.read(name, files), version)
  }

  /**
   * A package of the same name gets a new version, which keeps its devices and can be rolled back.
   * Installing lifts `byModel: confirm`, so a skill that switches needs the owner's approval first.
   */
  install(bundle: unknown, options: ImportOptions = {}): Promise<Taken> {
    return this.#queue.run(() => {
      const { name, version, files } = this.#boundHere(bundle, options)
      return this.#take(name, files, { unpack: true, atLeast: version })
    })
  }

  /** Throws whatever `install` would, and changes nothing. Resolves to the devices that the skill would get. */
  rehearse(bundle: unknown, options: ImportOptions = {}): Promise<Binding> {
    return this.#queue.run(async () => {
      const { name, files } = this.#boundHere(bundle, options)
      return this.#approve(name, files)
    })
  }

  /** Goes back to version `to`, or by default to the version before the one in force. */
  rollback(name: string, to?: number): Promise<Taken> {
    return this.#queue.run(async () => {
      const { history, refused } = this.installed.get(name)
      const { current = 0, versions = [] } = history ?? {}
      // After a refused edit, rolling back restores the folder to the version that is still in force.
      const target = versions.findLast(({ version }) =>
        to === undefined ? version < current || (version === current && refused) : version === to,
      )
      if (!target) {
        const kept = versions.map(({ version }) => version).join(', ') || texts.none
        throw new HerculesError('NOT_FOUND', texts.noVersion({ name, version: to ?? 0, kept }))
      }
      await this.#approve(name, target.files, target.binding)
      return this.#save(name, { current: target.version, versions }, target.files)
    })
  }

  /** Saves a new version from all its files, `local.json` too, so a local skill is not marked imported. */
  revise(name: string, files: Files): Promise<Taken> {
    return this.#queue.run(() => this.#take(name, files, { unpack: true }))
  }

  remove(name: string): Promise<void> {
    return this.#queue.run(() => this.#remove(this.installed.get(name).name))
  }

  /** Tests these files, or else the folder as it is now, and changes nothing. */
  test(name: string, files?: Files): Promise<TestResult[]> {
    return this.#queue.run(async () => {
      const before = currentOf(this.installed.get(name).history)?.binding
      return (await this.#examine(name, files ?? readFolder(this.#store.folderOf(name)), before)).results
    })
  }

  read(name: string, files: Files): Package {
    return readPackage(name, files, this.#host.profile())
  }

  /** The skill as it would run on this agent. */
  bound(name: string, files: Files, before?: Binding): BoundSkill {
    return new BoundSkill(this.read(name, files), this.#host.profile(), before)
  }

  /** Resolves once no change is under way. */
  settled(): Promise<unknown> {
    return this.#queue.finished()
  }

  get #store(): PackageStore {
    if (this.#onDisk) return this.#onDisk
    throw new HerculesError('STORAGE', 'This agent has no data folder to keep skills in.')
  }

  /** Throws for any fault but a failing test. `before` has the devices of the version that it would replace. */
  async #examine(
    name: string,
    files: Files,
    before?: Binding,
  ): Promise<{ binding: Binding; results: TestResult[] }> {
    const { access, profile, loaded } = this.#host
    const [{ admit }, { runTests }] = await Promise.all([import('./admission.ts'), import('./run-tests.ts')])
    const skill = this.bound(name, files, before)
    const others = this.installed.inForce.filter(other => other.package.name !== name)
    await admit(skill, others, placesOf(access.credentials.id, profile()))
    return { binding: skill.binding, results: await runTests(skill, loaded().modules) }
  }

  async #approve(name: string, files: Files, before?: Binding): Promise<Binding> {
    const { binding, results } = await this.#examine(name, files, before)
    const failures = results.flatMap(({ say, problem }) => (problem ? texts.testFails({ say, problem }) : []))
    if (failures.length === 0) return binding
    throw new HerculesError('TESTS_FAILED', joined(failures.slice(0, FAILURES_TOLD), '\n'))
  }

  #boundHere(given: unknown, { devices = {}, tests, replace }: ImportOptions): Bundle {
    const bundle = readBundle(given)
    const { name } = bundle
    const current = currentOf(this.installed.entryOf(name)?.history)
    const wasImported = current && this.read(name, current.files).local.imported
    if (this.#store.names().includes(name) && !wasImported && !replace)
      throw new HerculesError('CONFLICT', texts.writtenHere({ name }))
    const filesWith = (chosen: Binding): Files => ({
      ...bundle.files,
      'local.json': asJson({ imported: true, devices: chosen, tests }),
    })
    const { binding } = this.bound(name, filesWith(devices), current?.binding)
    return { ...bundle, files: filesWith(binding) }
  }

  async #takeEdit(name: string): Promise<void> {
    const files = readFolder(this.#store.folderOf(name))
    const current = currentOf(this.installed.get(name).history)
    if (current && sameFiles(current.files, files)) this.installed.markEdit(name, undefined)
    else await this.#take(name, files, { unpack: false })
  }

  async #take(
    name: string,
    files: Files,
    { unpack, atLeast = 1 }: { unpack: boolean; atLeast?: number },
  ): Promise<Taken> {
    const history = this.installed.entryOf(name)?.history
    if (!history && this.installed.entries.filter(it => it.history).length >= MAX_PACKAGES)
      throw new HerculesError('CONFLICT', texts.tooMany({ most: MAX_PACKAGES }))
    const current = currentOf(history)
    const binding = await this.#approve(name, files, current?.binding)
    if (history && current && sameFiles(current.files, files)) return this.#save(name, history, files)
    const older = history?.versions ?? []
    const version = Math.max(atLeast, ...older.map(it => it.version + 1))
    if (version > MAX_VERSION) throw new HerculesError('CONFLICT', texts.noNumbersLeft({ name }))
    // The version in force is kept even if it is the oldest, so that this change can be undone.
    const dropped = older.length < VERSIONS_KEPT ? undefined : older.find(it => it !== current)
    const versions = [
      ...older.filter(it => it !== dropped),
      { version, at: isoTime(this.#host.records.clock.now()), files, binding },
    ]
    return this.#save(name, { current: version, versions }, unpack ? files : undefined)
  }

  #save(name: string, history: History, files: Files | undefined): Taken {
    this.#store.save(name, history, files)
    this.installed.load(name, history, this.#host.profile())
    this.installed.markEdit(name, undefined)
    this.reconsider()
    this.#host.announce()
    return { name, version: history.current }
  }

  #remove(name: string): void {
    this.#store.remove(name)
    this.installed.delete(name)
    this.#judged.delete(name)
    this.reconsider()
    this.#host.announce()
  }
}
