/** The packages in memory: which version of each is in force, and why one is not. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Caller } from '../../access/caller.ts'
import type { Capability } from '../../base/protocol/manifest.ts'
import { HerculesError, textOf } from '../../base/errors.ts'
import type { InstalledSkills, Matched } from '../../assistant/skills/installed.ts'
import { isPutAsOrder } from '../../assistant/grammar/mood.ts'
import { askingFirst, BoundSkill, unclear } from './bound-skill.ts'
import { readPackage } from './package.ts'
import { currentOf, type History } from './package-store.ts'
import { hear } from '../../assistant/triggers/words.ts'
import { alphabetically } from '../../base/order.ts'
import type { Records } from '../../control/records.ts'
import { texts } from './texts.ts'
import { type Text, word } from '../../base/messages.ts'

const SKILL_TROUBLE = 'skill:'

export interface Entry {
  readonly name: string
  readonly history: History | undefined
  /** This is undefined if no version was ever accepted, or the current one does not fit the profile. */
  readonly skill: BoundSkill | undefined
  /** Why the current version does not run. */
  readonly unfit: Text | undefined
  /** Why the last edit of the folder was refused. */
  readonly refused: Text | undefined
}

interface Options extends Pick<Records, 'notices' | 'log'> {
  readonly hasModel: () => boolean
}

export class LoadedPackages implements InstalledSkills {
  readonly #entries = new Map<string, Entry>()
  /** The packages whose folder this run has checked. Any other may still hold a bad edit. */
  readonly #checked = new Set<string>()
  readonly #options: Options

  constructor(options: Options) {
    this.#options = options
  }

  get entries(): Entry[] {
    return [...this.#entries.values()].sort((a, b) =>
      alphabetically(a.name.toLowerCase(), b.name.toLowerCase()),
    )
  }

  get inForce(): BoundSkill[] {
    return this.entries.flatMap(({ skill }) => skill ?? [])
  }

  /** Lists the skills offered to peers. Prompt skills are left out if this agent has no model. */
  capabilities(): Capability[] {
    return this.inForce
      .filter(({ package: it }) => !it.private && (it.prompt === undefined || this.#options.hasModel()))
      .map(({ capability }) => capability)
  }

  find(text: string, caller: Caller): Matched | undefined {
    if (this.#entries.size === 0) return undefined
    const said = hear(text)
    const [only, rival] = this.inForce
      .filter(skill => caller.can('read_private') || !skill.package.private)
      .flatMap(skill => {
        const matched = skill.match(said)
        if (!matched) return []
        return skill.package.switchesOutputs && !isPutAsOrder(text) ? askingFirst(matched) : matched
      })
    // After devices are renamed, two skills can match one sentence. Then neither runs.
    return only && rival ? { name: only.name, run: async ({ voice }) => unclear(voice) } : only
  }

  entryOf(name: string): Entry | undefined {
    return this.#entries.get(name)
  }

  get(name: string): Entry {
    const entry = this.entryOf(name)
    if (entry) return entry
    const known = this.entries.map(it => it.name).join(', ') || texts.none
    throw new HerculesError('NOT_FOUND', texts.noSkill({ name: name.slice(0, 60), known }))
  }

  /** Puts the history's current version in force, if it fits the profile. */
  load(name: string, history: History | undefined, profile: BaseProfile, refused?: Text): void {
    const current = currentOf(history)
    try {
      const skill =
        current && new BoundSkill(readPackage(name, current.files, profile), profile, current.binding)
      this.#set({ name, history, skill, unfit: undefined, refused })
    } catch (error) {
      this.#set({ name, history, skill: undefined, unfit: textOf(error), refused })
    }
  }

  markEdit(name: string, refused: Text | undefined): void {
    this.#checked.add(name)
    this.#set({ ...this.get(name), refused })
  }

  delete(name: string): void {
    this.#entries.delete(name)
    this.#checked.delete(name)
    this.#options.notices.resolve(SKILL_TROUBLE + name)
  }

  /** Resolves the alerts that the last start raised about packages which are now gone. */
  resolveOldAlerts(): void {
    const { notices } = this.#options
    const present = this.entries.map(({ name }) => SKILL_TROUBLE + name)
    for (const { key } of notices.active()) {
      if (key.startsWith(SKILL_TROUBLE) && !present.includes(key)) notices.resolve(key)
    }
  }

  #set(entry: Entry): void {
    const { name, skill, history } = entry
    const [problem, before, key] = [problemOf(entry), this.entryOf(name), SKILL_TROUBLE + name]
    this.#entries.set(name, entry)
    if (problem === undefined) {
      if (this.#checked.has(name)) this.#options.notices.resolve(key)
      return
    }
    if (problem !== (before && problemOf(before)))
      this.#options.log.warn('A skill has a problem', { skill: name, problem })
    // The alert omits the cause, since alerts leave the device and the cause can quote a private skill.
    const message =
      skill && history ? texts.stillInForce({ name, version: history.current }) : texts.doesNotRun({ name })
    this.#options.notices.raise({ key, severity: 'warning', message })
  }
}

export function problemOf({ refused, unfit }: Entry, language = 'en'): string | undefined {
  const problem = refused ?? unfit
  return problem && word(problem, language)
}
