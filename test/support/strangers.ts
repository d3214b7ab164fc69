/** Callers with no key, on loopback, for an agent or a hub that the test has started. Each ends with the test. */
import { execFileSync } from 'node:child_process'
import { connect as connectHttp2 } from 'node:http2'
import { connect as connectTcp } from 'node:net'
import { join } from 'node:path'
import { connect as connectTls } from 'node:tls'
import { ASK_PATH } from '../../src/modules/grpc/codec.ts'
import { scratchFolder } from './storage.ts'

export const GET_PAGE = 'GET /app.js HTTP/1.1\r\nhost: localhost\r\n\r\n'

export function unfinishedPost(path: string, length: number) {
  return `POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${length}\r\n\r\n${'x'.repeat(length - 1)}`
}

/** Resolves once it is connected, or closed. It reads nothing until it is resumed. */
export function openConnection(t, port: number, { from = '127.0.0.1', tls = false, ...more } = {}) {
  const options = { host: '127.0.0.1', port, localAddress: from, rejectUnauthorized: false, ...more }
  const socket = (tls ? connectTls(options) : connectTcp(options)).on('error', () => {})
  t.teardown(() => socket.destroy())
  return new Promise(resolve => {
    for (const event of [tls ? 'secureConnect' : 'connect', 'close'])
      socket.once(event, () => resolve(socket))
  })
}

/** Begins `count` gRPC calls on one connection, and ends none. */
export async function unfinishedCalls(t, port: number, count: number, bytes: Buffer, options = {}) {
  const socket = await openConnection(t, port, { ...options, tls: true, ALPNProtocols: ['h2'] })
  if (socket.destroyed) return socket
  const session = connectHttp2('https://localhost', { createConnection: () => socket }).on('error', () => {})
  const headers = {
    ':method': 'POST',
    ':path': ASK_PATH,
    'content-type': 'application/grpc',
    'grpc-encoding': 'gzip',
  }
  for (let n = 0; n < count; n++)
    session
      .request(headers)
      .on('error', () => {})
      .write(bytes)
  t.teardown(() => session.destroy())
  return socket
}

/** A self-signed certificate's files, as `dashboard.tls` takes them. */
export function ownCertificate(name = 'localhost') {
  const folder = scratchFolder()
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj'
  execFileSync('openssl', [...request.split(' '), `/CN=${name}`, '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  })
  return { key, cert }
}
