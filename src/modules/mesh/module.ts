import { declareTools } from '../../assistant/toolsets/toolset.ts'
import { configIn } from '../../base/profile/section.ts'
import type { Address } from '../../base/protocol/address.ts'
import { REMOTE } from '../../cli/command.ts'
import { agentPart, hubPart, type Module } from '../../host/module.ts'
import { meshSection } from './config.ts'
import './texts.ts'

/** The table of peers. It sends nothing until `joining` has started. */
export const meshPart = hubPart({
  name: 'peers',
  reachesOutside: true,
  open: async host => (await import('./open.ts')).open(host),
})

const joining = hubPart({
  name: 'mesh',
  reachesOutside: true,
  settings: (_, address) => address,
  async open(host) {
    const { mesh } = await host.need(meshPart)
    return { start: () => mesh.join(host.address() as Address) }
  },
})

const mdns = hubPart({
  name: 'mdns',
  reachesOutside: true,
  settings: (profile, address) => (configIn(profile, meshSection).mdns ? address : undefined),
  open: async host => (await import('./mdns/open.ts')).open(host, (await host.need(meshPart)).mesh),
})

export const forwardingPart = agentPart({
  name: 'forwarding',
  reachesOutside: true,
  open: async host => (await import('./forwarding/on-agent.ts')).open(host, (await host.need(meshPart)).mesh),
})

/** Finds other agents, and passes sentences to them. */
export const mesh: Module = {
  tools: declareTools({ names: ['ask_agent'] }),
  section: meshSection,
  agent: [meshPart, joining, mdns, forwardingPart],
  hub: [meshPart, joining, mdns],
  checks: async examination => (await import('./doctor/checks.ts')).meshChecks(examination),
  commands: {
    peers: {
      usage: `[approve ID FINGERPRINT | revoke ID | forget ID | explain TEXT] ${REMOTE}`,
      summary: 'List the other agents, trust or revoke one, or see where a sentence would go',
      load: () => import('./peers-command.ts'),
    },
    discover: {
      usage: '[--host ADDR] [--wait DURATION] [--json]',
      summary: 'List the agents on the LAN',
      load: () => import('./discover-command.ts'),
    },
    trace: {
      usage: `ID ${REMOTE}`,
      summary: "Show a request's whole path through the mesh",
      load: () => import('./trace-command.ts'),
    },
  },
}
