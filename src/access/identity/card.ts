import { hash, type KeyObject, X509Certificate } from 'node:crypto'
import type { Socket } from 'node:net'
import type { TLSSocket } from 'node:tls'

export type Role = 'agent' | 'hub'

/** Who a certificate says its holder is. It counts only once they have shown that they have its private key. */
export interface Card {
  readonly id: string
  readonly role: Role
  /** SHA-256 of the public key, in hexadecimal: the identity itself. */
  readonly fingerprint: string
  /** New at every start. Two of them alive for one fingerprint mean a cloned card. */
  readonly instance: string
  /** Ties the id, role and fingerprint to the mesh key. */
  readonly proof: string | undefined
  readonly publicKey: KeyObject
}

const SUBJECT = /^CN=([a-z\d-]{1,64})\nO=hercules-(agent|hub)(?:\nOU=([\da-f]{64}))?$/

export function fingerprintOf(publicKey: KeyObject): string {
  return hash('sha256', publicKey.export({ type: 'spki', format: 'der' }))
}

/** Undefined for anything that is not a certificate of the mesh. Its dates are never looked at. */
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
