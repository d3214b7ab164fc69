/** What all outgoing connections have in common. */
import type { Socket } from 'node:net'
import { HerculesError } from './errors.ts'

/**
 * For `connect`. Node gives up on each of a host's addresses but the last after a quarter of a second, and then
 * never reaches it over a slow link. This is a round trip of 2 s, and one lost packet.
 */
export const DIAL_OPTIONS = { autoSelectFamilyAttemptTimeout: 3500 } as const

/** On a slow link, this allows for the name's lookup, a dead address, a live one, TLS and a first answer. */
export const REACH_WITHIN_MS = 20_000

/**
 * Ends a connection on which a message grows past `maxBytes`, or as much waits to be sent: client libraries hold
 * both without limit. Call the result whenever a whole message has been read.
 */
export function limitBacklog(socket: Socket, maxBytes: number): () => void {
  let unfinished = 0
  socket.on('data', ({ length }: Buffer) => {
    unfinished += length
    if (Math.max(unfinished, socket.writableLength) <= maxBytes) return
    const what = unfinished > maxBytes ? 'sent a message' : 'has left unread a backlog'
    socket.destroy(new HerculesError('TOO_LARGE', `The server ${what} of over ${maxBytes} bytes.`))
  })
  return () => void (unfinished = 0)
}
