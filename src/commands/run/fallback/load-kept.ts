/** Loads the kept copy of a profile, without the entries that can no longer be loaded. */
import { register } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Driver } from '../../../hardware/driver.ts'
import type { Environment } from '../../../base/profile/environment.ts'
import { readProfileFile } from '../../../base/profile/extends.ts'
import { ProfileError } from '../../../base/profile/problems.ts'
import { digestOf } from '../../../base/digest.ts'
import { importDriver } from '../../../hardware/own-driver.ts'
import { loadAgentProfile } from '../../load-profile.ts'
import type { Loaded } from '../../../host/profile.ts'
import type { Sources } from './kept-copy.ts'

/** An entry of these sections is left out whole, since dropping one of its keys might drop a limit. */
const WHOLE_ENTRIES = ['devices', 'rules', 'tools']
/** These sections are never left out, as their defaults would move pins, grant rights or delete records. */
const NEVER_LEFT_OUT = ['', 'extends', 'drivers', 'agent', 'board', 'access', 'history']

/** Module hooks that give a kept text the address of its file, so that its own imports still work. */
const KEPT_DRIVER_HOOKS = `let kept
  export const initialize = given => { kept = given }
  export const resolve = (url, context, next) => (url === kept.url ? { url, shortCircuit: true } : next(url, context))
  export const load = (url, context, next) => (url === kept.url ? { ...kept, shortCircuit: true } : next(url, context))`

export interface Kept {
  readonly loaded: Loaded
  /** The paths left out, such as `rules.frost`. Most needed a secret variable that is now gone. */
  readonly leftOut: readonly string[]
}

export async function loadKept(profile: string, copy: Sources, env: Environment): Promise<Kept> {
  const child = `${profile}.without`
  const drivers = new Map<string, Driver>()
  for (const [file, text] of Object.entries(copy.drivers)) drivers.set(file, await importKept(file, text))
  for (let leftOut: string[] = []; ;) {
    const texts: Sources['texts'] = { ...copy.texts, [child]: childWithout(profile, leftOut) }
    try {
      const loaded = await loadAgentProfile(
        leftOut.length > 0 ? child : profile,
        { ...env, ...copy.variables },
        {
          read: file => texts[resolve(file)] ?? readProfileFile(file),
          importDriver: async file => drivers.get(file) ?? importDriver(file),
        },
      )
      return { loaded, leftOut }
    } catch (error) {
      if (!(error instanceof ProfileError)) throw error
      const more = error.problems.flatMap(({ path }) => nextToLeaveOut(path, leftOut) ?? [])
      if (more.length === 0) throw error
      const all = [...new Set([...leftOut, ...more])]
      leftOut = all.filter(path => !all.some(parent => path.startsWith(`${parent}.`)))
    }
  }
}

/** Picks the key at fault or, if leaving that out was not enough, the key that contains it. */
function nextToLeaveOut(path: string, leftOut: readonly string[]): string | undefined {
  const keys = path.replace(/\[.*/, '').split('.')
  const [section = ''] = keys
  if (NEVER_LEFT_OUT.includes(section) || leftOut.includes(section)) return undefined
  const lineage = keys.map((_, cut) => keys.slice(0, keys.length - cut).join('.'))
  const choices = WHOLE_ENTRIES.includes(section) ? [keys.slice(0, 2).join('.')] : lineage
  return choices.slice(choices.findLastIndex(choice => leftOut.includes(choice)) + 1)[0]
}

/** A profile that extends `parent` and removes these paths from it. */
function childWithout(parent: string, paths: readonly string[]): string {
  const child: Record<string, unknown> = { extends: parent.replaceAll('$', () => '$$') }
  for (const keys of paths.map(path => path.split('.'))) {
    const last = keys.pop() ?? ''
    const map = keys.reduce((outer, key) => (outer[key] ??= {}) as typeof child, child)
    // `llm` becomes an empty list: without it, the environment would choose a model the profile never named.
    map[last] = map === child && last === 'llm' ? [] : null
  }
  return JSON.stringify(child)
}

/** Imports a kept driver. If that fails, an unused stand-in takes its place, so its devices are left out. */
async function importKept(file: string, source: string): Promise<Driver> {
  const url = `${pathToFileURL(file).href}?kept=${digestOf(source)}`
  const data = { url, source, format: file.endsWith('.cjs') ? 'commonjs' : 'module' }
  register(`data:text/javascript,${encodeURIComponent(`// ${url}\n${KEPT_DRIVER_HOOKS}`)}`, { data })
  return importDriver(file, url).catch((error: Error): Driver => ({
    name: file,
    type: 'output',
    options: {},
    open: () => Promise.reject(error),
  }))
}
