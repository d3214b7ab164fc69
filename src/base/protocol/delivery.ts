/** What became of a request that was sent to another machine, on every transport. */
import { type Reply, replySchema } from './envelope.ts'
import { validate } from './validate.ts'
import { codeOf, HerculesError, messageOf } from '../errors.ts'
import type { Text } from '../messages.ts'

/** The request certainly did not arrive. */
export function notDelivered(why: Text): HerculesError {
  return new HerculesError('NOT_DELIVERED', why)
}

/** The request may have arrived, and may have been acted on. */
export function noReply(why: Text): HerculesError {
  return new HerculesError('NO_REPLY', why)
}

export function replyIn(decode: () => unknown): Reply {
  try {
    return validate(replySchema, decode())
  } catch (error) {
    throw noReply(`Its reply cannot be read: ${messageOf(error)}`)
  }
}

export function turnedAway(code: string, message: string): HerculesError {
  const why = message.slice(0, 500)
  // An internal error counts as no reply, because nobody knows how far the peer got.
  return code === 'INTERNAL' ? noReply(why) : new HerculesError(code.slice(0, 40), why)
}

/** Whether nothing came back, as opposed to a refusal. */
export function isSilence(error: unknown): boolean {
  return codeOf(error) === 'NO_REPLY' || codeOf(error) === 'NOT_DELIVERED'
}
