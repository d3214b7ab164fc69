import {
  type handleUnaryCall,
  Metadata,
  Server,
  ServerCredentials,
  ServerInterceptingCall,
  type ServerInterceptor,
  status,
  type StatusObject,
} from '@grpc/grpc-js'
import type { Presented } from '../../access/authenticator.ts'
import { ASK_PATH, asIs, CODE_TRAILER, decodeEnvelope, encodeReply } from './codec.ts'
import { cardOn } from '../../access/identity/card.ts'
import type { Address } from '../../base/protocol/address.ts'
import { MAX_BODY_BYTES } from '../../base/protocol/limits.ts'
import type { Cancel } from '../../base/clock.ts'
import type { Failure } from '../../server/errors.ts'
import { TlsListener } from './listener.ts'
import { type Arrival, envelopeIn, receive, type ReceptionParts, refuse } from '../../server/receive.ts'

const OPTIONS = {
  'grpc.max_receive_message_length': MAX_BODY_BYTES,
  'grpc.max_concurrent_streams': 64,
  'grpc.max_connection_idle_ms': 300_000,
  'grpc.keepalive_time_ms': 60_000,
  'grpc.enable_channelz': 0,
  // This limit is in megabytes. By default the library has none.
  'grpc-node.max_session_memory': 20,
}

/** Maps the status that HTTP gives a failure to gRPC's status for it. */
const STATUSES: Readonly<Record<number, status>> = {
  400: status.INVALID_ARGUMENT,
  401: status.UNAUTHENTICATED,
  403: status.PERMISSION_DENIED,
  404: status.NOT_FOUND,
  409: status.ALREADY_EXISTS,
  413: status.RESOURCE_EXHAUSTED,
  429: status.RESOURCE_EXHAUSTED,
  507: status.RESOURCE_EXHAUSTED,
}

/** Serves `hercules.v1.Agent`. */
export async function serveGrpc(
  address: Address,
  parts: ReceptionParts,
): Promise<{ port: number; stop: Cancel }> {
  const { access, log } = parts
  const listener = new TlsListener(access, socket => injector.injectConnection(socket))
  const server = new Server({ ...OPTIONS, interceptors: [refuseStrangers(listener, parts)] })
  // The listener has done the TLS by the time gRPC gets a connection.
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure())
  server.register(ASK_PATH, handler(listener, parts), asIs, asIs, 'unary')
  const stop = (): void => {
    server.forceShutdown()
    listener.close()
  }
  try {
    const port = await listener.listen(address)
    log.info('Listening for gRPC', { port })
    return { port, stop }
  } catch (error) {
    stop()
    throw error
  }
}

/** Strangers are refused before the message is read, since gRPC unpacks all that a call sends. */
function refuseStrangers(listener: TlsListener, parts: ReceptionParts): ServerInterceptor {
  const { connections, authenticator } = parts.access
  return (_, call) => {
    const onReceiveMetadata = (metadata: Metadata, next: (metadata: Metadata) => void): void => {
      const socket = listener.socketOf(call.getPeer())
      if (!socket) return call.sendStatus({ code: status.UNAVAILABLE, details: 'The connection has ended.' })
      if (!connections.isStranger(socket)) return next(metadata)
      try {
        connections.recognise(
          socket,
          authenticator.identify(presentedBy(listener, call.getPeer(), metadata)).id,
        )
        next(metadata)
      } catch (error) {
        call.sendStatus(statusOf(refuse(error, 'grpc', parts)))
        // The sender can keep a refused call open for ever, so the call is charged to its connection.
        connections.charge(socket)
      }
    }
    return new ServerInterceptingCall(call, { start: next => next({ onReceiveMetadata }) })
  }
}

function presentedBy(listener: TlsListener, peer: string, metadata: Metadata): Presented {
  const socket = listener.socketOf(peer)
  return { key: keyIn(metadata), card: socket && cardOn(socket), from: peer.replace(/^::ffff:|:\d+$/g, '') }
}

function handler(listener: TlsListener, parts: ReceptionParts): handleUnaryCall<Buffer, Buffer> {
  return (call, respond) => {
    // Early headers tell the sender that its request has arrived, however long the answer takes.
    call.sendMetadata(new Metadata())
    const arrival: Arrival = {
      transport: 'grpc',
      ...presentedBy(listener, call.getPeer(), call.metadata),
      traceparent: call.metadata.get('traceparent')[0]?.toString(),
      read: () => envelopeIn(JSON.stringify(decodeEnvelope(call.request))),
    }
    receive(arrival, parts)
      .then(outcome =>
        'reply' in outcome ? respond(null, encodeReply(outcome.reply)) : respond(statusOf(outcome)),
      )
      .catch(() => respond({ code: status.INTERNAL, details: 'The reply could not be encoded.' }))
  }
}

function keyIn(metadata: Metadata): string | undefined {
  const first = (name: string): string | undefined => metadata.get(name)[0]?.toString()
  return first('x-api-key') ?? /^bearer +(.+)$/i.exec(first('authorization') ?? '')?.[1]
}

function statusOf(failure: Failure): StatusObject {
  const metadata = new Metadata()
  metadata.set(CODE_TRAILER, failure.error.code)
  // gRPC percent-encodes the details, which throws on half of a surrogate pair.
  const details = Buffer.from(failure.error.message).toString()
  return { code: STATUSES[failure.status] ?? status.INTERNAL, details, metadata }
}
