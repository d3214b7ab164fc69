import { Readable } from 'node:stream'
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify'
import type { AuditLog } from '../access/audit-log.ts'
import type { Authenticator } from '../access/authenticator.ts'
import { TooMany } from '../access/too-many.ts'
import { cardOn } from '../access/identity/card.ts'
import { hostAndPort } from '../base/protocol/address.ts'
import { Caller } from '../access/caller.ts'
import { grantFor, type Permission } from '../access/permissions.ts'
import { MAX_BODY_BYTES } from '../base/protocol/limits.ts'
import { parseJson } from '../base/protocol/validate.ts'
import { HerculesError, messageOf } from '../base/errors.ts'
import type { Log } from '../base/log.ts'
import { newTraceId, traceIdIn } from '../base/trace-id.ts'
import { HttpConnection } from './connection.ts'
import { failureOf, secondsToWait } from './errors.ts'
import { keyIn, languageIn, remoteHostOf, senderOf } from './request.ts'
import { type Route, Sent } from './route.ts'
import { checkSameSite } from './same-site.ts'
import { texts } from './texts.ts'
import { texts as access } from '../access/texts.ts'

const REQUEST_TIMEOUT_MS = 30_000
/** Public routes need only a small body, since all that a stranger may send is a key. */
const MAX_PUBLIC_BODY_BYTES = 2048
const HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' }
const ANYONE = new Caller('anyone')

export interface ServerOptions {
  readonly title: string
  readonly routes: readonly Route[]
  readonly authenticator: Authenticator
  readonly audit: AuditLog
  readonly log: Log
  /** The host names, other than local ones, that browsers may use to reach the server. */
  readonly hosts: () => readonly string[]
}

/** Routes check their own input, so fastify need not load its schema compilers, which cost 10 MB. */
const noCompiler = (): never => {
  throw new Error('Routes carry no fastify schemas.')
}

export function createServer(options: ServerOptions): FastifyInstance {
  const { title, routes, audit, log } = options
  const fail = (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const { method, routeOptions, headers } = request
    const { status, ...body } = failureOf(error, routeOptions.bodyLimit, languageIn(headers))
    const route = routeOptions.url
    if (status === 500)
      log.error('A request failed', {
        route,
        traceId: traceIdIn(headers.traceparent),
        error: messageOf(error),
      })
    if (error instanceof TooMany) audit.addRefusal(error.who, `${method} ${route}`, String(status))
    if (status === 429) reply.header('retry-after', secondsToWait(error))
    if (status === 401) reply.header('www-authenticate', 'Bearer')
    void reply.code(status).headers(HEADERS).send(body)
  }
  const server = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: true,
    frameworkErrors: fail,
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  })
  server.setErrorHandler(fail)
  server.server.prependListener('request', (request, response) => HttpConnection.of(request)?.begin(response))
  server.addHook('onRequest', (request, reply, done) => {
    // A request on a closed connection is dropped, and an unknown route is refused before its body is read.
    if (HttpConnection.of(request)?.destroyed) reply.hijack()
    else if (request.is404) throw new HerculesError('NOT_FOUND', texts.noRoute)
    done()
  })
  // The content type is ignored, because `curl -d` labels JSON as a form.
  server.removeAllContentTypeParsers()
  server.addContentTypeParser('*', { parseAs: 'string' }, async (_: unknown, text: string | Buffer) =>
    text === '' ? undefined : text,
  )
  const all: Route[] = [
    ...routes,
    {
      method: 'GET',
      path: '/openapi.json',
      summary: 'This document',
      access: 'caller',
      handle: async ({ origin }) => (await import('./openapi.ts')).openApi(title, origin, all),
    },
  ]
  for (const route of all) add(server, route, options)
  return server
}

function add(server: FastifyInstance, route: Route, { authenticator, audit, hosts }: ServerOptions): void {
  const callers = new WeakMap<FastifyRequest, Caller>()
  server.route<{ Params: Record<string, string> }>({
    method: route.method,
    url: route.path,
    bodyLimit: route.maxBodyBytes ?? (route.access === 'public' ? MAX_PUBLIC_BODY_BYTES : MAX_BODY_BYTES),
    // Callers are checked before the body is read, so a stranger's request costs next to nothing.
    onRequest: (request, _, done) => {
      checkSameSite(request.headers, hosts())
      if (route.access !== 'public') {
        const presented = {
          key: keyIn(request.headers),
          card: cardOn(request.socket),
          from: senderOf(request),
        }
        const caller = route.unmetered ? authenticator.identify(presented) : authenticator.admit(presented)
        callers.set(request, caller)
        HttpConnection.of(request)?.recognise(caller.id)
        if (route.access !== 'caller' && !caller.can(route.access)) throw forbidden(caller, route.access)
      }
      done()
    },
    handler: async (request, reply) => {
      const result = await route.handle({
        caller: callers.get(request) ?? ANYONE,
        origin: originOf(request),
        url: request.url,
        card: cardOn(request.socket),
        remoteHost: remoteHostOf(request),
        sender: senderOf(request),
        param: name => request.params[name] ?? '',
        language: languageIn(request.headers),
        headers: request.headers,
        traceId: traceIdIn(request.headers.traceparent),
        hungUp: () => hungUp(reply),
        query: request.query,
        body: typeof request.body === 'string' && !route.textBody ? parseJson(request.body) : request.body,
      })
      reply.headers(HEADERS)
      if (!(result instanceof Sent)) return result
      reply.code(result.status).headers(result.headers)
      if (!needsWrapping(result.body)) return result.body
      // A HEAD gets an empty stream, or fastify would read a whole year's report at full speed.
      return Readable.from(request.method === 'HEAD' ? [] : result.body, { objectMode: false })
    },
    onResponse: (request, { statusCode }, done) => {
      const caller = callers.get(request)
      const unaudited = caller?.can('read_unaudited') && route.method === 'GET'
      if (caller && !unaudited && (!route.audited || statusCode >= 400)) {
        audit.add({
          traceId: traceIdIn(request.headers.traceparent) ?? newTraceId(),
          caller: caller.id,
          operation: `${route.method} ${route.path}`,
          request: request.url,
          status: String(statusCode),
          reply: '',
        })
      }
      done()
    },
  })
}

function hungUp({ raw }: FastifyReply): AbortSignal {
  if (raw.destroyed) return AbortSignal.abort()
  const controller = new AbortController()
  raw.once('close', () => controller.abort())
  return controller.signal
}

function forbidden({ id }: Caller, permission: Permission): HerculesError {
  const grant = grantFor(permission)
  return new HerculesError('FORBIDDEN', grant ? access.needsGrant({ grant, id }) : access.onlyOwner)
}

/** The name that the caller used, if it is a plain one; otherwise the address that it reached. */
function originOf({ protocol, headers: { host = '' }, socket }: FastifyRequest): string {
  if (/^([\w.-]{1,253}|\[[\da-f:.]+\])(:\d{1,5})?$/i.test(host)) return `${protocol}://${host}`
  return `${protocol}://${hostAndPort({ host: socket.localAddress ?? 'localhost', port: socket.localPort ?? 0 })}`
}

function needsWrapping(body: unknown): body is AsyncIterable<string | Uint8Array> {
  return (
    typeof body === 'object' && body !== null && Symbol.asyncIterator in body && !(body instanceof Readable)
  )
}
