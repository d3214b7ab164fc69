export interface Advertisement {
  readonly id: string
  readonly role: 'agent' | 'hub'
  readonly port: number
  /** Where the manifest is served. */
  readonly path: string
  /** The manifest's revision, which changes when the manifest does. */
  readonly rev: string
}

/** What somebody on the network claims. It is well-formed, and proves nothing. */
export interface Sighting extends Advertisement {
  /** Names one run of one process, so it tells apart two machines that claim the same id. */
  readonly instance: string
  /** The addresses, best first. Each is on a network that this machine is on, and fits in a URL. */
  readonly addresses: readonly string[]
}

export interface SightingEvent {
  readonly type: 'seen' | 'gone'
  readonly sighting: Sighting
}

export const SERVICE_TYPE = 'hercules'
export const SERVICE = `_${SERVICE_TYPE}._tcp.local`
/** How long an agent that died without a goodbye stays listed. */
export const TTL_S = 120

const INSTANCE = /^([^.\p{C}]+)\._hercules\._tcp\.local$/iu
const MAX_LABEL_BYTES = 63
const ID = /^[\p{L}\p{N}_.-]{1,64}$/u
/** A second slash at the start would name another host. */
const PATH = /^\/(?!\/)[\w./~-]{0,199}$/
const REV = /^[!-~]{1,64}$/
const MAX_TXT_ENTRY_BYTES = 255

export const ADVERTISEMENT_LIMITS =
  'an id of up to 64 letters, digits, dots, - and _, a port from 1 to 65535, a plain path of up to 200 characters and a rev of up to 64'

/** Validates an advertisement. The same check serves what we send and what we hear. */
export function asAdvertisement(
  fields: Partial<Record<'id' | 'role' | 'path' | 'rev', string>>,
  port: number,
): Advertisement | undefined {
  const { id = '', role, path = '', rev = '' } = fields
  if (role !== 'agent' && role !== 'hub') return undefined
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return undefined
  if (!ID.test(id) || Buffer.byteLength(`id=${id}`) > MAX_TXT_ENTRY_BYTES) return undefined
  return PATH.test(path) && REV.test(rev) ? { id, role, port, path, rev } : undefined
}

/** Makes one DNS label for the instance and its host. `mark` keeps it unlike a clone's or the machine's. */
export function instanceName(id: string, mark: string): string {
  const words = id.toLowerCase().match(/[a-z\d]+/g) ?? ['hercules']
  return `${words.join('-').slice(0, MAX_LABEL_BYTES - mark.length - 1)}-${mark}`
}

export function instanceIn(serviceName: string): string | undefined {
  return INSTANCE.exec(serviceName)?.[1]?.toLowerCase()
}
