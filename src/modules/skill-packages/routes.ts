import * as v from 'valibot'
import { MAX_BUNDLE_BYTES } from './bundle.ts'
import type { Entry } from './loaded-packages.ts'
import type { PackageManager } from './package-manager.ts'
import type { PackageStore } from './package-store.ts'
import { detailsOf, sharedIn, viewOf } from './views.ts'
import { type Call, type Route, route } from '../../server/route.ts'
import { word } from '../../base/messages.ts'

/** A client may write each Cyrillic letter as a six-byte escape. */
const MAX_IMPORT_BYTES = 4 * MAX_BUNDLE_BYTES

export function skillRoutes(packages: PackageManager, store: PackageStore): Route[] {
  const { installed } = packages
  /** Checks the folders first, so that the reply includes an edit that was saved a moment ago. */
  const afterLook = async <Result>(then: () => Result): Promise<Result> => packages.look().then(then)
  const entryFor = ({ param }: Call): Promise<Entry> => afterLook(() => installed.get(param('name')))
  const details = ({ name }: { name: string }, language = 'en'): object =>
    detailsOf(installed.get(name), store.folderOf(name), language)
  return [
    route({
      method: 'GET',
      path: '/api/skills',
      summary: 'The skill packages. Only the owner sees private and broken ones',
      access: 'caller',
      handle: async ({ caller, language }) => ({
        skills: caller.can('manage_skills')
          ? await afterLook(() => installed.entries.map(entry => viewOf(entry, language)))
          : sharedIn(installed),
      }),
    }),
    route({
      method: 'POST',
      path: '/api/skills',
      summary: 'Make an example skill to edit',
      access: 'manage_skills',
      body: v.strictObject({ name: v.string(), prompt: v.optional(v.boolean(), false) }),
      handle: async ({ body }) => details(await packages.create(body.name, body.prompt)),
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
        details(await afterLook(() => packages.install(bundle, { devices, replace }))),
    }),
    route({
      method: 'GET',
      path: '/api/skills/:name',
      summary: "A skill's files, devices and versions",
      access: 'manage_skills',
      handle: async call => details(await entryFor(call), call.language),
    }),
    route({
      method: 'GET',
      path: '/api/skills/:name/export',
      summary: 'The version in force, as one bundle',
      access: 'manage_skills',
      handle: async call => packages.export((await entryFor(call)).name),
    }),
    route({
      method: 'POST',
      path: '/api/skills/:name/test',
      summary: "Run a folder's tests in simulation",
      access: 'manage_skills',
      handle: async call => {
        const results = await packages.test((await entryFor(call)).name)
        const tests = results.map(it => ({ ...it, problem: it.problem && word(it.problem, call.language) }))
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
      handle: async call => details(await packages.rollback((await entryFor(call)).name, call.body.version)),
    }),
    route({
      method: 'DELETE',
      path: '/api/skills/:name',
      summary: 'Delete a skill and all its versions',
      access: 'manage_skills',
      handle: async call => {
        const { name } = await entryFor(call)
        await packages.remove(name)
        return { removed: name }
      },
    }),
  ]
}
