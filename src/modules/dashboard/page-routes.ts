import { hash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { STYLE } from '../../control/history/report/style.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { type Call, type Route, Sent } from '../../server/route.ts'

const FILES = [
  { path: '/', name: 'index.html', type: 'text/html' },
  { path: '/app.js', name: 'app.js', type: 'text/javascript' },
  { path: '/app.css', name: 'app.css', type: 'text/css' },
  { path: '/icon.svg', name: 'icon.svg', type: 'image/svg+xml' },
]

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // A report that the page opens inherits this policy, so the report's style is allowed by its hash.
  `style-src 'self' 'sha256-${hash('sha256', STYLE.text, 'base64')}'`,
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
]

const HEADERS = {
  'cache-control': 'no-cache',
  vary: 'accept-encoding',
  'content-security-policy': POLICY.join('; '),
  'x-frame-options': 'DENY',
  // With no-referrer, some browsers send "Origin: null" even to their own site.
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'permissions-policy': 'camera=(), microphone=(), geolocation=()',
}

/** One copy of each file. Anyone may ask for the page, so responses share it rather than fill memory. */
type Copies = Map<string, { etag: string; body: Buffer }>

/** The page's files, each with a `.gz` beside it. They are read when first asked for. */
export function pageRoutes(folder: string): Route[] {
  const copies: Copies = new Map()
  return FILES.map(({ path, name, type }) => ({
    method: 'GET',
    path,
    summary: `The dashboard's ${name}`,
    access: 'public',
    handle: ({ headers }) => send(join(folder, name), type, headers, copies).catch(explainMissing),
  }))
}

async function send(plain: string, type: string, asked: Call['headers'], copies: Copies): Promise<Sent> {
  const gzip = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(asked['accept-encoding'] ?? '')
  const file = gzip ? `${plain}.gz` : plain
  // npm gives every file one mtime, so only ctime tells two releases apart.
  const { size, ctimeMs } = await stat(file)
  const headers = { ...HEADERS, etag: `"${size}-${ctimeMs}"` }
  if (asked['if-none-match']?.includes(headers.etag)) return new Sent(304, undefined, headers)
  const kept = copies.get(file)
  const body = kept?.etag === headers.etag ? kept.body : await readFile(file)
  copies.set(file, { etag: headers.etag, body })
  return new Sent(200, body, {
    ...headers,
    'content-type': `${type}; charset=utf-8`,
    ...(gzip && { 'content-encoding': 'gzip' }),
  })
}

function explainMissing(error: unknown): never {
  if (codeOf(error) !== 'ENOENT') throw error
  throw new HerculesError('NOT_FOUND', 'The dashboard has not been built. Run: npm run build')
}
