import type { IncomingHttpHeaders } from 'node:http'
import { HerculesError } from '../base/errors.ts'
import { texts } from './texts.ts'

const ADDRESS_OR_LABEL = /^(\d+(\.\d+){3}|\[[\da-f:.]+\]|[\w-]+)$/
/** The domains of mDNS and of home routers. Nobody can register a public name in them. */
const LOCAL_DOMAIN = /\.(local|localhost|localdomain|lan|home|home\.arpa|internal|fritz\.box)$/
/** PowerShell is the one common program that calls itself Mozilla. */
const BROWSER = /^Mozilla\/(?!.*PowerShell)/

/** Keeps other sites' pages out, whether they call across sites or rebind their own name to this address. */
export function checkSameSite(headers: IncomingHttpHeaders, listed: readonly string[]): void {
  const { origin } = headers
  if (origin === undefined && !headers['sec-fetch-site'] && !BROWSER.test(headers['user-agent'] ?? '')) return
  const host = headers.host?.toLowerCase() ?? ''
  const name = nameIn(host)
  if (!isLocal(name) && !listed.some(entry => nameIn(entry) === name)) {
    throw new HerculesError('FORBIDDEN', texts.foreignName({ name: name.slice(0, 253) }))
  }
  if (origin === undefined || origin === `http://${host}` || origin === `https://${host}`) return
  // A listed host is accepted as the origin, since a proxy may have rewritten the Host header.
  if (listed.some(entry => origin === `https://${entry}`)) return
  throw new HerculesError('FORBIDDEN', texts.foreignPage)
}

/** Whether nobody on the Internet can point the name at this machine. */
function isLocal(name: string): boolean {
  return ADDRESS_OR_LABEL.test(name) || LOCAL_DOMAIN.test(name)
}

function nameIn(host: string): string {
  return host.replace(/\.?(:\d*)?$/, '')
}
