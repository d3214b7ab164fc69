/** One unary gRPC call as HTTP/2 carries it: https://github.com/grpc/grpc/blob/master/doc/PROTOCOL-HTTP2.md */
import type { IncomingHttpHeaders } from 'node:http2'
import { unescape } from 'node:querystring'
import { MAX_BODY_BYTES } from '../../base/protocol/limits.ts'
import { noReply, turnedAway } from '../../base/protocol/delivery.ts'
import { ASK_PATH, CODE_TRAILER } from './codec.ts'

/** A message follows one byte that says whether it is compressed, and four that hold its length. */
export const PREFIX_BYTES = 5
export const ASK_HEADERS = {
  ':method': 'POST',
  ':path': ASK_PATH,
  'content-type': 'application/grpc',
  te: 'trailers',
}
const STATUS = { ok: '0', resourceExhausted: '8' }

export function framed(message: Buffer): Buffer {
  const prefix = Buffer.alloc(PREFIX_BYTES)
  prefix.writeUInt32BE(message.length, 1)
  return Buffer.concat([prefix, message])
}

/** The message in `body`, or the failure that `fields`, the headers and trailers, describe. */
export function replyOf(request: Buffer, fields: IncomingHttpHeaders, body: Buffer): Buffer {
  const {
    'grpc-status': status,
    'grpc-message': said = 'It sent no whole reply.',
    [CODE_TRAILER]: code,
  } = fields
  const message = body.subarray(PREFIX_BYTES)
  if (status === STATUS.ok && body.equals(framed(message))) return message
  const details = unescape(String(said))
  if (code !== undefined) throw turnedAway(String(code), details)
  // The peer's gRPC library refuses these before the agent sees them.
  const tooLarge = status === STATUS.resourceExhausted && request.length > MAX_BODY_BYTES
  throw tooLarge ? turnedAway('TOO_LARGE', details) : noReply(details.slice(0, 500))
}
