import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { type Frame, frameSchema, MAX_FRAME_BYTES } from '../protocol/link.ts'
import { parseJson, validate } from '../../../base/protocol/validate.ts'
import { codeOf, HerculesError } from '../../../base/errors.ts'

/** Deflate can make what it cannot compress a little longer. */
const MAX_JSON_BYTES = MAX_FRAME_BYTES - 4096

export function encode(frame: Frame): Buffer {
  const json = Buffer.from(JSON.stringify(frame))
  if (json.length <= MAX_JSON_BYTES) return deflateRawSync(json)
  throw tooLarge()
}

export function decode(data: Buffer): Frame {
  return validate(frameSchema, parseJson(inflated(data).toString()))
}

function inflated(data: Buffer): Buffer {
  try {
    return inflateRawSync(data, { maxOutputLength: MAX_JSON_BYTES })
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge()
    throw new HerculesError('BAD_REQUEST', 'The frame is damaged, or was not deflated.', { cause: error })
  }
}

function tooLarge(): HerculesError {
  return new HerculesError('TOO_LARGE', `The link carries ${MAX_JSON_BYTES} bytes at a time. Send less.`)
}
