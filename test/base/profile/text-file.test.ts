import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { readTextFile } from '../../../src/base/text-file.ts'
import { encode } from '../../support/encodings.ts'
import { scratchFolder } from '../../support/storage.ts'

const TEXT = 'name: Северная теплица №2\nunit: °C\n'
const utf16 = text => Buffer.from(text, 'utf16le')

function read(content) {
  const file = join(scratchFolder(), 'file.txt')
  writeFileSync(file, content)
  return readTextFile(file, { maxBytes: 1000 })
}

t.test('text reads the same however it was saved', async t => {
  const saved = {
    'UTF-8 with a mark': `\ufeff${TEXT}`,
    'UTF-16 LE': utf16(`\ufeff${TEXT}`),
    'UTF-16 BE': utf16(`\ufeff${TEXT}`).swap16(),
    CRLF: TEXT.replaceAll('\n', '\r\n'),
    'CRLF converted twice': TEXT.replaceAll('\n', '\r\r\n'),
    CR: TEXT.replaceAll('\n', '\r'),
    'Ctrl-Z': `${TEXT}\x1a`,
  }
  for (const [how, content] of Object.entries(saved)) t.equal(read(content), TEXT, how)
  t.equal(read('a\r\rb'), 'a\n\nb')
  t.equal(read(''), '')
})

t.test('legacy encodings are refused with the line, never misread', async t => {
  const saved = {
    Russian: encode('a: 1\nname: Северная теплица'),
    'one sign': encode('a: 1\nunit: °C'),
    Western: Buffer.from('a: 1\nname: Gewächshaus à côté', 'latin1'),
    KOI8: encode('a: 1\nname: Северная теплица', 'koi8-r'),
    DOS: encode('a: 1\nname: Северная теплица', 'ibm866'),
    Greek: encode('a: 1\nname: θερμοκήπιο', 'windows-1253'),
    'cut UTF-8': Buffer.from('a: 1\nname: насос').subarray(0, -1),
  }
  for (const [how, content] of Object.entries(saved)) {
    t.throws(
      () => read(content),
      { code: 'BAD_ENCODING', message: /line 2: .*Windows-1251.* Save it .* UTF-8/ },
      how,
    )
  }
})

t.test('UTF-16 with no mark, or cut short, is refused', async t => {
  for (const content of [
    utf16(TEXT),
    utf16(TEXT).swap16(),
    utf16('a: 1'),
    utf16('пароль'),
    utf16(`\ufeff${TEXT}`).subarray(0, -1),
  ])
    t.throws(() => read(content), {
      code: 'FILE_NOT_TEXT',
      message: /UTF-16 with no byte-order mark, or damaged. Save/,
    })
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
