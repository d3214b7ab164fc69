import { type Stats, statSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { BUILT_IN_FOLDER, builtInFile } from '../../base/profile/built-in.ts'
import { readWholeProfile } from '../../base/profile/cut-off.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { isSecretName } from '../../base/profile/secrets.ts'
import { digestOf } from '../../base/digest.ts'
import { readIfThere } from '../../base/files.ts'
import { readKeptCopy, saveKeptCopy, type Sources, type Texts } from './fallback/kept-copy.ts'
import { loadAgentProfile } from '../load-profile.ts'
import type { Loaded } from '../../host/profile.ts'
import { SHORTEST_SECRET, unlessItFails } from '../../access/secrets.ts'
import { PROFILE_TROUBLE, raiseAnew, type Starter } from '../../base/starter.ts'
import { texts } from '../../host/texts.ts'
import type { Alerts } from '../../control/alerts/alerts.ts'
import { textOf } from '../../base/errors.ts'
import { deviceText, joined } from '../../base/texts.ts'
import type { Text } from '../../base/messages.ts'

const NO_FILE = 'none'

export interface ProfileSourceOptions {
  /** A built-in name or a path. */
  readonly profile: string
  readonly folder: string
  readonly env: Environment
  /** Throws for a profile that is valid but cannot be used here. */
  readonly check?: (loaded: Loaded) => void
}

/** Why the kept copy runs in place of the profile, and which parts of the copy do not run. */
export interface Refusal {
  readonly error: unknown
  /** The ids of outputs that may have been rewired. */
  readonly held: readonly string[]
  readonly leftOut: readonly string[]
}

/** Loads a running agent's or hub's profile, and keeps a copy of the last one that worked. */
export class ProfileSource {
  readonly #options: ProfileSourceOptions
  readonly #path: string
  readonly #sources = new WeakMap<Loaded, Sources>()
  #kept: Sources | undefined
  /** The state of each file at the latest load, including files that were missing or failed to load. */
  #stamps = new Map<string, string>()

  constructor(options: ProfileSourceOptions) {
    this.#options = options
    this.#path = builtInFile(options.profile) ?? resolve(options.profile)
    this.#kept = readKeptCopy(options.folder, this.#path)
  }

  /** Returns undefined if no file has changed since the latest load, or else a stamp of their state. */
  async change(): Promise<string | undefined> {
    const then = [...this.#stamps]
    const now = await Promise.all(then.map(([file]) => stat(file).then(stampOf, () => NO_FILE)))
    return then.every(([, stamp], index) => stamp === now[index]) ? undefined : now.join()
  }

  async load(): Promise<Loaded> {
    const { profile, env, check } = this.#options
    const texts: Record<string, string> = {}
    const drivers: Record<string, string> = {}
    this.#stamps = new Map()
    const loaded = await loadAgentProfile(profile, env, {
      read: file => {
        this.#stamp(resolve(file))
        const text = this.#readWhole(file)
        if (!file.startsWith(BUILT_IN_FOLDER)) texts[resolve(file)] = text
        return text
      },
      importDriver: async file => {
        const { importDriver } = await import('../../hardware/own-driver.ts')
        this.#stamp(file)
        const text = (drivers[file] = readIfThere(file) ?? '')
        return importDriver(file, `${pathToFileURL(file).href}?text=${digestOf(text)}`)
      },
    })
    check?.(loaded)
    this.#sources.set(loaded, { texts, drivers, variables: openVariables(Object.values(texts), env, loaded) })
    return loaded
  }

  /** Loads the profile, or else the kept copy. With no copy either, it throws as `load` does. */
  async loadAtStart(): Promise<{ loaded: Loaded; refusal?: Refusal }> {
    try {
      return { loaded: await this.load() }
    } catch (error) {
      const [profile, copy, { env, check }] = [this.#path, this.#kept, this.#options]
      if (!copy) throw error
      const { loadKept } = await import('./fallback/load-kept.ts')
      const { doubtedOutputs } = await import('./fallback/doubted-outputs.ts')
      const kept = await loadKept(profile, copy, env).catch(() => Promise.reject(error))
      check?.(kept.loaded)
      const held = doubtedOutputs(kept, { profile, copy, env, read: file => this.#readWhole(file) })
      return { loaded: kept.loaded, refusal: { error, held, leftOut: kept.leftOut } }
    }
  }

  /** Keeps a copy of a profile that is now in force. */
  keep(loaded: Loaded, starter: Starter): Promise<void> {
    const sources = this.#sources.get(loaded)
    if (!sources) return Promise.resolve()
    this.#kept = sources
    return starter.start({
      name: 'profile-copy',
      loss: texts.noProfileCopy,
      start: () => saveKeptCopy(this.#options.folder, this.#path, sources),
    })
  }

  #stamp(file: string): void {
    this.#stamps.set(file, unlessItFails(() => stampOf(statSync(file))) ?? NO_FILE)
  }

  #readWhole(file: string): string {
    return readWholeProfile(file, this.#kept?.texts[resolve(file)])
  }
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mtimeMs, ctimeMs].join(' ')
}

/** The variables that `texts` use, but for those that are named like secrets or that `check` would mask. */
function openVariables(texts: readonly string[], env: Environment, { resolved }: Loaded): Texts {
  const shown = JSON.stringify(resolved)
  // A short value, such as "yes" or "90s", may be shown in another spelling.
  const isOpen = (value: string): boolean => value.length < SHORTEST_SECRET || shown.includes(value)
  const names = [...texts.join('\n').matchAll(/\$\{\s*(\w+)/g)].map(([, name = '']) => name)
  const values = names.map(name => [name, env[name]?.trim() ?? ''] as const)
  return Object.fromEntries(values.filter(([name, value]) => !isSecretName(name) && isOpen(value)))
}

/** Raises the alert of a refused profile, or with no `refusal` resolves it. */
export function tellOfRefusal(notices: Alerts, refusal: Refusal | undefined, advice?: Text): void {
  if (!refusal) return notices.resolve(PROFILE_TROUBLE)
  const { error, held, leftOut } = refusal
  const sentences = [
    texts.profileRefused,
    held.length > 0 && texts.outputsHeld({ outputs: held.map(id => deviceText({ id })) }),
    leftOut.length > 0 && texts.settingsLost({ paths: leftOut }),
    advice,
    textOf(error),
  ]
  const lacksControl = held.length > 0 || leftOut.some(path => /^(devices|rules)/.test(path))
  const message = joined(sentences.flatMap(it => it || []))
  raiseAnew(notices, { key: PROFILE_TROUBLE, severity: lacksControl ? 'critical' : 'warning', message })
}
