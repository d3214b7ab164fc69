import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocketServer } from 'ws'
import type { Links } from './links.ts'
import { cardOn } from '../../access/identity/card.ts'
import { HUB_HEADER, LINK_PATH, SOCKET_OPTIONS, wireOf } from '../sync/api.ts'
import { HttpConnection } from '../../server/connection.ts'
import { failureOf, secondsToWait } from '../../server/errors.ts'
import { senderOf } from '../../server/request.ts'

/** Takes agents' links on the hub's own port. */
export function acceptLinks(server: Server, hubId: string, links: Links): void {
  const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false })
  sockets.on('headers', headers => headers.push(`${HUB_HEADER}: ${hubId}`))
  server.on('upgrade', (request, socket, head) => {
    const connection = HttpConnection.of(request)
    // The answer to an earlier request is still being written to this socket.
    if (connection?.idle === false) return void socket.destroy()
    const [path, query] = request.url?.split('?') ?? []
    if (path !== LINK_PATH) return servePlainly(server, request, head)
    try {
      const admitted = links.admit(new URLSearchParams(query).get('agent') ?? '', {
        key: request.headers['x-api-key']?.toString(),
        card: cardOn(request.socket),
        from: senderOf(request),
      })
      connection?.recognise(admitted.identify().id)
      sockets.handleUpgrade(request, socket, head, opened =>
        links.accept({ ...admitted, wire: wireOf(opened) }),
      )
    } catch (error) {
      refuse(socket, error)
    }
  })
}

function refuse(socket: Duplex, error: unknown): void {
  const { status, ...failure } = failureOf(error)
  const body = JSON.stringify(failure)
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'connection: close',
    ...(status === 429 ? [`retry-after: ${secondsToWait(error)}`] : []),
    'content-type: application/json',
    `content-length: ${Buffer.byteLength(body)}`,
  ]
  const drop = (): void => void socket.destroy()
  socket.on('error', drop).end(`${head.join('\r\n')}\r\n\r\n${body}`, drop)
}

/** `curl --http2` and Java offer an upgrade with every request, so it is parsed again without the offer. */
function servePlainly(server: Server, request: IncomingMessage, head: Buffer): void {
  const { method, url, httpVersion, headersDistinct, socket } = request
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    name === 'upgrade' || name === 'connection' ? [] : values.map(value => `${name}: ${value}\r\n`),
  )
  const start = Buffer.from(
    `${method} ${url} HTTP/${httpVersion}\r\n${headers.join('')}connection: close\r\n\r\n`,
    'latin1',
  )
  socket.unshift(Buffer.concat([start, head]))
  server.emit('connection', socket)
}
