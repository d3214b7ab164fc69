import {
  createCipheriv,
  createDecipheriv,
  createPrivateKey,
  diffieHellman,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto'
import type { Card } from '../../access/identity/card.ts'
import type { Credentials } from '../../access/identity/credentials.ts'

const IV_BYTES = 12
const TAG_BYTES = 16

/** Each direction of each exchange has a key of its own. */
export interface Leg {
  readonly peer: Card
  readonly ticket: string
  readonly type: 'request' | 'response'
}

/** Hides text from all but one peer: ECDH of the two identity keys, HKDF-SHA256, then AES-256-GCM. */
export class Cipher {
  readonly #privateKey: KeyObject
  readonly #secrets = new WeakMap<Card, Buffer>()

  constructor({ privateKey }: Credentials) {
    this.#privateKey = createPrivateKey(privateKey)
  }

  seal(text: string, leg: Leg): string {
    const iv = randomBytes(IV_BYTES)
    const cipher = createCipheriv('aes-256-gcm', this.#keyOf(leg), iv)
    return Buffer.concat([iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64')
  }

  /** Decrypts the text. Returns undefined if it was sealed for another leg. */
  open(sealed: string, leg: Leg): string | undefined {
    const bytes = Buffer.from(sealed, 'base64')
    try {
      const iv = bytes.subarray(0, IV_BYTES)
      const decipher = createDecipheriv('aes-256-gcm', this.#keyOf(leg), iv, { authTagLength: TAG_BYTES })
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
      return Buffer.concat([
        decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString()
    } catch {
      return undefined
    }
  }

  #keyOf({ peer, ticket, type }: Leg): Buffer {
    const secret =
      this.#secrets.get(peer) ?? diffieHellman({ privateKey: this.#privateKey, publicKey: peer.publicKey })
    this.#secrets.set(peer, secret)
    return Buffer.from(hkdfSync('sha256', secret, ticket, `hercules-edge nats 1 ${type}`, 32))
  }
}
