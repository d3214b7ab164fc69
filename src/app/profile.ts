import { pathToFileURL } from 'node:url'
import { alertsSection } from '../alerts/config.ts'
import { defineDriver, type Driver } from '../devices/driver.ts'
import { builtInDrivers } from '../devices/drivers/index.ts'
import { option } from '../devices/option.ts'
import { gardenSection } from '../garden/config.ts'
import { historySection } from '../history/config.ts'
import { budgetSection, llmSection } from '../llm/config.ts'
import { accessSection } from '../mesh/access/config.ts'
import { meshSection } from '../mesh/config.ts'
import type { Environment } from '../profile/environment.ts'
import { type LoadedProfile, loadProfile } from '../profile/load.ts'
import { rulesSection } from '../rules/config.ts'
import { hubSection } from '../sync/config.ts'
import { CAPABILITIES } from '../tools/names.ts'

const sections = {
  rules: rulesSection,
  alerts: alertsSection,
  history: historySection,
  llm: llmSection,
  budget: budgetSection,
  mesh: meshSection,
  hub: hubSection,
  garden: gardenSection,
  access: accessSection(CAPABILITIES),
}

export type Loaded = LoadedProfile<Driver, typeof sections>
export type Profile = Loaded['profile']

export function loadAgentProfile(nameOrPath: string, env: Environment): Promise<Loaded> {
  return loadProfile(nameOrPath, { drivers: builtInDrivers, importDriver, sections, env })
}

/** A file beside a profile may be unable to import this package, so its export can be a function that is handed it. */
async function importDriver(file: string): Promise<Driver> {
  const { default: exported } = (await import(pathToFileURL(file).href)) as { default?: unknown }
  const made: unknown =
    typeof exported === 'function'
      ? await Reflect.apply(exported, undefined, [{ defineDriver, option }])
      : exported
  const driver: Partial<Record<string, unknown>> = { ...(made as object) }
  const wrong = Object.entries({
    name: typeof driver.name === 'string',
    type: driver.type === 'sensor' || driver.type === 'output',
    options: typeof driver.options === 'object' && driver.options !== null,
    readings: driver.type !== 'sensor' || typeof driver.readings === 'function',
    open: typeof driver.open === 'function',
  }).filter(([, fits]) => !fits)
  if (wrong.length === 0) return made as Driver
  const keys = wrong.map(([key]) => key).join(', ')
  throw new Error(
    `Its default export is not a driver: check ${keys}. See "Your own driver" in docs/drivers.md.`,
  )
}
