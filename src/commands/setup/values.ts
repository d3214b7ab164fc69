/** What each key of a set-up file takes. A reader returns the value to use, or throws without quoting a secret. */
import { checkOwnerKey } from '../../access/identity/key-strength.ts'
import { checkMeshKey } from '../../access/identity/mesh-key.ts'
import { readAgent, readLanguage } from '../../base/profile/agent.ts'
import { Problems } from '../../base/profile/problems.ts'
import { HerculesError } from '../../base/errors.ts'

/** The Wi-Fi password of a network that has none. */
export const OPEN = 'none'
const LONGEST_VALUE = 4096

type Reader = (value: string) => string

const MACHINE: Readonly<Record<string, Reader>> = {
  WIFI_SSID: ssid,
  WIFI_PASSWORD: wifiPassword,
  WIFI_COUNTRY: country,
  HOSTNAME: hostname,
  TIMEZONE: timezone,
  LANGUAGE: readLanguage,
  PROFILE: value => value,
  SSH_KEY: sshKey,
}

const READERS: Readonly<Record<string, Reader>> = {
  ...MACHINE,
  HERCULES_API_KEY: value => checkOwnerKey(key(value), 'This key'),
  HERCULES_MESH_KEY: value => checkMeshKey(key(value), 'This key'),
  YANDEX_API_KEY: key,
  YANDEX_FOLDER_ID: value => value,
  OLLAMA_HOST: value => value,
  OLLAMA_API_KEY: key,
}

export const KEYS = Object.keys(READERS)

/** Whether the key configures the machine. Any other key is a variable in the agent's environment. */
export function setsTheMachine(name: string): boolean {
  return name in MACHINE
}

export function readValue(name: string, value: string): string {
  if (value.length > LONGEST_VALUE)
    throw bad(`This is longer than ${LONGEST_VALUE} characters. Copy it again.`)
  return READERS[name]?.(value) ?? value
}

function ssid(value: string): string {
  const bytes = Buffer.byteLength(value)
  if (bytes <= 32) return value
  throw bad(`A network's name has up to 32 bytes, and this has ${bytes}. A Cyrillic letter counts as two.`)
}

function wifiPassword(value: string): string {
  if (value.toLowerCase() === OPEN) return OPEN
  const bytes = Buffer.byteLength(value)
  if ((bytes >= 8 && bytes <= 63) || /^[\da-f]{64}$/i.test(value)) return value
  const limit = 'A Wi-Fi password has 8 to 63 characters, and a Cyrillic letter counts as two.'
  throw bad(`This is too ${bytes < 8 ? 'short' : 'long'}. ${limit} For an open network, write ${OPEN}.`)
}

function country(value: string): string {
  const code = value.toUpperCase().replace(/^UK$/, 'GB')
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' })
  if (/^[A-Z]{2}$/.test(code) && names.of(code) !== undefined) return code
  throw bad('This is not the code of a country. Write its two Latin letters, such as RU, DE or GB.')
}

function hostname(value: string): string {
  const name = value.toLowerCase().replace(/\.local$/, '')
  if (/^[a-z\d]([a-z\d-]{0,58}[a-z\d])?$/.test(name) && name !== 'localhost') return name
  throw bad(
    'This cannot be a name on the network. Write up to 60 Latin letters and digits, with - between them.',
  )
}

/** Reads a time zone as strictly as a profile does, since it is copied into `agent.timezone`. */
function timezone(text: string): string {
  const at = { file: '', line: 1, column: 1 }
  const problems = new Problems([])
  const entry = { key: 'timezone', at, value: { kind: 'text', at, text } } as const
  const { agent } = readAgent({ kind: 'map', at, layers: [[entry]] }, problems)
  if (problems.count === 0) return agent.timezone
  throw bad('This is not a time zone. Write a region and a city, such as Europe/Moscow.')
}

function sshKey(value: string): string {
  if (/PRIVATE KEY|^PuTTY/.test(value)) {
    throw bad('This is a private key. Delete it from here, and paste the line from the .pub file.')
  }
  if (value.includes('\n')) throw bad('This has several lines, and a public key has one.')
  const [type = '', blob = '', ...comment] = value.split(/\s+/)
  if (/^(ssh|ecdsa|sk)-/.test(type) && isWholeKey(type, blob)) return [type, blob, ...comment].join(' ')
  throw bad('This is not a whole public key. Paste the one line of a .pub file, such as ssh-ed25519 AAAA…')
}

/** Detects a truncated SSH key: each field follows its length, and the lengths must add up to the whole. */
function isWholeKey(type: string, blob: string): boolean {
  const bytes = Buffer.from(blob, 'base64')
  let [end, fields] = [0, 0]
  for (; end + 4 <= bytes.length; fields++) end += 4 + bytes.readUInt32BE(end)
  const named = bytes.toString('latin1', 4, 4 + type.length) === type
  return named && fields > 1 && end === bytes.length && bytes.toString('base64') === blob
}

function key(value: string): string {
  if (/^[\x21-\x7e]+$/.test(value)) return value
  throw bad('The key has a space or a non-Latin letter. Copy it again.')
}

function bad(message: string): HerculesError {
  return new HerculesError('BAD_VALUE', message)
}
