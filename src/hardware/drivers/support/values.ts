import { HerculesError, messageOf } from '../../../base/errors.ts'
import type { Values } from '../../driver.ts'
import type { Text } from '../../../base/messages.ts'

export const badReading = (text: Text): HerculesError => new HerculesError('BAD_READING', text)

/** There is no value, though nothing is broken. */
export const unavailable = (text: Text): HerculesError => new HerculesError('READING_UNAVAILABLE', text)

/** Waits for readings that are independent of each other: one that fails, fails alone. */
export async function eachAlone(reads: Readonly<Record<string, Promise<number>>>): Promise<Values> {
  const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(messageOf(error)))
  const entries = Object.entries(reads).map(async ([key, read]) => [key, await read.catch(asError)] as const)
  return Object.fromEntries(await Promise.all(entries))
}
