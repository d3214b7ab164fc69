import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A webhook or an ntfy server on loopback. While `down`, it drops every connection. */
export async function startReceiver(t) {
  const receiver = { down: false, status: 200, requests: 0, received: [], url: '' }
  async function answer(request, response) {
    const body = await json(request)
    receiver.requests++
    if (receiver.down) return void request.socket.destroy()
    if (receiver.status === 200)
      receiver.received.push({ path: request.url, authorization: request.headers.authorization, body })
    response.writeHead(receiver.status, { connection: 'close' }).end()
  }
  const server = createServer((request, response) => void answer(request, response).catch(() => {}))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => {
    server.closeAllConnections()
    server.close()
  })
  receiver.url = `http://127.0.0.1:${server.address().port}`
  return receiver
}
