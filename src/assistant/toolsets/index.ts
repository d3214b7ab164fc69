import type { ToolServices } from '../tools/services.ts'
import { alerts } from './alerts/toolset.ts'
import { devices } from './devices/toolset.ts'
import { entityTools } from './entity-tools.ts'
import { history } from './history/toolset.ts'
import { releases } from './releases/toolset.ts'
import {
  type Declaration,
  moduleDeclarations,
  type OpenToolset,
  openToolset,
  type Toolset,
} from './toolset.ts'

/** The kernel's toolsets, and the place of the modules' among them. The manifest and a model get them in this order. */
const ORDER: readonly (Toolset<ToolServices> | 'modules')[] = [devices, releases, history, 'modules', alerts]

export function declarations(): Declaration[] {
  return ORDER.flatMap<Declaration>(it => (it === 'modules' ? moduleDeclarations : it))
}

export function openToolsets(services: ToolServices, running: readonly OpenToolset[]): OpenToolset[] {
  const ofEntities = entityTools(services.entities, services.agentId).map(tool => [tool.name, tool] as const)
  return [
    ...ORDER.flatMap(it => (it === 'modules' ? running : openToolset(it, services))),
    { tools: Object.fromEntries(ofEntities), skills: {} },
  ]
}

/** What a profile's `access` section can grant. */
export function capabilityNames(): string[] {
  return declarations().flatMap(({ names }) => names)
}
