import { hash } from 'node:crypto'

/** A name of 32 digits for these parts in this order. Hubs and agents compare them, so it must never change. */
export function digestOf(...parts: readonly unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32)
}
