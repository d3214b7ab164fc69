import { isDeepStrictEqual } from 'node:util'
import { HerculesError } from '../base/errors.ts'
import { readWholeProfile } from '../base/profile/cut-off.ts'
import type { Environment } from '../base/profile/environment.ts'
import { type LoadOptions, loadProfile } from '../base/profile/load.ts'
import type { Driver } from '../hardware/driver.ts'
import { builtInDrivers } from '../hardware/drivers/index.ts'
import './catalogue.ts'
import type { Loaded, Module } from './module.ts'
import { KERNEL_SECTIONS, type Profile } from './sections.ts'
import { rulesSectionWith } from '../control/rules/config.ts'

export type { Loaded, Profile }

/** Other ways to get at a profile's files than straight from the disk. */
export type Files = Partial<Pick<LoadOptions<Driver, typeof KERNEL_SECTIONS>, 'read' | 'importDriver'>>

export async function loadProfileFor(
  modules: readonly Module[],
  nameOrPath: string,
  env: Environment,
  files: Files = {},
): Promise<Loaded> {
  const sections = modules.flatMap(({ section }) => (section ? [[section.key, section] as const] : []))
  const addedSteps = modules.flatMap(({ steps = [] }) => steps)
  const loaded = await loadProfile(nameOrPath, {
    drivers: builtInDrivers,
    importDriver: async file => (await import('../hardware/own-driver.ts')).importDriver(file),
    sections: {
      ...KERNEL_SECTIONS,
      rules: rulesSectionWith({ addedSteps }),
      ...Object.fromEntries(sections),
    },
    env,
    read: readWholeProfile,
    ...files,
  })
  return { ...loaded, profile: { ...loaded.profile, addedSteps }, modules }
}

/** Throws if `next` differs from the running profile in a key that only a restart can change. */
export function checkReloadable(running: Profile, { profile: next, modules }: Loaded): void {
  const inModules = modules.flatMap(
    ({ section }) => section?.needsRestart?.map(key => `${section.key}.${key}`) ?? [],
  )
  const valueAt = (profile: Profile, path: string): unknown =>
    path.split('.').reduce<unknown>((value, key) => Reflect.get(Object(value) as object, key), profile)
  const changed = ['agent.id', 'agent.batteryClock', 'board', ...inModules].filter(
    path => !isDeepStrictEqual(valueAt(running, path), valueAt(next, path)),
  )
  if (changed.length > 0)
    throw new HerculesError('NEEDS_RESTART', `${changed.join(', ')} can change only with a restart.`)
}
