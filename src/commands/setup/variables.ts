/** The agent's variables. Each is stored as a file, which systemd hands to the service. */
import type { Environment } from '../../base/profile/environment.ts'
import { SAVED } from './lines.ts'
import type { TargetPi } from './machine.ts'
import type { Settings, SetupFile } from './setup-file.ts'
import { KEYS, setsTheMachine } from './values.ts'
import { MOVED_SECRET } from './card-profile.ts'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { decodeText } from '../../base/text-file.ts'
import { SERVICE_CREDENTIALS } from '../../cli/installed.ts'

export function storedVariables(machine: TargetPi | undefined): Settings {
  const names = machine?.has(SERVICE_CREDENTIALS) ? readdirSync(machine.path(SERVICE_CREDENTIALS)) : []
  return Object.fromEntries(
    names.filter(name => /^\w+$/.test(name)).map(name => [name, machine && storedVariable(machine, name)]),
  )
}

export function storedVariable(machine: TargetPi, name: string): string | undefined {
  const file = machine.path(`${SERVICE_CREDENTIALS}/${name}`)
  return existsSync(file) ? decodeText(readFileSync(file), file).trim() : undefined
}

export function storeVariable(machine: TargetPi, name: string, value: string): void {
  machine.makeFolder(SERVICE_CREDENTIALS, 0o700)
  machine.write(`${SERVICE_CREDENTIALS}/${name}`, value, 0o600)
}

/** The environment that the agent will have: the file's variables over those that the Pi has stored. */
export class Variables {
  /** It notes what it is asked for, since only loading a profile tells which variables that uses. */
  readonly env: Environment
  readonly #fresh: ReadonlyMap<string, string | undefined>
  /** The keys whose value is `(saved)`. */
  readonly #kept: readonly string[]
  /** Undefined away from the Pi. */
  readonly #stored: Settings | undefined
  readonly #asked = new Set<string>()

  constructor({ settings }: SetupFile, machine: TargetPi | undefined) {
    const given = Object.entries(settings).filter(([key]) => !setsTheMachine(key))
    this.#fresh = new Map(given.filter(([, value]) => value !== SAVED))
    this.#kept = given.flatMap(([key, value]) => (value === SAVED ? key : []))
    this.#stored = machine && storedVariables(machine)
    this.env = new Proxy(
      { ...this.#stored },
      {
        get: (stored, name: string) => {
          this.#asked.add(name)
          return (
            this.#fresh.get(name.toUpperCase()) ?? (Object.hasOwn(stored, name) ? stored[name] : undefined)
          )
        },
        getOwnPropertyDescriptor: () => ({ configurable: true, enumerable: true }),
      },
    )
  }

  /** The keys that a file may have, beside our own. */
  get keys(): string[] {
    return [...this.#names, ...this.#kept].map(name => name.toUpperCase())
  }

  /** A key has no letter case, so each is stored as the profile spells it. */
  get toStore(): Record<string, string> {
    const pairs = [...KEYS, ...this.#names].flatMap(name => {
      const value = this.#fresh.get(name.toUpperCase())
      return value === undefined ? [] : [[name, value] as const]
    })
    return Object.fromEntries(pairs)
  }

  /** Marked as saved, yet not on this Pi. */
  get lost(): string[] {
    const stored = this.#stored && Object.keys(this.#stored).map(name => name.toUpperCase())
    return this.#kept.filter(key => stored?.includes(key) === false)
  }

  /** Asked for, and probably on a Pi that is not at hand. */
  get unseen(): string[] {
    const isOnThePi = (name: string): boolean =>
      this.#kept.includes(name.toUpperCase()) || MOVED_SECRET.test(name)
    return this.#stored ? [] : [...this.#asked].filter(isOnThePi)
  }

  get #names(): string[] {
    return [...this.#asked, ...Object.keys(this.#stored ?? {})]
  }
}
