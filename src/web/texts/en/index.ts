import { agent } from './agent.ts'
import { devices } from './devices.ts'
import { frame } from './frame.ts'
import { hub } from './hub.ts'
import { restraints } from './restraints.ts'
import { wiring } from './wiring.ts'

export const en = { ...frame, ...devices, ...agent, ...hub, restraints, wiring }

export type Screens = typeof en
