/** What travels over NATS: a 64-byte signature, then JSON that holds the signer's certificate. */
import { createPrivateKey, type KeyObject, sign, verify } from 'node:crypto'
import * as v from 'valibot'
import { manifestSchema, pingSchema } from '../../base/protocol/manifest.ts'
import { parseJson } from '../../base/protocol/validate.ts'
import { type Card, readCard } from '../../access/identity/card.ts'
import type { Credentials } from '../../access/identity/credentials.ts'

const SIGNATURE_BYTES = 64
/** This fits the largest reply in base64, and is half of a server's default limit. */
const MAX_FRAME_BYTES = 512 * 1024
const CARDS_REMEMBERED = 512
const dsaEncoding = 'ieee-p1363'

const token = v.pipe(v.string(), v.maxLength(64))

const messageSchema = v.variant('type', [
  /** A hello asks for an announcement, or if broadcast, for a probe. `rev` is the asker's copy's revision. */
  v.object({ type: v.literal('hello'), rev: v.optional(token) }),
  v.object({ type: v.literal('goodbye') }),
  v.object({
    type: v.literal('announcement'),
    ...pingSchema.entries,
    manifest: v.optional(manifestSchema),
    ticket: token,
  }),
  /** A request is void once its ticket is `validMs` old. */
  v.object({ type: v.literal('request'), ticket: token, validMs: v.number(), sealed: v.string() }),
  v.object({ type: v.literal('response'), sealed: v.string() }),
])

const frameSchema = v.object({ certificate: v.pipe(v.string(), v.maxLength(2000)), message: messageSchema })

export type Message = v.InferOutput<typeof messageSchema>
export type MessageOf<Type extends Message['type']> = Extract<Message, { type: Type }>

export interface Addressed {
  readonly subject: string
  /** The subject for the answer. */
  readonly reply?: string | undefined
}

/** The card's key has signed the message at some time, which may be long ago. */
export interface Signed<Content extends Message = Message> {
  readonly card: Card
  readonly message: Content
}

export class Frames {
  readonly #credentials: Credentials
  readonly #key: KeyObject
  readonly #cards = new Map<string, Card | undefined>()

  constructor(credentials: Credentials) {
    this.#credentials = credentials
    this.#key = createPrivateKey(credentials.privateKey)
  }

  write(message: Message, to: Addressed): Buffer {
    const body = Buffer.from(JSON.stringify({ certificate: this.#credentials.certificate, message }))
    return Buffer.concat([sign('sha256', signedPart(to, body), { key: this.#key, dsaEncoding }), body])
  }

  /** Undefined for anything malformed, forged, or moved from the subject that it was written for. */
  read(data: Uint8Array, to: Addressed): Signed | undefined {
    if (data.length > MAX_FRAME_BYTES) return undefined
    const [signature, body] = [data.subarray(0, SIGNATURE_BYTES), data.subarray(SIGNATURE_BYTES)]
    try {
      const json = parseJson(Buffer.from(body).toString())
      const { certificate, message } = v.parse(frameSchema, json, { abortEarly: true })
      const card = this.#cardIn(certificate)
      const genuine =
        card && verify('sha256', signedPart(to, body), { key: card.publicKey, dsaEncoding }, signature)
      return genuine ? { card, message } : undefined
    } catch {
      return undefined
    }
  }

  #cardIn(certificate: string): Card | undefined {
    if (!this.#cards.has(certificate)) {
      if (this.#cards.size >= CARDS_REMEMBERED) this.#cards.clear()
      const card = readCard(certificate)
      // The instance becomes part of a subject, and the key must be fit for agreeing a secret with ours.
      const usable =
        card?.publicKey.asymmetricKeyDetails?.namedCurve === 'prime256v1' &&
        /^[\da-f]{16}$/.test(card.instance)
      this.#cards.set(certificate, usable ? card : undefined)
    }
    return this.#cards.get(certificate)
  }
}

function signedPart({ subject, reply = '' }: Addressed, body: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(`hercules-edge nats 1\n${subject}\n${reply}\n`), body])
}
