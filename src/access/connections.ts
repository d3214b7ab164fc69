import type { Socket } from 'node:net'
import { resetConnection } from '../base/reset-connection.ts'

/** Room is counted in places. A connection takes one, which stands for about 300 kB at worst. */
interface Room {
  readonly each: number
  readonly all: number
}

export const STRANGERS: Room = { each: 64, all: 128 }
/** A hub holds two or three connections for each of its agents, which may share a key. */
const CALLERS: Room = { each: 2048, all: 4096 }
/** A browser opens this many connections to load one page, so holding as many is not suspicious. */
const ORDINARY_PLACES = 8

interface Connection {
  readonly tcp: Socket
  /** The socket that requests are read from, once there is one: `tcp`, or the TLS socket over it. */
  served?: Socket
  pool: Pool
  holder: string
  places: number
}

/**
 * Bounds the connections of all listeners together. A connection is a stranger's, counted by its address, until
 * a caller is recognised on it. Strangers only ever push out strangers, and a newcomer is never turned away.
 */
export class Connections {
  readonly #strangers = new Pool(STRANGERS)
  readonly #callers = new Pool(CALLERS)
  /** The key is the addresses of both ends, which a TLS socket shares with the TCP socket under it. */
  readonly #open = new Map<string, Connection>()

  /** Call this with each socket as it is accepted. */
  add(tcp: Socket): void {
    const ends = endsOf(tcp)
    const connection = { tcp, pool: this.#strangers, holder: tcp.remoteAddress ?? '', places: 1 }
    this.#open.set(ends, connection)
    tcp.on('error', () => tcp.destroy())
    tcp.once('close', () => {
      connection.pool.remove(connection)
      if (this.#open.get(ends) === connection) this.#open.delete(ends)
    })
    connection.pool.add(connection)
  }

  /** From now on answers are written to `socket`. */
  serve(socket: Socket): void {
    const connection = this.#open.get(endsOf(socket))
    if (connection) connection.served = socket
  }

  isStranger(socket: Socket): boolean {
    return this.#open.get(endsOf(socket))?.pool !== this.#callers
  }

  /** Counts the connection as a caller's, once a key or a trusted card has been shown on it. */
  recognise(socket: Socket, callerId: string): void {
    const connection = this.#open.get(endsOf(socket))
    if (connection?.pool !== this.#strangers || connection.tcp.destroyed) return
    this.#strangers.remove(connection)
    this.#callers.add(Object.assign(connection, { pool: this.#callers, holder: callerId, places: 1 }))
  }

  /** Charges another place to a stranger's connection that has come to hold more memory. */
  charge(socket: Socket): void {
    const connection = this.#open.get(endsOf(socket))
    if (connection?.pool !== this.#strangers || connection.tcp.destroyed) return
    connection.places++
    this.#strangers.makeRoom()
  }
}

/** A full pool closes a connection of whoever holds the most: the largest, and of those the oldest. */
class Pool {
  readonly #room: Room
  /** Oldest first. */
  readonly #connections = new Set<Connection>()

  constructor(room: Room) {
    this.#room = room
  }

  add(connection: Connection): void {
    this.#connections.add(connection)
    this.makeRoom()
  }

  remove(connection: Connection): void {
    this.#connections.delete(connection)
  }

  makeRoom(): void {
    for (let surplus = this.#surplus(); surplus; surplus = this.#surplus()) {
      this.remove(surplus)
      // A reset also frees the answers that wait in the kernel, unread.
      if (surplus.served) resetConnection(surplus.served, surplus.tcp)
      surplus.tcp.destroy()
    }
  }

  #surplus(): Connection | undefined {
    const held = new Map<string, number>()
    let [all, most] = [0, 0]
    for (const { holder, places } of this.#connections) {
      const sum = (held.get(holder) ?? 0) + places
      held.set(holder, sum)
      all += places
      most = Math.max(most, sum)
    }
    if (all <= this.#room.all && most <= this.#room.each) return undefined
    // The owner counts as a stranger until the first request is read, and may share a stranger's address.
    return [...this.#connections]
      .filter(({ holder }) => most <= ORDINARY_PLACES || held.get(holder) === most)
      .reduce((largest, each) => (each.places > largest.places ? each : largest))
  }
}

function endsOf({ remoteAddress, remotePort, localAddress, localPort }: Socket): string {
  return `${remoteAddress} ${remotePort} ${localAddress} ${localPort}`
}
