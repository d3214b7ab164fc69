/** The routes that agents and hubs share: what they are, their keys, and what they were asked. */
import * as v from 'valibot'
import type { ApiKeys } from '../../access/api-keys.ts'
import type { Approvals } from '../../access/approvals.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Address } from '../../base/protocol/address.ts'
import {
  MANIFEST_PATH,
  manifestSchema,
  PING_PATH,
  pingSchema,
  type Presence,
} from '../../base/protocol/manifest.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { approvalRoutes } from './approvals.ts'
import { pageOf, paging } from '../paging.ts'
import { type Route, route } from '../route.ts'

export interface NodeParts {
  readonly node: Presence
  readonly pinged: (card: Card, address: Address) => void
  readonly keys: ApiKeys
  readonly approvals: Approvals
  readonly audit: AuditLog
  /** Stores a new mesh key and starts using it. If no key is given, it generates one. */
  readonly rotateMeshKey: (key: string | undefined) => string
}

export function nodeRoutes({ node, pinged, keys, rotateMeshKey, approvals, audit }: NodeParts): Route[] {
  return [
    route({
      method: 'GET',
      path: MANIFEST_PATH,
      summary: 'What this is and can do',
      access: 'public',
      extensible: true,
      response: manifestSchema,
      handle: ({ origin }) => node.manifest(origin),
    }),
    route({
      method: 'GET',
      path: PING_PATH,
      summary: 'A sign of life for peers; over TLS, "port" says where the caller listens',
      access: 'public',
      extensible: true,
      query: v.object({ port: v.optional(v.string()) }),
      response: pingSchema,
      handle: ({ query, card, remoteHost }) => {
        if (card) pinged(card, { host: remoteHost, port: Number(query.port) })
        return node.ping
      },
    }),
    route({
      method: 'GET',
      path: '/api/keys',
      summary: 'The names of the API keys',
      access: 'manage_access',
      handle: () => ({
        keys: keys.list().map(({ name, createdAt }) => ({ name, createdAt: isoTime(createdAt) })),
      }),
    }),
    route({
      method: 'POST',
      path: '/api/keys',
      summary: 'Make a named API key; it is shown only this once',
      access: 'manage_access',
      body: v.object({ name: v.pipe(v.string(), v.trim(), v.toLowerCase()) }),
      handle: async ({ body: { name } }) => ({ name, key: await keys.add(name) }),
    }),
    route({
      method: 'DELETE',
      path: '/api/keys/:name',
      summary: 'Revoke an API key',
      access: 'manage_access',
      handle: async ({ param }) => {
        await keys.revoke(param('name').toLowerCase())
        return { revoked: param('name') }
      },
    }),
    route({
      method: 'PUT',
      path: '/api/mesh/key',
      summary: 'Replace the mesh key with the one given, or with a new one',
      access: 'manage_access',
      body: v.object({ key: v.optional(v.pipe(v.string('Give the key as text'), v.trim())) }),
      handle: ({ body }) => ({ key: rotateMeshKey(body.key) }),
    }),
    ...approvalRoutes(approvals),
    route({
      method: 'GET',
      path: '/api/audit',
      summary: 'Who asked what, newest first',
      access: 'read_logs',
      query: v.object({ ...paging(1000, 100), traceId: v.optional(v.string()) }),
      handle: async call => {
        const { items, next } = await pageOf(call, slice => audit.latest(slice, call.query.traceId))
        const withWords = call.caller.can('read_conversations')
        return {
          entries: items.map(({ request, reply, ...it }) => ({
            ...it,
            at: isoTime(it.at),
            ...(withWords && { request, reply }),
          })),
          next,
        }
      },
    }),
  ]
}
