import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { readTextFile } from '../../src/runtime/text-file.ts'
import { scratchFolder } from '../support/storage.ts'

const TEXT = 'name: Северная теплица №2\nunit: °C\n'
const utf16 = text => Buffer.from(text, 'utf16le')

function read(content) {
  const file = join(scratchFolder(), 'file.txt')
  writeFileSync(file, content)
  return readTextFile(file, { maxBytes: 1000 })
}

function encode(text, encoding) {
  const alphabet = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte))
  return Buffer.from(Array.from(text, letter => alphabet.indexOf(letter)))
}

t.test('text reads the same however it was saved', async t => {
  const saved = {
    'UTF-8 with a mark': `\ufeff${TEXT}`,
    'UTF-16 LE': utf16(`\ufeff${TEXT}`),
    'UTF-16 BE': utf16(`\ufeff${TEXT}`).swap16(),
    'UTF-16 LE with no mark': utf16(TEXT),
    'UTF-16 BE with no mark': utf16(TEXT).swap16(),
    CRLF: TEXT.replaceAll('\n', '\r\n'),
    'CRLF converted twice': TEXT.replaceAll('\n', '\r\r\n'),
    CR: TEXT.replaceAll('\n', '\r'),
    'Ctrl-Z': `${TEXT}\x1a`,
    'Windows-1251': encode(TEXT, 'windows-1251'),
  }
  for (const [how, content] of Object.entries(saved)) t.equal(read(content), TEXT, how)
  t.equal(read(Buffer.from('unit: °C', 'latin1')), 'unit: °C')
  t.equal(read('a\r\rb'), 'a\n\nb')
  t.equal(read(''), '')
})

t.test('other legacy encodings are refused with the line, never misread', async t => {
  const saved = {
    Western: Buffer.from('a: 1\nname: Gewächshaus à côté', 'latin1'),
    KOI8: encode('a: 1\nname: Северная теплица', 'koi8-r'),
    DOS: encode('a: 1\nname: Северная теплица', 'ibm866'),
    Greek: encode('a: 1\nname: θερμοκήπιο', 'windows-1253'),
    'cut UTF-8': Buffer.from('a: 1\nname: насос').subarray(0, -1),
  }
  for (const [how, content] of Object.entries(saved)) {
    t.throws(() => read(content), { code: 'BAD_ENCODING', message: /line 2.*UTF-8/ }, how)
  }
})

t.test('what is not a text file is refused with the cause', async t => {
  const folder = scratchFolder()
  t.throws(() => readTextFile(join(folder, 'none'), { maxBytes: 1 }), { code: 'FILE_NOT_FOUND' })
  t.throws(() => readTextFile(folder, { maxBytes: 1 }), { code: 'NOT_A_FILE', message: /folder/ })
  t.throws(() => read('x'.repeat(1001)), { code: 'FILE_TOO_LARGE', message: /limit is 1000/ })
  t.throws(() => read('{\\rtf1\\ansi a: 1}'), { code: 'FILE_NOT_TEXT', message: /RTF/ })
  t.throws(() => read(Buffer.from('504b0304140006000800000021', 'hex')), { code: 'FILE_NOT_TEXT' })
  t.throws(() => read(Buffer.alloc(64)), { code: 'FILE_NOT_TEXT' })
})
