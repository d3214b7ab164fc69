import * as v from 'valibot'
import type { Reflector } from './reflector.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Route, route } from '../../server/route.ts'

export function reflectionRoutes(reflector: Reflector): Route[] {
  return [
    route({
      method: 'POST',
      path: '/api/reflection',
      summary: 'Reflect now: figures, findings, proposals for failing skills and drafts of lessons',
      access: 'manage_skills',
      handle: () => reflector.reflect(),
    }),
    route({
      method: 'GET',
      path: '/api/reflection',
      summary: 'The latest reflection',
      access: 'manage_skills',
      handle() {
        const { latest } = reflector
        if (latest) return latest
        throw new HerculesError('NOT_FOUND', 'The agent has not reflected yet. Run: hercules-edge reflect')
      },
    }),
    route({
      method: 'POST',
      path: '/api/feedback',
      summary: "Mark an answer as good or bad; by default, the one to the owner's last request",
      access: 'manage_skills',
      body: v.strictObject({
        verdict: v.picklist(['good', 'bad']),
        traceId: v.optional(v.pipe(v.string(), v.maxLength(256))),
      }),
      handle: ({ body }) => reflector.measurements.judge(body.verdict, body.traceId),
    }),
  ]
}
