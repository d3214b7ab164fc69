import { readFileSync } from 'node:fs'

const PAGE = readFileSync(new URL('../../docs/reference/limits.md', import.meta.url), 'utf8')

/** What docs/reference/limits.md says in one row: the size and its unit. */
export function stated(row: string) {
  const line = PAGE.split('\n').find(each => each.startsWith(`| ${row} |`))
  const [limit, unit] = line.split('|')[2].trim().replaceAll(',', '').split(' ')
  return { limit: Number(limit), unit }
}

/** A text of this shape, at the format's stated size or `over` it. Spaces make up what the pieces leave. */
export function filled(format, [head = format.samples[0], piece, tail = ''], over = 0): string {
  const { limit, unit } = stated(format.row)
  const sizeOf = format.sizeOf ?? (unit === 'bytes' ? text => Buffer.byteLength(text) : text => text.length)
  const numbered = n => piece.replace('§', String(n).padStart(6, '0'))
  const [room, each] = [limit + over - sizeOf(head + tail), sizeOf(numbered(0)) - sizeOf('')]
  const count = Math.floor(room / each)
  const body = piece.includes('§')
    ? Array.from({ length: count }, (_, n) => numbered(n)).join('')
    : piece.repeat(count)
  return head + body + tail + ' '.repeat(room % each)
}
