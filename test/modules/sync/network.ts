import { decode } from '../../../src/modules/sync/link/frames.ts'

/** Connections in memory. Nothing moves until `deliver`, so a test decides what arrives, and when. */
export class Network {
  /** Frames are held, as in a modem's buffer, and no connection can be made. */
  partitioned = false
  /** Sees each frame as it is sent. Returning `lose` leaves the connection dead from that frame on. */
  tap = (_frame, _from: 'agent' | 'hub'): 'lose' | void => {}
  #connections = new Set<{ agent: End; hub: End }>()

  connect() {
    const [agent, hub] = [new End('agent', this), new End('hub', this)]
    this.#connections.add({ agent, hub })
    return { agent, hub }
  }

  /** Says whether anything arrived. */
  deliver() {
    if (this.partitioned) return false
    const moved = [...this.#connections].flatMap(({ agent, hub }) => [agent.passTo(hub), hub.passTo(agent)])
    for (const ends of this.#connections)
      if (ends.agent.closed && ends.hub.closed) this.#connections.delete(ends)
    return moved.includes(true)
  }

  /** One side is gone. A killed process has its connections closed for it; a machine with no power does not. */
  drop(side: 'agent' | 'hub', how: 'kill' | 'power-cut') {
    for (const ends of this.#connections) {
      if (how === 'kill') ends[side].close()
      else Object.assign(ends[side], { dead: true, closed: true })
    }
  }
}

class End {
  closed = false
  dead = false
  onData = _data => {}
  onClose = () => {}
  #outgoing = []

  constructor(side, network) {
    this.side = side
    this.network = network
  }

  send(data) {
    if (this.closed || this.dead) return
    if (this.network.tap(decode(data), this.side) === 'lose') this.dead = true
    else this.#outgoing.push(data)
  }

  listen(onData, onClose) {
    Object.assign(this, { onData, onClose })
  }

  close() {
    this.closed = true
  }

  passTo(other: End) {
    const frames = this.#outgoing.splice(0)
    for (const data of frames) if (!other.closed) other.onData(data)
    if (this.closed && !this.dead && !other.closed) {
      other.closed = true
      other.onClose()
    }
    return frames.length > 0
  }
}
