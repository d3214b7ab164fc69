import { Client, connectivityState, type ServiceError, status } from '@grpc/grpc-js'
import { type Address, hostAndPort } from '../../protocol/address.ts'
import { MAX_BODY_BYTES, MAX_REPLY_BYTES } from '../../protocol/limits.ts'
import type { HerculesError } from '../../runtime/errors.ts'
import { noReply, notDelivered } from '../peers/link.ts'
import { ASK_PATH, asIs, CODE_TRAILER } from './codec.ts'
import { turnedAway } from '../peers/outcome.ts'
import type { PinnedCredentials } from './pinned-credentials.ts'

const OPTIONS = {
  // Only the messenger may retry: it alone knows whether a command may have arrived.
  'grpc.enable_retries': 0,
  'grpc.enable_http_proxy': 0,
  'grpc.enable_channelz': 0,
  'grpc.service_config_disable_resolution': 1,
  'grpc.max_receive_message_length': MAX_REPLY_BYTES,
}

/** Calls to one pinned identity, sharing one connection. */
export class GrpcChannel {
  readonly #client: Client
  readonly #credentials: PinnedCredentials
  #closed = false

  constructor(address: Address, credentials: PinnedCredentials) {
    this.#client = new Client(`dns:${hostAndPort(address)}`, credentials, OPTIONS)
    this.#credentials = credentials
  }

  /** It closes itself when it fails, so that a new one can try at once rather than after gRPC's back-off. */
  get closed(): boolean {
    return this.#closed
  }

  /** Fails as a link's `send` does. Nothing is queued: the call is made only on a connection that is ready. */
  async ask(request: Buffer, signal: AbortSignal, allowed: () => boolean): Promise<Buffer> {
    if (!(await this.#connected(signal))) {
      this.close()
      throw notDelivered('It cannot be reached over gRPC, or someone else answers at its address.')
    }
    if (signal.aborted || this.#closed || !allowed()) throw notDelivered('It was too late to send it.')
    return this.#call(request, signal)
  }

  close(): void {
    this.#closed = true
    this.#client.close()
    this.#credentials.discardUnsent()
  }

  #connected(signal: AbortSignal): Promise<boolean> {
    const channel = this.#client.getChannel()
    return new Promise(resolve => {
      const settle = (ready: boolean): void => {
        signal.removeEventListener('abort', look)
        resolve(ready)
      }
      const look = (): void => {
        if (this.#closed) return settle(false)
        const state = channel.getConnectivityState(true)
        if (state === connectivityState.READY) settle(true)
        else if (state === connectivityState.TRANSIENT_FAILURE || signal.aborted) settle(false)
        else channel.watchConnectivityState(state, Infinity, look)
      }
      signal.addEventListener('abort', look)
      look()
    })
  }

  #call(request: Buffer, signal: AbortSignal): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      let arrived = false
      const call = this.#client.makeUnaryRequest(ASK_PATH, asIs, asIs, request, (error, response) => {
        signal.removeEventListener('abort', abandon)
        if (response) resolve(response)
        else
          reject(signal.aborted || !error ? noReply('It did not answer in time.') : failureOf(error, request))
      })
      // The peer sends its headers on receipt. A call that is merely slow need not cost the others their connection.
      call.once('metadata', () => (arrived = true))
      const abandon = (): void => {
        if (!arrived) this.close()
        call.cancel()
      }
      signal.addEventListener('abort', abandon)
    })
  }
}

function failureOf({ code, details, metadata }: ServiceError, request: Buffer): HerculesError {
  const [named] = metadata.get(CODE_TRAILER)
  if (named !== undefined) return turnedAway(String(named), details)
  // The peer's gRPC library refuses these before the agent sees them.
  const tooLarge = code === status.RESOURCE_EXHAUSTED && request.length > MAX_BODY_BYTES
  return tooLarge ? turnedAway('TOO_LARGE', details) : noReply(details.slice(0, 500))
}
