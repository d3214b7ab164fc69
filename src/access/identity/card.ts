import { hash, type KeyObject, X509Certificate } from 'node:crypto'
import type { Socket } from 'node:net'
import type { TLSSocket } from 'node:tls'

export type Role = 'agent' | 'hub'

/** A card is who a certificate says its holder is. It counts only once the private key is proved. */
export interface Card {
  readonly id: string
  readonly role: Role
  /** SHA-256 of the public key, in hexadecimal: the identity itself. */
  readonly fingerprint: string
  /** This is new at every start, so two live ones for one fingerprint mean a cloned SD card. */
  readonly instance: string
  /** Ties the id, role and fingerprint to the mesh key. */
  readonly proof: string | undefined
  readonly publicKey: KeyObject
}

const SUBJECT = /^CN=([a-z\d-]{1,64})\nO=hercules-(agent|hub)(?:\nOU=([\da-f]{64}))?$/

export function fingerprintOf(publicKey: KeyObject): string {
  return hash('sha256', publicKey.export({ type: 'spki', format: 'der' }))
}

/** Returns undefined for anything that is not a certificate of the mesh. Its dates are ignored. */
export function readCard(certificate: X509Certificate | Buffer | string): Card | undefined {
  try {
    const { subject, publicKey, serialNumber } =
      certificate instanceof X509Certificate ? certificate : new X509Certificate(certificate)
    const [, id, role, proof] = SUBJECT.exec(subject) ?? []
    if (id === undefined) return undefined
    const instance = serialNumber.toLowerCase()
    return { id, role: role as Role, fingerprint: fingerprintOf(publicKey), instance, proof, publicKey }
  } catch {
    return undefined
  }
}

const cards = new WeakMap<Socket, Card | undefined>()

/** The card of the other end of a TLS connection, whose handshake has proved the private key. */
export function cardOn(socket: Socket): Card | undefined {
  if (!('getPeerX509Certificate' in socket)) return undefined
  if (!cards.has(socket)) {
    const certificate = (socket as TLSSocket).getPeerX509Certificate()
    cards.set(socket, certificate && readCard(certificate))
  }
  return cards.get(socket)
}

/** Hubs and agents have separate access rules. */
export function callerIdOf({ id, role }: Pick<Card, 'id' | 'role'>): string {
  return `${role === 'hub' ? 'hub' : 'peer'}:${id}`
}
