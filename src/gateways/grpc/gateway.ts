import {
  type handleUnaryCall,
  Metadata,
  Server,
  ServerCredentials,
  status,
  type StatusObject,
} from '@grpc/grpc-js'
import { ASK_PATH, asIs, CODE_TRAILER, decodeEnvelope, encodeReply } from '../../mesh/grpc/codec.ts'
import type { Address } from '../../protocol/address.ts'
import { MAX_BODY_BYTES } from '../../protocol/limits.ts'
import type { Cancel } from '../../runtime/clock.ts'
import type { Failure } from '../http/errors.ts'
import { TlsListener } from './listener.ts'
import { type Arrival, envelopeIn, receive, type ReceptionParts } from '../reception.ts'

const OPTIONS = {
  'grpc.max_receive_message_length': MAX_BODY_BYTES,
  'grpc.max_concurrent_streams': 64,
  'grpc.max_connection_idle_ms': 300_000,
  'grpc.keepalive_time_ms': 60_000,
  'grpc.enable_channelz': 0,
}

/** By the status that HTTP gives the same failure. */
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

/** Serves `hercules.v1.Agent` and lists it in the manifest. Resolves to the way to stop. */
export async function serveGrpc(address: Address, parts: ReceptionParts): Promise<Cancel> {
  const { mesh, log } = parts
  const server = new Server(OPTIONS)
  // The listener has done the TLS by the time gRPC gets a connection.
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure())
  const listener = new TlsListener(mesh.credentials, socket => injector.injectConnection(socket))
  server.register(ASK_PATH, handler(listener, parts), asIs, asIs, 'unary')
  const stop = (): void => {
    server.forceShutdown()
    listener.close()
  }
  try {
    const port = await listener.listen(address)
    mesh.offer('grpc', hostname => `grpcs://${hostname}:${port}`)
    log.info('Listening for gRPC', { port })
    return stop
  } catch (error) {
    stop()
    throw error
  }
}

function handler(listener: TlsListener, parts: ReceptionParts): handleUnaryCall<Buffer, Buffer> {
  return (call, respond) => {
    // Tells the sender that it has arrived, however long the answer takes.
    call.sendMetadata(new Metadata())
    const arrival: Arrival = {
      transport: 'grpc',
      key: keyIn(call.metadata),
      traceparent: call.metadata.get('traceparent')[0]?.toString(),
      card: listener.cardOf(call.getPeer()),
      from: call.getPeer().replace(/^::ffff:|:\d+$/g, ''),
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
