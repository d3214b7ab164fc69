import * as v from 'valibot'
import { MAX_BUNDLE_BYTES } from './bundle.ts'
import type { Catalogue, Entry } from './catalogue.ts'
import type { Library } from './library.ts'
import type { PackageStore } from './package-store.ts'
import { detailsOf, exportOf, sharedIn, viewOf } from './views.ts'
import { type Call, type Route, route } from '../../server/route.ts'

/** A client may write each Cyrillic letter as a six-byte escape. */
const MAX_IMPORT_BYTES = 4 * MAX_BUNDLE_BYTES

export interface SkillRouteOptions {
  readonly library: Library
  readonly catalogue: Catalogue
  readonly store: PackageStore
  readonly isSecret: (text: string) => boolean
}

export function skillRoutes({ library, catalogue, store, isSecret }: SkillRouteOptions): Route[] {
  /** An edit that was saved a moment ago counts. */
  const afterLook = async <Result>(then: () => Result): Promise<Result> => library.look().then(then)
  const entryFor = ({ param }: Call): Promise<Entry> => afterLook(() => catalogue.get(param('name')))
  const details = ({ name }: { name: string }): object => detailsOf(catalogue.get(name), store.folderOf(name))
  return [
    route({
      method: 'GET',
      path: '/api/skills',
      summary: 'The skill packages. Only the owner sees private and broken ones',
      access: 'caller',
      handle: async ({ caller }) => ({
        skills: caller.can('manage_skills')
          ? await afterLook(() => catalogue.entries.map(viewOf))
          : sharedIn(catalogue),
      }),
    }),
    route({
      method: 'POST',
      path: '/api/skills',
      summary: 'Make an example skill to edit',
      access: 'manage_skills',
      body: v.strictObject({ name: v.string(), prompt: v.optional(v.boolean(), false) }),
      handle: async ({ body }) => details(await library.create(body.name, body.prompt)),
    }),
    route({
      method: 'POST',
      path: '/api/skills/import',
      summary: 'Check, bind and test a bundle, and take it if all passes',
      access: 'manage_skills',
      maxBodyBytes: MAX_IMPORT_BYTES,
      body: v.looseObject({
        devices: v.optional(v.record(v.string(), v.string())),
        replace: v.optional(v.boolean()),
      }),
      handle: async ({ body: { devices, replace, ...bundle } }) =>
        details(await afterLook(() => library.install(bundle, { devices, replace }))),
    }),
    route({
      method: 'GET',
      path: '/api/skills/:name',
      summary: "A skill's files, devices and versions",
      access: 'manage_skills',
      handle: async call => details(await entryFor(call)),
    }),
    route({
      method: 'GET',
      path: '/api/skills/:name/export',
      summary: 'The version in force, as one bundle',
      access: 'manage_skills',
      handle: async call => exportOf(await entryFor(call), library, isSecret),
    }),
    route({
      method: 'POST',
      path: '/api/skills/:name/test',
      summary: "Run a folder's tests in simulation",
      access: 'manage_skills',
      handle: async call => {
        const tests = await library.test((await entryFor(call)).name)
        return { passed: tests.every(({ passed }) => passed), tests }
      },
    }),
    route({
      method: 'POST',
      path: '/api/skills/:name/rollback',
      summary: 'Go back to the version before, or to any that is kept',
      access: 'manage_skills',
      body: v.optional(
        v.strictObject({ version: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))) }),
        {},
      ),
      handle: async call => details(await library.rollback((await entryFor(call)).name, call.body.version)),
    }),
    route({
      method: 'DELETE',
      path: '/api/skills/:name',
      summary: 'Delete a skill and all its versions',
      access: 'manage_skills',
      handle: async call => {
        const { name } = await entryFor(call)
        await library.remove(name)
        return { removed: name }
      },
    }),
  ]
}
