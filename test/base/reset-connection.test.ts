import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { connect as connectTls } from 'node:tls'
import t from 'tap'
import { resetConnection } from '../../src/base/reset-connection.ts'

/** The other end has the client's hello, and never answers it. */
async function connection(t) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close())
  const tcp = connect(server.address().port, '127.0.0.1')
  const secure = connectTls({ socket: tcp }).on('error', () => {})
  const [other] = await once(server, 'connection')
  t.teardown(() => other.destroy())
  await once(other, 'data')
  return { tcp, secure, other }
}

t.test('an open connection is reset', async t => {
  const { tcp, secure, other } = await connection(t)
  resetConnection(secure, tcp)
  t.match(await once(other, 'error'), [{ code: 'ECONNRESET' }])
})

t.test('one that is being ended is closed, and not leaked', async t => {
  const { tcp, secure, other } = await connection(t)
  other.on('error', () => {})
  // Rejects at an error, such as the EINVAL of a refused reset.
  const closed = once(tcp, 'close')
  secure.end()
  // The shutdown is now with libuv, which completes it only in the loop's next turn.
  await new Promise(resolve => process.nextTick(resolve))
  resetConnection(secure, tcp)
  await t.resolves(closed)
})
