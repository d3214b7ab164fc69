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
  /** This records each name that is read, since only loading a profile reveals which variables it uses. */
  readonly env: Environment
  readonly #fresh: ReadonlyMap<string, string | undefined>
  /** The keys whose value is `(saved)`. */
  readonly #kept: readonly string[]
  /** The variables stored on the Pi, or undefined when the file is checked on another machine. */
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

  /** The keys that a file may have besides the built-in ones. */
  get keys(): string[] {
    return [...this.#names, ...this.#kept].map(name => name.toUpperCase())
  }

  /** The values to store. A set-up file's keys ignore case, so each is spelled as the profile spells it. */
  get toStore(): Record<string, string> {
    const pairs = [...KEYS, ...this.#names].flatMap(name => {
      const value = this.#fresh.get(name.toUpperCase())
      return value === undefined ? [] : [[name, value] as const]
    })
    return Object.fromEntries(pairs)
  }

  /** The keys that the file marks as saved, but that this Pi has not stored. */
  get lost(): string[] {
    const stored = this.#stored && Object.keys(this.#stored).map(name => name.toUpperCase())
    return this.#kept.filter(key => stored?.includes(key) === false)
  }

  /** The variables that the profile needs and that are probably stored on a Pi which cannot be checked. */
  get unseen(): string[] {
    const isOnThePi = (name: string): boolean =>
      this.#kept.includes(name.toUpperCase()) || MOVED_SECRET.test(name)
    return this.#stored ? [] : [...this.#asked].filter(isOnThePi)
  }

  get #names(): string[] {
    return [...this.#asked, ...Object.keys(this.#stored ?? {})]
  }
}
