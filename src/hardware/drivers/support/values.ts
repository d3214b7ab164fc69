import { HerculesError } from '../../../base/errors.ts'
import type { Text } from '../../../base/messages.ts'

export const badReading = (text: Text): HerculesError => new HerculesError('BAD_READING', text)

/** There is no value, though nothing is broken. */
export const unavailable = (text: Text): HerculesError => new HerculesError('READING_UNAVAILABLE', text)
