/** Who a request says that it is from. */
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import { isLoopback } from '../base/protocol/address.ts'

export function keyIn(headers: IncomingHttpHeaders): string | undefined {
  return headers['x-api-key']?.toString() ?? /^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1]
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
