import { EventEmitter } from 'node:events'
import Bonjour from 'bonjour-service'
import type { Arrival } from './sockets.ts'

export interface Attached {
  readonly bonjour: Bonjour
  readonly receive: (arrival: Arrival) => void
}

/**
 * Gives bonjour-service a socket that is ours. With one of its own, a port that is taken ends the process,
 * and it hears every interface's packets. test/interop/mdns-library.test.ts shows what it cannot do alone.
 */
export function attachBonjour(send: (bytes: Buffer) => Promise<void> | undefined): Attached {
  const socket = Object.assign(new EventEmitter(), {
    send(bytes: Buffer, _offset: number, _length: number, _port: number, _group: string, done: () => void) {
      void Promise.resolve(send(bytes)).then(() => done())
    },
    close: (done: () => void) => done(),
  })
  // The library hands these options to multicast-dns, and its types leave them out.
  const options: object = { socket, bind: false }
  return {
    bonjour: new Bonjour(options),
    receive: ({ bytes, sender }) => void socket.emit('message', bytes, sender),
  }
}
