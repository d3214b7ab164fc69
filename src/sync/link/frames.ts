import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { type Frame, frameSchema, MAX_FRAME_BYTES } from '../../protocol/sync-link.ts'
import { parseJson, validate } from '../../protocol/validate.ts'
import { HerculesError } from '../../runtime/errors.ts'

/** Deflate can make what it cannot compress a little longer. */
const MAX_JSON_BYTES = MAX_FRAME_BYTES - 4096

export function encode(frame: Frame): Buffer {
  const json = Buffer.from(JSON.stringify(frame))
  if (json.length <= MAX_JSON_BYTES) return deflateRawSync(json)
  throw new HerculesError('TOO_LARGE', `The link carries ${MAX_JSON_BYTES} bytes at a time. Send less.`)
}

export function decode(data: Buffer): Frame {
  const json = inflateRawSync(data, { maxOutputLength: MAX_JSON_BYTES })
  return validate(frameSchema, parseJson(json.toString()))
}
