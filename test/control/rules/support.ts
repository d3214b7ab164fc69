import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { builtInDrivers } from '../../../src/hardware/drivers/index.ts'
import { loadProfile } from '../../../src/base/profile/load.ts'
import { rulesSection } from '../../../src/control/rules/config.ts'
import { scratchFolder } from '../../support/storage.ts'

/** Loads a profile's text as the agent does, with rules as its only section. */
export function load(yaml) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, yaml)
  return loadProfile(file, { drivers: builtInDrivers, sections: { rules: rulesSection }, env: {} })
}
