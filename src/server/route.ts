import type { IncomingHttpHeaders } from 'node:http'
import * as v from 'valibot'
import type { Card } from '../access/identity/card.ts'
import type { Caller } from '../access/caller.ts'
import type { Permission } from '../access/permissions.ts'
import { refuseDropped, validate } from '../base/protocol/validate.ts'

export interface Call<Query = unknown, Body = unknown> {
  readonly caller: Caller
  /** The scheme, host and port at which the caller reached this server. */
  readonly origin: string
  /** The path and query, as they were sent. */
  readonly url: string
  /** Over TLS, the certificate that the caller showed, trusted or not. */
  readonly card: Card | undefined
  readonly remoteHost: string
  /** The address that a wrong key counts against. */
  readonly sender: string
  /** The value of a `:name` in the path. */
  readonly param: (name: string) => string
  /** The language to word messages in. It is English unless Accept-Language asks for another. */
  readonly language: string
  readonly headers: IncomingHttpHeaders
  /** The trace that the traceparent header names. */
  readonly traceId: string | undefined
  /** Aborts when the reply is over, or the caller has gone. */
  readonly hungUp: () => AbortSignal
  readonly query: Query
  readonly body: Body
}

/** A reply that is not plain JSON with status 200. */
export class Sent {
  readonly status: number
  readonly body: unknown
  readonly headers: Readonly<Record<string, string>>

  constructor(status: number, body: unknown, headers: Readonly<Record<string, string>> = {}) {
    this.status = status
    this.body = body
    this.headers = headers
  }
}

/** One HTTP operation. The server and the OpenAPI document are both built from routes. */
export interface Route<Query = unknown, Body = unknown> {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  readonly path: string
  readonly summary: string
  /** The permission that it needs. `caller` admits anyone trusted, and `public` admits strangers too. */
  readonly access: 'public' | 'caller' | Permission
  /** The assistant writes this route's audit entries itself. */
  readonly audited?: boolean
  /** Calls to the route do not count against rate limits. */
  readonly unmetered?: boolean
  /** Raises the limit on the body's size, for a route where the usual one is too small. */
  readonly maxBodyBytes?: number
  /** The handler gets the body unparsed, because its protocol has its own answer to bad JSON. */
  readonly textBody?: boolean
  /** The route accepts unknown fields, since peers of a later release may send them. Other routes do not. */
  readonly extensible?: boolean
  readonly query?: v.GenericSchema<unknown, Query>
  readonly body?: v.GenericSchema<unknown, Body>
  /** The response's schema, which only the OpenAPI document uses. */
  readonly response?: v.GenericSchema
  handle(call: Call<Query, Body>): unknown
}

/** Gives a route whose handler gets checked, typed input. */
export function route<Query = undefined, Body = undefined>(spec: Route<Query, Body>): Route {
  const check = <Value>(schema: v.GenericSchema<unknown, Value> | undefined, input: unknown): Value => {
    const value = schema && validate(schema, input)
    if (!spec.extensible) refuseDropped(input, schema ? value : {})
    return value as Value
  }
  return {
    ...spec,
    handle: call =>
      spec.handle({ ...call, query: check(spec.query, call.query), body: check(spec.body, call.body) }),
  }
}

/** A whole number in a query string. */
export function count(max: number, fallback: number): v.GenericSchema<string | undefined, number> {
  const message = `Give a whole number from 1 to ${max}`
  const number = v.pipe(
    v.string(),
    v.transform(Number),
    v.integer(message),
    v.minValue(1, message),
    v.maxValue(max, message),
  )
  return v.optional(number, String(fallback))
}
