/** Reads text as people save it, whatever their editor's encoding and line ends. */
import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import { codeOf, HerculesError, messageOf } from './errors.ts'

const SAVE_AS = 'Save it as plain text in UTF-8.'
const CTRL_Z = '\x1a'
const CONTROL = /[^\P{Cc}\t\n\r\f\x7f-\x9f]/u

/** The text of a file, with no byte-order mark and with `\n` at the end of each line. */
export function readTextFile(path: string, { maxBytes }: { readonly maxBytes: number }): string {
  const text = decode(readBytes(path, maxBytes), path)
    .replace(/^\ufeff+/, '')
    .replace(/\r\r?\n|\r/g, '\n')
  const body = text.trimEnd().endsWith(CTRL_Z) ? text.slice(0, text.lastIndexOf(CTRL_Z)) : text
  if (CONTROL.test(body) || body.startsWith('%PDF-')) throw notText(path)
  if (body.startsWith('{\\rtf')) {
    const fix = `${SAVE_AS} In TextEdit, choose Format > Make Plain Text.`
    throw new HerculesError('FILE_NOT_TEXT', `${path} is rich text (RTF). ${fix}`)
  }
  return body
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

function decode(bytes: Buffer, path: string): string {
  const utf16 = utf16Order(bytes)
  if (utf16) {
    try {
      return new TextDecoder(utf16, { fatal: true }).decode(bytes)
    } catch {
      throw notText(path)
    }
  }
  if (isUtf8(bytes)) return bytes.toString('utf8')
  if (bytes.includes(0)) throw notText(path)
  const ansi = new TextDecoder('windows-1251').decode(bytes)
  if (readsAsRussian(ansi)) return ansi
  const [before = ''] = bytes.toString('utf8').split('\ufffd', 1)
  const line = before.split(/\r\n?|\n/).length
  const message = `${path} is in an old "ANSI" encoding, or is damaged, from line ${line}. ${SAVE_AS}`
  throw new HerculesError('BAD_ENCODING', message)
}

/** Without a mark, UTF-16 shows in its spaces, digits and line ends: each has a zero byte, on the same side. */
function utf16Order(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const mark = bytes.toString('hex', 0, 2)
  if (mark === 'fffe') return 'utf-16le'
  if (mark === 'feff') return 'utf-16be'
  const head = bytes.subarray(0, 4096)
  const zeros = (side: number): number => head.filter((byte, at) => byte === 0 && at % 2 === side).length
  const [even, odd] = [zeros(0), zeros(1)]
  if (Math.abs(even - odd) <= head.length / 20) return undefined
  return odd > even ? 'utf-16le' : 'utf-16be'
}

/** Any bytes decode as Windows-1251, so it is believed only if they come out as Russian-looking words. */
function readsAsRussian(text: string): boolean {
  // These signs have the same bytes in the Western code page too, so they need no words to back them.
  const rest = text.replace(/[\u00a0°±µ«»“”„‘’–—…•·§©®™]/g, ' ')
  if (/[^\p{ASCII}а-яё№]/iu.test(rest) || /[a-z][а-яё]|[а-яё][a-z]/i.test(rest)) return false
  const letters = rest.replace(/[^а-яё]/gi, '')
  if (letters === '') return !rest.includes('№')
  const vowels = letters.replace(/[^аеёиоуыэюя]/gi, '')
  // A capital inside a word gives another alphabet away, unless it follows a unit's prefix: кВт.
  const strayCapital = /[а-яё]{2}[А-ЯЁ]|[а-яё][А-ЯЁ]{2}/.test(rest)
  return /[а-яё]{3}/.test(rest) && !strayCapital && vowels.length >= letters.length * 0.3
}

function notText(path: string): HerculesError {
  const message = `${path} is not plain text: it may be a document, a spreadsheet or a damaged file. ${SAVE_AS}`
  return new HerculesError('FILE_NOT_TEXT', message)
}
