import { readdirSync, readFileSync, statSync } from 'node:fs'
import { Socket } from 'node:net'
import { join } from 'node:path'
import { inflateRawSync } from 'node:zlib'
import { WebSocket } from 'ws'

/** Hears all that this process sends: on any socket before TLS, and on the hub link after inflating. */
export function wiretap(t) {
  let heard = []
  const listen = (prototype, method, note) => {
    const original = prototype[method]
    prototype[method] = function (...args) {
      note(this, args[0])
      return original.apply(this, args)
    }
    t.teardown(() => void (prototype[method] = original))
  }
  const onSocket = (socket, data) => {
    // Pipes, such as this test's own output, have no port.
    if (!socket.connecting && !socket.remotePort) return
    const write = {
      way: socket.encrypted ? 'tls' : 'plain',
      socket,
      ports: [],
      text: Buffer.from(data).toString(),
    }
    const notePorts = () => write.ports.push(socket.localPort, socket.remotePort)
    if (socket.connecting) socket.once('connect', notePorts)
    else notePorts()
    heard.push(write)
  }
  listen(Socket.prototype, '_write', onSocket)
  listen(Socket.prototype, '_writev', (socket, chunks) =>
    chunks.forEach(({ chunk }) => onSocket(socket, chunk)),
  )
  listen(WebSocket.prototype, 'send', (_, data) =>
    heard.push({ way: 'link', ports: [], text: inflateRawSync(data).toString() }),
  )

  return {
    /** What was sent since the last call, but for connections that hold `ownerKey` or go to `homePort`. */
    take({ ownerKey, homePort }): { way: string; text: string }[] {
      const endsOf = ({ ports }) => ports.toSorted((a, b) => a - b).join()
      const owners = new Set(
        heard.filter(({ way, text }) => way === 'plain' && text.includes(ownerKey)).map(endsOf),
      )
      const away = heard.filter(each => !owners.has(endsOf(each)) && !each.ports.includes(homePort))
      heard = []
      // Joined by socket, so that nothing hides in the cut between two writes.
      const streams = new Map()
      for (const { socket, way, text } of away)
        streams.set(socket, { way, text: (streams.get(socket)?.text ?? '') + text })
      return [...streams.values()]
    },
  }
}

/** Every byte that a node keeps, the database's log and free pages included. */
export async function filesOf(node) {
  await node.runtime.records.store.flush()
  const paths = readdirSync(node.folder, { recursive: true, encoding: 'utf8' }).map(name =>
    join(node.folder, name),
  )
  return paths
    .filter(path => statSync(path).isFile())
    .map(path => readFileSync(path, 'latin1'))
    .join()
}
