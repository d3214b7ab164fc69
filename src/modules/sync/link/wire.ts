import type { WebSocket } from 'ws'
import { MAX_FRAME_BYTES } from '../protocol/link.ts'
import type { Wire } from './call-channel.ts'

/** Frames are compressed already. */
export const SOCKET_OPTIONS = { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false } as const

/** More unsent data than this means that the other end is asking without reading the answers. */
const MAX_UNSENT_BYTES = 4 * MAX_FRAME_BYTES

/** Call this as soon as the socket opens. The wire holds back messages until someone listens. */
export function wireOf(socket: WebSocket): Wire {
  socket.on('error', () => socket.terminate()).pause()
  return {
    send: data => (socket.bufferedAmount > MAX_UNSENT_BYTES ? socket.terminate() : socket.send(data)),
    listen(onData, onClose) {
      socket.on('message', onData).on('close', onClose).resume()
    },
    close: () => socket.terminate(),
  }
}
