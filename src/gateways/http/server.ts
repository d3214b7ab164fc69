import { type AddressInfo, isIPv6 } from 'node:net'
import { Readable } from 'node:stream'
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify'
import type { Caller } from '../../protocol/caller.ts'
import { MAX_BODY_BYTES } from '../../protocol/limits.ts'
import { parseJson } from '../../protocol/validate.ts'
import { codeOf, HerculesError, messageOf } from '../../runtime/errors.ts'
import type { Log } from '../../runtime/log.ts'
import { failureOf } from './errors.ts'
import { type Route, Sent } from './route.ts'

const REQUEST_TIMEOUT_MS = 30_000
const MAX_CONNECTIONS = 512
const ANYONE: Caller = { id: 'anyone', owner: false }

export interface ServerOptions {
  readonly title: string
  readonly routes: readonly Route[]
  readonly authenticate: (key: string) => Caller | undefined
  readonly log: Log
}

/** Routes check their own input, so fastify need not load its schema compilers, which cost 10 MB. */
const noCompiler = (): never => {
  throw new Error('Routes carry no fastify schemas.')
}

export function createServer({ title, routes, authenticate, log }: ServerOptions): FastifyInstance {
  const fail = (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const { status, ...body } = failureOf(error)
    if (status === 500)
      log.error('A request failed', { route: request.routeOptions.url, error: messageOf(error) })
    if (status === 401) reply.header('www-authenticate', 'Bearer')
    void reply.code(status).send(body)
  }
  const server = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: true,
    frameworkErrors: fail,
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  })
  server.server.maxConnections = MAX_CONNECTIONS
  server.setErrorHandler(fail)
  server.setNotFoundHandler(() => {
    throw new HerculesError('NOT_FOUND', 'There is no such route. GET /openapi.json lists them.')
  })
  // Whatever the content type says: `curl -d` labels JSON as a form.
  server.removeAllContentTypeParsers()
  server.addContentTypeParser('*', { parseAs: 'string' }, async (_: unknown, text: string | Buffer) =>
    text === '' ? undefined : parseJson(String(text)),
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
  for (const route of all) add(server, route, authenticate)
  return server
}

function add(server: FastifyInstance, route: Route, authenticate: ServerOptions['authenticate']): void {
  const callers = new WeakMap<FastifyRequest, Caller>()
  server.route<{ Params: Record<string, string> }>({
    method: route.method,
    url: route.path,
    // Before the body is read, so a stranger costs next to nothing.
    onRequest: (request, _, done) => {
      if (route.access !== 'public') callers.set(request, callerOf(request, route, authenticate))
      done()
    },
    handler: async (request, reply) => {
      const result = await route.handle({
        caller: callers.get(request) ?? ANYONE,
        origin: originOf(request),
        param: name => request.params[name] ?? '',
        query: request.query,
        body: request.body,
      })
      reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' })
      if (!(result instanceof Sent)) return result
      reply.code(result.status).headers(result.headers)
      return isStream(result.body) ? Readable.from(result.body, { objectMode: false }) : result.body
    },
  })
}

function callerOf(
  { headers }: FastifyRequest,
  route: Route,
  authenticate: ServerOptions['authenticate'],
): Caller {
  const key = headers['x-api-key'] ?? /^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1]
  const caller = typeof key === 'string' ? authenticate(key) : undefined
  if (!caller) {
    const cause = key === undefined ? 'No key was sent.' : 'The key is not valid here.'
    throw new HerculesError('UNAUTHORIZED', `${cause} Send yours as X-Api-Key or Authorization: Bearer.`)
  }
  if (route.access === 'owner' && !caller.owner)
    throw new HerculesError('FORBIDDEN', 'Only the owner may do this.')
  return caller
}

/** The name that the caller used, if it is a plain one; otherwise the address that it reached. */
function originOf({ protocol, headers: { host = '' }, socket }: FastifyRequest): string {
  if (/^([\w.-]{1,253}|\[[\da-f:.]+\])(:\d{1,5})?$/i.test(host)) return `${protocol}://${host}`
  return `${protocol}://${hostAndPort(socket.localAddress ?? 'localhost', socket.localPort ?? 0)}`
}

function hostAndPort(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`
}

function isStream(body: unknown): body is AsyncIterable<string> {
  return typeof body === 'object' && body !== null && Symbol.asyncIterator in body
}

/** Resolves to the port, and to an address that works from this machine. */
export async function listen(
  server: FastifyInstance,
  host: string,
  wanted: number,
): Promise<{ port: number; url: string }> {
  try {
    await server.listen({ host, port: wanted })
  } catch (error) {
    // `::` takes IPv4 too, but a kernel can have IPv6 turned off.
    if (host === '::' && codeOf(error) === 'EAFNOSUPPORT') return listen(server, '0.0.0.0', wanted)
    const fix =
      codeOf(error) === 'EADDRINUSE'
        ? 'Stop what uses that port, or choose another with --port.'
        : 'Check --host and --port.'
    throw new HerculesError(
      'CANNOT_LISTEN',
      `Cannot listen on ${hostAndPort(host, wanted)} (${codeOf(error)}). ${fix}`,
    )
  }
  const { port } = server.server.address() as AddressInfo
  return {
    port,
    url: `http://${hostAndPort(host === '::' || host === '0.0.0.0' ? '127.0.0.1' : host, port)}`,
  }
}
