import { accessSection } from '../access/config.ts'
import { budgetSection, llmSection } from '../assistant/models/config.ts'
import { capabilityNames } from '../assistant/toolsets/index.ts'
import type { LoadedProfile } from '../base/profile/load.ts'
import { alertsSection } from '../control/alerts/config.ts'
import { historySection } from '../control/history/config.ts'
import { rulesSection } from '../control/rules/config.ts'
import type { Driver } from '../hardware/driver.ts'

export const KERNEL_SECTIONS = {
  rules: rulesSection,
  alerts: alertsSection,
  history: historySection,
  llm: llmSection,
  budget: budgetSection,
  access: accessSection(capabilityNames),
}

export type KernelProfile = LoadedProfile<Driver, typeof KERNEL_SECTIONS>
export type Profile = KernelProfile['profile']
