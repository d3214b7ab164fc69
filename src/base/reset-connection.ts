import type { Socket } from 'node:net'

/**
 * Closes a TLS connection and discards what the kernel has not sent. Node cannot reset a socket that is being ended:
 * it would leak it, and spin for ever as the process exits. So such a one is only closed.
 */
export function resetConnection(secure: Socket, tcp: Socket): void {
  if (secure.writableEnded || tcp.writableEnded) secure.destroy()
  else if (!tcp.destroyed) tcp.resetAndDestroy()
}
