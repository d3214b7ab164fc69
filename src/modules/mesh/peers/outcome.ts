/** What a link makes of a peer's answer, on gRPC and NATS alike. */
import { type Reply, replySchema } from '../../../base/protocol/envelope.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { HerculesError, messageOf } from '../../../base/errors.ts'
import { noReply } from './link.ts'

export function replyIn(decode: () => unknown): Reply {
  try {
    return validate(replySchema, decode())
  } catch (error) {
    throw noReply(`Its reply cannot be read: ${messageOf(error)}`)
  }
}

export function turnedAway(code: string, message: string): HerculesError {
  const why = message.slice(0, 500)
  // After an error of its own, nobody knows how far the peer got.
  return code === 'INTERNAL' ? noReply(why) : new HerculesError(code.slice(0, 40), why)
}
