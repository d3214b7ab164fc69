/** Reads text as people save it: UTF-8, or UTF-16 with a byte-order mark, with any line ends. */
import { readFileSync, statSync } from 'node:fs'
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { codeOf, HerculesError, messageOf } from './errors.ts'

const SAVE_AS = 'Save it as plain text in UTF-8.'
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
  if (text.startsWith('{\\rtf')) {
    const fix = `${SAVE_AS} In TextEdit, choose Format > Make Plain Text.`
    throw new HerculesError('FILE_NOT_TEXT', `${path} is rich text (RTF). ${fix}`)
  }
  return text
}

function readBytes(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) {
      const what = stats.isDirectory() ? 'a folder' : 'a device or a pipe'
      throw new HerculesError('NOT_A_FILE', `${path} is ${what}. Name a file.`)
    }
    if (stats.size > maxBytes) {
      const message = `${path} has ${stats.size} bytes, and the limit is ${maxBytes}. Check that it is the right file.`
      throw new HerculesError('FILE_TOO_LARGE', message)
    }
    return readFileSync(path)
  } catch (error) {
    if (error instanceof HerculesError) throw error
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') {
      throw new HerculesError('FILE_NOT_FOUND', `There is no file ${path}. Check its name and folder.`)
    }
    const message = `${path} cannot be read (${codeOf(error) ?? messageOf(error)}). Check its owner and permissions.`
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
    const where = `${name} is not valid ${decoder.encoding.toUpperCase()} on line ${before.split(/\r\n?|\n/).length}`
    const cause = 'it is in an older encoding, such as Windows-1251 ("ANSI"), or is damaged'
    throw new HerculesError('BAD_ENCODING', `${where}: ${cause}. ${SAVE_AS}`)
  }
  // UTF-16 with no mark is often valid UTF-8, but it is full of control characters.
  const body = text.trimEnd().endsWith(CTRL_Z) ? text.slice(0, text.lastIndexOf(CTRL_Z)) : text
  if (CONTROL.test(body)) throw notText(name)
  return body
}

function notText(name: string): HerculesError {
  const message = `${name} is not plain text: it may be a document, a spreadsheet, UTF-16 with no byte-order mark, or damaged. ${SAVE_AS}`
  return new HerculesError('FILE_NOT_TEXT', message)
}
