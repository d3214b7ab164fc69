/** Reads text as people save it: UTF-8, or UTF-16 with a byte-order mark, with any line ends. */
import { readFileSync, statSync } from 'node:fs'
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { codeOf, HerculesError, messageOf } from './errors.ts'
import { causes } from './cause-texts.ts'

const CTRL_Z = '\x1a'
const CONTROL = /[^\P{Cc}\t\n\r\f\x7f-\x9f]/u

interface ReadOptions {
  readonly maxBytes: number
  readonly encoding?: string | undefined
}

/** The text of a file, with no byte-order mark and with `\n` at the end of each line. */
export function readTextFile(path: string, { maxBytes, encoding }: ReadOptions): string {
  const text = decodeText(readBytes(path, maxBytes), path, encoding)
    .replace(/^\ufeff+/, '')
    .replace(/\r\r?\n|\r/g, '\n')
  if (text.startsWith('%PDF-')) throw notText(path)
  if (text.startsWith('{\\rtf')) throw new HerculesError('FILE_NOT_TEXT', causes.richText({ path }))
  return text
}

function readBytes(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path)
    if (!stats.isFile())
      throw new HerculesError('NOT_A_FILE', causes.notAFile({ path, folder: stats.isDirectory() }))
    if (stats.size > maxBytes) {
      const message = causes.largeFile({ path, size: stats.size, most: maxBytes })
      throw new HerculesError('FILE_TOO_LARGE', message)
    }
    return readFileSync(path)
  } catch (error) {
    if (error instanceof HerculesError) throw error
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR')
      throw new HerculesError('FILE_NOT_FOUND', causes.noFile({ path }))
    const message = causes.unreadable({ path, cause: codeOf(error) ?? messageOf(error) })
    throw new HerculesError('FILE_UNREADABLE', message, { cause: error })
  }
}

/** A byte-order mark names the encoding. Without one it is `encoding`, and is never guessed. */
export function decodeText(bytes: Buffer, name: string, encoding = 'utf-8'): string {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true })
  let text: string
  try {
    text = decoder.decode(bytes)
  } catch {
    if (bytes.includes(0)) throw notText(name)
    const [before = ''] = legacyHookDecode(bytes, decoder.encoding).split('\ufffd', 1)
    const where = { name, encoding: decoder.encoding.toUpperCase(), line: before.split(/\r\n?|\n/).length }
    throw new HerculesError('BAD_ENCODING', causes.badEncoding(where))
  }
  // UTF-16 with no mark is often valid UTF-8, but it is full of control characters.
  const body = text.trimEnd().endsWith(CTRL_Z) ? text.slice(0, text.lastIndexOf(CTRL_Z)) : text
  if (CONTROL.test(body)) throw notText(name)
  return body
}

function notText(name: string): HerculesError {
  return new HerculesError('FILE_NOT_TEXT', causes.notText({ name }))
}
