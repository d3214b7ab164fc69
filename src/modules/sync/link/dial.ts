import type { IncomingMessage } from 'node:http'
import { type ClientOptions, WebSocket } from 'ws'
import { cardOn } from '../../../access/identity/card.ts'
import type { Access } from '../../../access/access.ts'
import { notDelivered } from '../../../base/protocol/delivery.ts'
import { connectSecurely } from '../../../access/secure-channel.ts'
import { hostAndPort } from '../../../base/protocol/address.ts'
import { HUB_HEADER, LINK_PATH } from '../protocol/link.ts'
import { messageOf } from '../../../base/errors.ts'
import { DIAL_OPTIONS, REACH_WITHIN_MS } from '../../../base/outgoing.ts'
import type { Target } from './choose-hub.ts'
import type { Connection, Wire } from './call-channel.ts'
import { SOCKET_OPTIONS, wireOf } from './wire.ts'

const MAX_REFUSAL_LENGTH = 1000

/** Dials over mutual TLS. Nothing is sent unless the expected, trusted key pair answers. */
export async function dialDirect(access: Access, { address, card: expected }: Target): Promise<Connection> {
  const socket = await connectSecurely(address, access.credentials)
  const card = cardOn(socket)
  if (card?.fingerprint !== expected.fingerprint || card.role !== 'hub' || !access.trust.trusts(card)) {
    socket.destroy()
    throw notDelivered(`Someone other than ${expected.id} answers at ${hostAndPort(address)}.`)
  }
  // The socket is TLS already, so the client sees plain HTTP.
  const base = `http://${hostAndPort(address)}`
  const { wire } = await upgrade(base, access.credentials.id, { createConnection: () => socket })
  return { id: card.id, wire, identify: () => access.authenticator.identify({ card }) }
}

/** Dials through a proxy, whose certificate is checked as a browser would. Redirects are not followed. */
export async function dialWithKey(access: Access, url: string, key: string): Promise<Connection> {
  const options = { headers: { 'x-api-key': key }, rejectUnauthorized: true }
  const { wire, hubId } = await upgrade(url, access.credentials.id, options)
  if (/^[a-z\d-]{1,64}$/.test(hubId))
    return { id: hubId, wire, identify: () => access.rules.caller(`hub:${hubId}`) }
  wire.close()
  throw notDelivered(`What answers at ${url} is not a hub, or its proxy drops the header ${HUB_HEADER}.`)
}

function upgrade(
  base: string,
  agentId: string,
  options: ClientOptions,
): Promise<{ wire: Wire; hubId: string }> {
  const url = new URL(base)
  url.pathname = url.pathname.replace(/\/*$/, LINK_PATH)
  url.searchParams.set('agent', agentId)
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url, {
      ...SOCKET_OPTIONS,
      ...DIAL_OPTIONS,
      ...options,
      handshakeTimeout: REACH_WITHIN_MS,
    })
    let hubId = ''
    socket.on('error', error => reject(notDelivered(`${url.host}: ${messageOf(error)}`)))
    socket.once('upgrade', ({ headers }) => (hubId = String(headers[HUB_HEADER] ?? '')))
    socket.once('open', () => resolve({ wire: wireOf(socket), hubId }))
    socket.once('unexpected-response', (_, response) => {
      void refusalIn(response).then(why => {
        reject(notDelivered(why))
        socket.terminate()
      })
    })
  })
}

async function refusalIn(response: IncomingMessage): Promise<string> {
  try {
    let body = ''
    for await (const piece of response.setEncoding('utf8'))
      if ((body += String(piece)).length > MAX_REFUSAL_LENGTH) break
    return `The hub refused the link. ${(JSON.parse(body) as { error: { message: string } }).error.message}`
  } catch {
    return `The answer was HTTP ${response.statusCode}. Check hub.url, and that the proxy passes WebSockets on.`
  }
}
