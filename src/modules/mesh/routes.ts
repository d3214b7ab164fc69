/** The routes that agents and hubs share: what they are, whom they trust, and what they were asked. */
import * as v from 'valibot'
import type { Approvals } from '../../access/approvals.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Mesh } from './mesh.ts'
import { peersSchema, peersView } from './peers/view.ts'
import {
  type Manifest,
  MANIFEST_PATH,
  manifestSchema,
  type Ping,
  PING_PATH,
  pingSchema,
} from '../../base/protocol/manifest.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { approvalRoutes } from '../../server/routes/approvals.ts'
import { pageOf, paging } from '../../server/paging.ts'
import { type Route, route } from '../../server/route.ts'

export interface MeshParts {
  readonly node: { readonly ping: Ping; manifest(origin: string): Manifest }
  readonly mesh: Mesh
  readonly approvals: Approvals
  readonly audit: AuditLog
  /** Keeps a new mesh key and starts using it. With none given it makes one. */
  readonly rotateMeshKey: (key: string | undefined) => string
}

export function meshRoutes(parts: MeshParts): Route[] {
  return [
    ...presenceRoutes(parts),
    ...peerRoutes(parts),
    ...keyRoutes(parts),
    ...approvalRoutes(parts.approvals),
    ...auditRoutes(parts),
  ]
}

function presenceRoutes({ node, mesh }: MeshParts): Route[] {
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
        if (card) mesh.greet(card, { host: remoteHost, port: Number(query.port) })
        return node.ping
      },
    }),
  ]
}

function peerRoutes({ mesh }: MeshParts): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/peers',
      summary: 'Every agent and hub that has been found, and addresses that do not answer',
      access: 'caller',
      response: peersSchema,
      handle: () => peersView(mesh),
    }),
    route({
      method: 'POST',
      path: '/api/peers/:id/approve',
      summary: 'Trust the peer that has this id and fingerprint',
      access: 'manage_access',
      body: v.object({
        fingerprint: v.pipe(
          v.string(),
          v.toLowerCase(),
          v.regex(/^[\da-f]{16,64}$/, 'Give at least its first 16 digits'),
        ),
      }),
      handle: async ({ param, body }) => ({ approved: await mesh.approve(param('id'), body.fingerprint) }),
    }),
    route({
      method: 'POST',
      path: '/api/peers/:id/revoke',
      summary: 'Stop trusting a peer',
      access: 'manage_access',
      handle: async ({ param }) => {
        const known = await mesh.access.trust.revoke(param('id'))
        return { revoked: known.id, holdsMeshKey: mesh.access.credentials.sharesMeshKeyWith(known) }
      },
    }),
    route({
      method: 'DELETE',
      path: '/api/peers/:id',
      summary: 'Forget a peer, which frees its id',
      access: 'manage_access',
      handle: async ({ param }) => {
        await mesh.access.trust.forget(param('id'))
        return { forgotten: param('id') }
      },
    }),
  ]
}

function keyRoutes({
  mesh: {
    access: { keys },
  },
  rotateMeshKey,
}: MeshParts): Route[] {
  return [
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
  ]
}

function auditRoutes({ audit }: MeshParts): Route[] {
  return [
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
