import { grantFor } from '../access/permissions.ts'
import * as v from 'valibot'
import { jsonSchemaOf } from '../base/protocol/json-schema.ts'
import { VERSION } from '../base/package.ts'
import type { Route } from './route.ts'

const errorSchema = v.object({ error: v.object({ code: v.string(), message: v.string() }) })

export function openApi(title: string, origin: string, routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {}
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}')
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation(route) }
  }
  return {
    openapi: '3.1.0',
    info: { title, version: VERSION },
    servers: [{ url: origin }],
    security: [{ apiKey: [] }, { bearer: [] }],
    paths,
    components: {
      securitySchemes: {
        apiKey: { type: 'apiKey', in: 'header', name: 'X-Api-Key' },
        bearer: { type: 'http', scheme: 'bearer' },
      },
      responses: { Failure: { description: 'The cause and the fix', content: json(errorSchema) } },
    },
  }
}

function operation({ path, summary, access, query, body, response }: Route): object {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }))
  const { properties = {}, required = [] }: { properties?: Record<string, object>; required?: string[] } =
    query ? jsonSchemaOf(query) : {}
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }))
  return {
    summary:
      access === 'public' || access === 'caller'
        ? summary
        : `${summary} (needs ${grantFor(access) ?? 'the owner'})`,
    security: access === 'public' ? [] : undefined,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: json(body) },
    responses: {
      200: { description: 'Done', content: response && json(response) },
      default: { $ref: '#/components/responses/Failure' },
    },
  }
}

function json(schema: v.GenericSchema): object {
  return { 'application/json': { schema: jsonSchemaOf(schema) } }
}
