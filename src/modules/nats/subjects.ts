import type { Card } from '../../access/identity/card.ts'

/** Every subject that a mesh uses. All start with the prefix, so a server's permissions need one line. */
export class Subjects {
  /** Everyone listens here for newcomers. */
  readonly presence: string
  /** The start of every subject that takes an answer. */
  readonly inbox: string
  readonly #prefix: string

  constructor(prefix: string) {
    this.#prefix = prefix
    this.presence = `${prefix}.presence`
    this.inbox = `${prefix}.inbox.`
  }

  /** The subject of one process, so that not even a clone gets what is meant for the original. */
  of({ fingerprint, instance }: Pick<Card, 'fingerprint' | 'instance'>): string {
    return `${this.#prefix}.agent.${fingerprint.slice(0, 32)}.${instance}`
  }

  /** The name is sanitised, since it can come from a peer's manifest. */
  group(name: string): string {
    return `${this.#prefix}.group.${name.replace(/[^\p{L}\d-]/gu, '_')}`
  }
}
