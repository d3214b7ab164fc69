import { reflectionSection } from '../modules/reflection/config.ts'
import { alertsSection } from '../control/alerts/config.ts'
import type { Driver } from '../hardware/driver.ts'
import { builtInDrivers } from '../hardware/drivers/index.ts'
import { gardenSection } from '../modules/garden/config.ts'
import { dashboardSection } from '../modules/dashboard/config.ts'
import { mqttSection } from '../modules/mqtt/config.ts'
import { telegramSection } from '../modules/telegram/config.ts'
import { historySection } from '../control/history/config.ts'
import { budgetSection, llmSection } from '../assistant/models/config.ts'
import { accessSection } from '../access/config.ts'
import { meshSection } from '../modules/mesh/config.ts'
import { readWholeProfile } from '../base/profile/cut-off.ts'
import type { Environment } from '../base/profile/environment.ts'
import { type LoadedProfile, type LoadOptions, loadProfile } from '../base/profile/load.ts'
import { rulesSection } from '../control/rules/config.ts'
import { hubSection } from '../modules/sync/config.ts'
import { toolsSection } from '../modules/declared-tools/config.ts'
import { CAPABILITIES } from '../assistant/tools/names.ts'

const sections = {
  rules: rulesSection,
  alerts: alertsSection,
  history: historySection,
  llm: llmSection,
  budget: budgetSection,
  mesh: meshSection,
  hub: hubSection,
  garden: gardenSection,
  reflection: reflectionSection,
  tools: toolsSection,
  dashboard: dashboardSection,
  mqtt: mqttSection,
  telegram: telegramSection,
  access: accessSection(CAPABILITIES),
}

export type Loaded = LoadedProfile<Driver, typeof sections>
export type Profile = Loaded['profile']

const importDriver = async (file: string): Promise<Driver> =>
  (await import('../hardware/own-driver.ts')).importDriver(file)

/** Other ways to get at a profile's files than straight from the disk. */
export type Files = Partial<Pick<LoadOptions<Driver, typeof sections>, 'read' | 'importDriver'>>

export function loadAgentProfile(nameOrPath: string, env: Environment, files: Files = {}): Promise<Loaded> {
  return loadProfile(nameOrPath, {
    drivers: builtInDrivers,
    importDriver,
    sections,
    env,
    read: readWholeProfile,
    ...files,
  })
}
