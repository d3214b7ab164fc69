import type { Socket } from 'node:net'
import { connect } from 'node:tls'
import { CallCredentials, ChannelCredentials, type experimental } from '@grpc/grpc-js'
import { resetConnection } from '../../runtime/reset-connection.ts'
import { type Card, cardOn } from '../identity/card.ts'
import type { Credentials } from '../identity/credentials.ts'

const HANDSHAKE_TIMEOUT_MS = 5000

/**
 * Mutual TLS with no authority and no dates. gRPC's own credentials cannot judge a self-signed certificate,
 * and these hand it a connection only once `accept` has seen who is at the other end.
 */
export class PinnedCredentials extends ChannelCredentials {
  readonly #shown: Credentials
  readonly #accept: (card: Card) => boolean
  #connection: { socket: Socket; tcp: Socket } | undefined

  constructor(shown: Credentials, accept: (card: Card) => boolean) {
    super()
    this.#shown = shown
    this.#accept = accept
  }

  /** A plain close would leave the kernel resending a command for minutes, to arrive long after its deadline. */
  discardUnsent(): void {
    if (this.#connection) resetConnection(this.#connection.socket, this.#connection.tcp)
  }

  override _isSecure(): boolean {
    return true
  }

  override _equals(other: ChannelCredentials): boolean {
    return other === this
  }

  override _createSecureConnector(): experimental.SecureConnector {
    return {
      connect: tcp => this.#secure(tcp),
      waitForReady: async () => {},
      getCallCredentials: () => CallCredentials.createEmpty(),
      destroy() {},
    }
  }

  #secure(tcp: Socket): Promise<experimental.SecureConnectResult> {
    const socket = connect({
      socket: tcp,
      key: this.#shown.privateKey,
      cert: this.#shown.certificate,
      rejectUnauthorized: false,
      minVersion: 'TLSv1.3',
      ALPNProtocols: ['h2'],
    })
    this.#connection = { socket, tcp }
    return new Promise((resolve, reject) => {
      const giveUp = (): void => void socket.destroy(new Error('It did not answer.'))
      socket.on('error', reject).setTimeout(HANDSHAKE_TIMEOUT_MS, giveUp)
      socket.once('secureConnect', () => {
        const card = cardOn(socket.setTimeout(0, giveUp))
        if (card && this.#accept(card)) resolve({ socket, secure: true })
        else socket.destroy(new Error('Someone else answers at its address.'))
      })
    })
  }
}
