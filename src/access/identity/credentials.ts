import { createPublicKey, randomBytes } from 'node:crypto'
import { HerculesError } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import { fingerprintOf, type Role } from './card.ts'
import { selfSigned } from './certificate.ts'
import { type Membership, MeshKey } from './mesh-key.ts'

export interface CredentialsOptions {
  readonly id: string
  readonly role: Role
  /** A P-256 key in PEM. Without one there is no certificate to show, until `useIdentity`. */
  readonly privateKey: string | undefined
  readonly meshKey: string | undefined
  readonly log: Log
}

/** What this agent or hub shows to others. */
export class Credentials {
  readonly id: string
  readonly role: Role
  readonly instance = `4${randomBytes(8).toString('hex').slice(1)}`
  readonly #changes: Topic<void>
  #identity: { readonly privateKey: string; readonly fingerprint: string } | undefined
  #meshKey: MeshKey | undefined
  #certificate: string | undefined

  constructor({ id, role, privateKey, meshKey, log }: CredentialsOptions) {
    this.id = id
    this.role = role
    this.#changes = new Topic(log)
    if (privateKey !== undefined) this.useIdentity(privateKey, meshKey)
  }

  get hasIdentity(): boolean {
    return this.#identity !== undefined
  }

  /** The fingerprint is empty while there is no identity. */
  get fingerprint(): string {
    return this.#identity?.fingerprint ?? ''
  }

  get privateKey(): string {
    if (this.#identity) return this.#identity.privateKey
    throw new HerculesError('BAD_IDENTITY', 'The identity or the mesh key cannot be used. See the alerts.')
  }

  /** This process's card is a certificate in PEM. */
  get certificate(): string {
    const subject = { CN: this.id, O: `hercules-${this.role}`, OU: this.#meshKey?.proofFor(this) }
    return (this.#certificate ??= selfSigned(this.privateKey, subject, this.instance))
  }

  /** This is published when the certificate changes, so that connections are made again with the new one. */
  get changes(): Subscribable<void> {
    return this.#changes
  }

  get hasMeshKey(): boolean {
    return this.#meshKey !== undefined
  }

  sharesMeshKeyWith(claim: Membership): boolean {
    return this.#meshKey?.admits(claim) ?? false
  }

  useIdentity(privateKey: string, meshKey: string | undefined): void {
    this.#identity = { privateKey, fingerprint: fingerprintOf(createPublicKey(privateKey)) }
    this.useMeshKey(meshKey)
  }

  useMeshKey(key: string | undefined): void {
    this.#meshKey = key === undefined ? undefined : new MeshKey(key)
    this.#certificate = undefined
    this.#changes.publish()
  }
}
