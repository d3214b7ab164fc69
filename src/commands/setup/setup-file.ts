/** A set-up file's settings, and all that is wrong with it. No message quotes a line, which may hold a secret. */
import { basename } from 'node:path'
import { isSecretName, MASK, maskAddresses } from '../../base/profile/secrets.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import { type Entry, readLines, SAVED, withValues } from './lines.ts'
import { KEYS, OPEN, readValue, setsTheMachine } from './values.ts'

/** Values by key. The keys of several `SSH_KEY` lines are one value, with a line each. */
export type Settings = Readonly<Record<string, string | undefined>>

export class SetupFile {
  readonly path: string
  readonly text: string
  /** What stops the file from being applied. */
  readonly problems: string[] = []
  /** Remarks that do not stop the file from being applied, but may surprise its owner. */
  readonly notes: string[] = []
  readonly #entries: readonly Entry[]
  readonly #values = new Map<string, string>()

  constructor(path: string, text: string) {
    this.path = path
    this.text = text
    const { entries, disabled, strays } = readLines(text)
    this.#entries = entries.filter(entry => valueOf(entry) !== '')
    for (const line of strays) {
      this.problems.push(`${this.#place(line)} Write KEY=value on one line, or start a comment with #.`)
    }
    for (const entry of this.#entries) this.#read(entry)
    for (const { line, key, value } of disabled) {
      if (KEYS.includes(key) && value)
        this.notes.push(`${this.#place(line)} ${key} is in a comment, so it was left alone.`)
    }
  }

  get settings(): Settings {
    return Object.fromEntries(this.#values)
  }

  get masked(): Settings {
    const shown = (key: string, value: string): string => (isSecret(key, value) ? MASK : value)
    return Object.fromEntries([...this.#values].map(([key, value]) => [key, shown(key, value)]))
  }

  get isBlank(): boolean {
    return this.#entries.length + this.problems.length === 0
  }

  get withoutSecrets(): string {
    const secrets = this.#entries.filter(entry => isSecret(entry.key, valueOf(entry)))
    return withValues(this.text, new Map(secrets.map(entry => [entry, SAVED])))
  }

  refuse(key: string, message: string): void {
    this.problems.push(`${this.#place(this.#first(key)?.line)} ${key}: ${message}`)
  }

  /** `used` lists the profile's variables. Without it, only misspellings of the built-in keys are refused. */
  refuseUnknownKeys(used: readonly string[] | undefined): void {
    for (const { key, line, lead } of this.#entries) {
      if (KEYS.includes(key) || used?.includes(key)) continue
      const near = HABITS[key] ?? nearest(key, [...KEYS, ...(used ?? [])])
      // The key is not always quoted, since a password on a line of its own can look like one.
      const name = near || lead.includes(key) ? key : 'This'
      const unknown = `${this.#place(line)} ${name} is not a known key.`
      if (near) this.problems.push(`${unknown} Did you mean ${near}?`)
      else if (used) this.problems.push(`${unknown} Remove the line, or use it in the profile as \${NAME}.`)
      else this.notes.push(`${unknown} The Pi takes it only if its profile uses it.`)
    }
  }

  #read(entry: Entry): void {
    const { key, line } = entry
    const at = `${this.#place(line)} ${key}:`
    try {
      const value = checked(key, valueOf(entry))
      const earlier = this.#values.get(key) ?? value
      if (earlier !== value && key !== 'SSH_KEY') {
        this.problems.push(
          `${at} Line ${this.#first(key)?.line} gives it another value. Keep one of the two.`,
        )
      }
      this.#values.set(key, earlier === value ? value : `${earlier}\n${value}`)
      this.notes.push(...doubtsAbout(entry).map(doubt => `${at} ${doubt}`))
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      this.problems.push(`${at} ${error.message}`)
    }
  }

  #first(key: string): Entry | undefined {
    return this.#entries.find(entry => entry.key === key)
  }

  #place(line = 1): string {
    return `${basename(this.path)}:${line}:`
  }
}

/** What other tools call our keys. */
const HABITS: Settings = {
  SSID: 'WIFI_SSID',
  WIFI_NAME: 'WIFI_SSID',
  PASSWORD: 'WIFI_PASSWORD',
  WIFI_PASS: 'WIFI_PASSWORD',
  WIFI_PSK: 'WIFI_PASSWORD',
  COUNTRY: 'WIFI_COUNTRY',
  TZ: 'TIMEZONE',
  LANG: 'LANGUAGE',
}

/** Whether a value may contain `#`, as names and passwords may. In other values it starts a comment. */
function isFreeText(key: string): boolean {
  return key === 'WIFI_SSID' || key === 'WIFI_PASSWORD' || !KEYS.includes(key)
}

function valueOf({ key, value, quoted }: Entry): string {
  if (isFreeText(key)) return value
  return (quoted ? value : value.replace(isSecretName(key) ? /(^|\s)#\s.*|\s#.*/s : /(^|\s)#.*/s, '')).trim()
}

function checked(key: string, value: string): string {
  if (!value.includes(SAVED) || !isSecret(key, SAVED)) return readValue(key, value)
  if (value === SAVED) return SAVED
  throw new HerculesError('BAD_VALUE', `Delete ${SAVED} from this line, and leave only the new value.`)
}

function doubtsAbout({ key, value, quoted }: Entry): string[] {
  if (!isFreeText(key)) return []
  const doubts: [boolean, string][] = [
    [
      !quoted && /^#\s|\s#/.test(value),
      'The # and what follows it were taken as part of the value, not as a comment.',
    ],
    [
      key !== 'WIFI_SSID' && /[“”‘’–—]/.test(value),
      'It has a curly quote or a long dash. If your editor made that, type it again.',
    ],
  ]
  return doubts.flatMap(([holds, doubt]) => (holds ? [doubt] : []))
}

/** A profile's own variables all count as secrets, since there is no telling what they hold. */
function isSecret(key: string, value: string): boolean {
  if (key === 'WIFI_PASSWORD') return value.toLowerCase() !== OPEN
  if (setsTheMachine(key)) return false
  return (
    !KEYS.includes(key) ||
    isSecretName(key) ||
    value === SAVED ||
    /@/.test(value) ||
    maskAddresses(value) !== value
  )
}
