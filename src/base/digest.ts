import { hash } from 'node:crypto'

/** Hashes the parts, in order, to 32 digits. Hubs and agents compare these, so it must never change. */
export function digestOf(...parts: readonly unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32)
}
