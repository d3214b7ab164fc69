import type { Environment } from '../base/profile/environment.ts'
import { type Files, type Loaded, loadProfileFor } from '../host/profile.ts'
import * as modules from '../modules/index.ts'

export const MODULES = Object.values(modules)

/** Loads a profile that may use every module. */
export function loadAgentProfile(nameOrPath: string, env: Environment, files?: Files): Promise<Loaded> {
  return loadProfileFor(MODULES, nameOrPath, env, files)
}
