import { createPublicKey, randomBytes } from 'node:crypto'
import type { Log } from '../../runtime/log.ts'
import { type Subscribable, Topic } from '../../runtime/topic.ts'
import { fingerprintOf, type Role } from './card.ts'
import { selfSigned } from './certificate.ts'
import { type Claim, MeshKey } from './mesh-key.ts'

export interface CredentialsOptions {
  readonly id: string
  readonly role: Role
  /** P-256, in PEM. */
  readonly privateKey: string
  readonly meshKey: string | undefined
  readonly log: Log
}

/** What this agent or hub shows to others. */
export class Credentials {
  readonly id: string
  readonly role: Role
  readonly fingerprint: string
  readonly instance = `4${randomBytes(8).toString('hex').slice(1)}`
  readonly privateKey: string
  readonly #changes: Topic<void>
  #meshKey: MeshKey | undefined
  #certificate: string | undefined

  constructor({ id, role, privateKey, meshKey, log }: CredentialsOptions) {
    this.id = id
    this.role = role
    this.privateKey = privateKey
    this.fingerprint = fingerprintOf(createPublicKey(privateKey))
    this.#meshKey = meshKey === undefined ? undefined : new MeshKey(meshKey)
    this.#changes = new Topic(log)
  }

  /** In PEM. It is this process's card. */
  get certificate(): string {
    const subject = { CN: this.id, O: `hercules-${this.role}`, OU: this.#meshKey?.proofFor(this) }
    return (this.#certificate ??= selfSigned(this.privateKey, subject, this.instance))
  }

  /** The certificate has changed: connections that showed the old one must be made again. */
  get changes(): Subscribable<void> {
    return this.#changes
  }

  get hasMeshKey(): boolean {
    return this.#meshKey !== undefined
  }

  sharesMeshKeyWith(claim: Claim): boolean {
    return this.#meshKey?.admits(claim) ?? false
  }

  useMeshKey(key: string): void {
    this.#meshKey = new MeshKey(key)
    this.#certificate = undefined
    this.#changes.publish()
  }
}
