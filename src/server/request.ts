/** What a request says of its sender. */
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import { isLoopback } from '../base/protocol/address.ts'
import { languages } from '../base/messages.ts'

export function keyIn(headers: IncomingHttpHeaders): string | undefined {
  return headers['x-api-key']?.toString() ?? /^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1]
}

/** Picks the language that Accept-Language prefers, among those that have texts. */
export function languageIn(headers: IncomingHttpHeaders): string {
  const asked = (headers['accept-language'] ?? '')
    .toLowerCase()
    .split(',')
    .map(range => ({
      code: /[a-z]+/.exec(range)?.[0] ?? '',
      weight: Number(/q=([\d.]+)/.exec(range)?.[1] ?? 1),
    }))
  const offered = asked.filter(({ code, weight }) => weight > 0 && languages().includes(code))
  return offered.sort((a, b) => b.weight - a.weight)[0]?.code ?? 'en'
}

export function remoteHostOf({ socket }: Pick<IncomingMessage, 'socket'>): string {
  return socket.remoteAddress?.replace(/^::ffff:/, '') ?? ''
}

/** The address that wrong keys count against. Only a proxy on this machine is believed about its client. */
export function senderOf(request: Pick<IncomingMessage, 'socket' | 'headers'>): string {
  const host = remoteHostOf(request)
  const forwarded = request.headers['x-forwarded-for']
  if (forwarded === undefined || !isLoopback(host)) return host
  const client = forwarded.toString().split(',').at(-1)?.trim().slice(0, 64) ?? ''
  return `${isIP(client) ? client : 'unknown'} by proxy`
}
