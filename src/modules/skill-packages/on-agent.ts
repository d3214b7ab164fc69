import { join } from 'node:path'
import { placesOf } from '../../assistant/manifest.ts'
import type { Route } from '../../server/route.ts'
import { skillRoutes } from './routes.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Cancel } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import type { Binding } from './binding.ts'
import { readBundle } from './bundle.ts'
import { Catalogue, problemOf, SKILL_TROUBLE } from './catalogue.ts'
import { Examiner } from './examiner.ts'
import { type ImportOptions, Library, type Taken } from './library.ts'
import { readPackage, summaryOf } from './package.ts'
import type { ClaimCheck } from './run.ts'
import { PackageStore } from './package-store.ts'
import type { SkillSummary } from './summary.ts'
import { exportOf, sharedIn } from './views.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { describeSteps, readStep } from './steps.ts'
import type { Step } from '../../control/steps/kind.ts'
import type { Message } from '../../base/messages.ts'

const LOOK_EVERY_MS = 2 * SECOND
const LOOK_WHILE_EMPTY_MS = 15 * SECOND

export interface SkillPackages extends Running {
  readonly installed: Catalogue
  library(): Library
  /** These steps in words, with each of their names as `textOf` gives it. */
  describeSteps(steps: readonly Step[], textOf: (name: string) => string): Message
  /** The packages in force, but for private ones. */
  list(): SkillSummary[]
  /** One JSON bundle, of at most 64 KiB. It names none of this agent's devices. */
  export(name: string): object
  /** Checks a bundle's size, paths and schema, and changes nothing. */
  inspect(bundle: unknown): SkillSummary
  /** Also binds it to this agent's devices and runs its tests, and still changes nothing. */
  rehearse(bundle: unknown, options?: ImportOptions): Promise<Binding>
  /** Takes it if all of that passes. This lifts `byModel: confirm`, so a skill that switches needs approval first. */
  install(bundle: unknown, options?: ImportOptions): Promise<Taken>
  rollback(name: string, version?: number): Promise<Taken>
}

export function open(host: AgentHost): SkillPackages {
  return new Packages(host)
}

class Packages implements SkillPackages {
  readonly installed: Catalogue
  readonly routes: Route[]
  readonly #host: AgentHost
  #opened: { store: PackageStore; library: Library } | undefined
  #cancelLook: Cancel | undefined
  #lastTrouble: string | undefined

  constructor(host: AgentHost) {
    this.#host = host
    this.installed = new Catalogue({ ...host.records, claims, hasModel: () => host.model() !== undefined })
    // The packages are read here, so that they are in force before the first request.
    this.routes =
      host.folder === undefined
        ? []
        : skillRoutes({ ...this.#open(), catalogue: this.installed, isSecret: host.isOwnSecret })
  }

  library(): Library {
    return this.#open().library
  }

  describeSteps(steps: readonly Step[], textOf: (name: string) => string): Message {
    return describeSteps(
      steps.map(step => readStep(step, this.#host.profile())),
      textOf,
    )
  }

  list(): SkillSummary[] {
    if (this.#host.folder !== undefined) this.#open()
    return sharedIn(this.installed)
  }

  export(name: string): object {
    const { library } = this.#open()
    return exportOf(this.installed.get(name), library, this.#host.isOwnSecret)
  }

  inspect(bundle: unknown): SkillSummary {
    const { name, version, files } = readBundle(bundle)
    return summaryOf(readPackage(name, files, this.#host.profile()), version)
  }

  async rehearse(bundle: unknown, options?: ImportOptions): Promise<Binding> {
    return this.#open().library.rehearse(bundle, options)
  }

  async install(bundle: unknown, options?: ImportOptions): Promise<Taken> {
    return this.#open().library.install(bundle, options)
  }

  async rollback(name: string, version?: number): Promise<Taken> {
    return this.#open().library.rollback(name, version)
  }

  start(): void {
    if (this.#host.folder !== undefined) this.#lookAfter(0)
  }

  configure(profile: BaseProfile): void {
    for (const { name, history, refused } of this.installed.entries)
      this.installed.load(name, history, profile, refused)
    this.#opened?.library.reconsider()
  }

  async stop(): Promise<void> {
    this.#cancelLook?.()
    this.#cancelLook = undefined
    await this.#opened?.library.settled()
  }

  #open(): { store: PackageStore; library: Library } {
    if (this.#opened) return this.#opened
    const { folder, records, profile, announce, access } = this.#host
    if (folder === undefined)
      throw new HerculesError('STORAGE', 'This agent has no data folder to keep skills in.')
    const [store, catalogue] = [new PackageStore(join(folder, 'skills')), this.installed]
    const examiner = new Examiner({
      catalogue,
      profile,
      places: () => placesOf(access.credentials.id, profile()),
      claims,
      stage: async (...given) =>
        (await import('./test-agent.ts')).stage(this.#host.loaded().modules, ...given),
    })
    this.#opened = {
      store,
      library: new Library({ store, catalogue, examiner, clock: records.clock, profile, announce }),
    }
    this.#load(store)
    return this.#opened
  }

  /** A version in force passed its tests when it was taken, so a start runs none. */
  #load(store: PackageStore): void {
    const { records, profile, announce } = this.#host
    // Apart, since a card that has turned read-only can still be read.
    this.#despiteTrouble(() => store.recover())
    this.#despiteTrouble(() => {
      for (const name of store.names()) this.installed.load(name, store.historyOf(name), profile())
    })
    const troubled = this.installed.entries.filter(problemOf).map(({ name }) => SKILL_TROUBLE + name)
    for (const { key } of records.notices.active()) {
      if (key.startsWith(SKILL_TROUBLE) && !troubled.includes(key)) records.notices.resolve(key)
    }
    if (this.installed.inForce.length > 0) announce()
  }

  #lookAfter(ms: number): void {
    this.#cancelLook = this.#host.records.clock.after(ms, () => void this.#look())
  }

  async #look(): Promise<void> {
    const { library } = this.#open()
    await library.look({ patient: true }).catch((error: unknown) => this.#warn(error))
    if (this.#cancelLook) this.#lookAfter(library.sawAny ? LOOK_EVERY_MS : LOOK_WHILE_EMPTY_MS)
  }

  #despiteTrouble(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.#warn(error)
    }
  }

  #warn(error: unknown): void {
    const trouble = messageOf(error)
    if (trouble !== this.#lastTrouble)
      this.#host.records.log.warn('The skills folder has a fault', { error: trouble })
    this.#lastTrouble = trouble
  }
}

/** A template is held to the same standard as a model's answer. */
const claims: ClaimCheck = async (profile, text, strict) => {
  const { ClaimFilter } = await import('../../assistant/planner/claims.ts')
  return new ClaimFilter(profile).vet(text, strict).removed.has('output')
}
