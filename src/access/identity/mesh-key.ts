import { createHmac, pbkdf2Sync, randomBytes, timingSafeEqual } from 'node:crypto'
import { HerculesError } from '../../base/errors.ts'
import type { Card } from './card.ts'
import { isGuessable } from './key-strength.ts'
import { texts } from '../texts.ts'

const SHORTEST = 32
const LONGEST = 1024
/** Proofs are public, so the key is stretched to make each guess at it slow. */
const STRETCH_ROUNDS = 20_000

type Member = Pick<Card, 'id' | 'role' | 'fingerprint'>

/** A card, or what was kept of one. */
export type Membership = Member & { readonly proof?: string | null | undefined }

export function newMeshKey(): string {
  return randomBytes(24).toString('hex')
}

/** `name` says where the key came from. */
export function checkMeshKey(key: string, name: string): string {
  const sizes = { length: key.length, least: SHORTEST, most: LONGEST }
  if (key.length < SHORTEST || key.length > LONGEST)
    throw new HerculesError('BAD_MESH_KEY', texts.meshKeySize({ name, ...sizes }))
  if (isGuessable(key)) throw new HerculesError('BAD_MESH_KEY', texts.weakMeshKey({ name }))
  return key
}

/** The secret that a mesh shares. It never travels: members show a proof that only a holder could have made. */
export class MeshKey {
  readonly #secret: Buffer
  readonly #verdicts = new WeakMap<Membership, boolean>()

  constructor(key: string) {
    this.#secret = pbkdf2Sync(key, 'hercules-edge mesh', STRETCH_ROUNDS, 32, 'sha256')
  }

  /** Makes a member's proof. A copy is useless, because it names a key pair that the copier lacks. */
  proofFor({ id, role, fingerprint }: Member): string {
    return createHmac('sha256', this.#secret).update(`member\n${role}\n${id}\n${fingerprint}`).digest('hex')
  }

  admits(claim: Membership): boolean {
    if (!claim.proof) return false
    const verdict =
      this.#verdicts.get(claim) ??
      timingSafeEqual(Buffer.from(claim.proof), Buffer.from(this.proofFor(claim)))
    this.#verdicts.set(claim, verdict)
    return verdict
  }
}
