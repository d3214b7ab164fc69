import { type Finding, type Check, skipped } from '../../../base/finding.ts'
import { readLastProfile } from '../../../base/last-profile.ts'
import { configIn } from '../../../base/profile/section.ts'
import type { CheckContext } from '../../../host/module.ts'
import { meshSection } from '../config.ts'
import type { Sighting } from '../mdns/mdns.ts'
import { type Network, systemNetwork } from '../mdns/network.ts'
import { checkMulticast, survey } from './multicast.ts'
import { checkHubs, checkPeers } from './nodes.ts'

/** What the mDNS check of each examination saw, for the checks that follow it. */
const sightings = new WeakMap<CheckContext, readonly Sighting[]>()

/** Tests pass a simulated network. */
export function meshChecks(
  examination: CheckContext & { readonly network?: Network },
): Record<string, Check> {
  const { profile, folder, host, clock, network = systemNetwork } = examination
  const config = configIn(profile, meshSection)
  return {
    async mdns() {
      if (!config.mdns) return skipped('mesh.mdns is off.')
      const found = await survey({ host, clock, network })
      sightings.set(examination, found.sightings)
      return checkMulticast(found, readLastProfile(folder)?.agentId)
    },
    peers: () => checkPeers(config.peers, sightings.get(examination)),
  }
}

export function checkHub(examination: CheckContext, url: string | undefined): Promise<Finding[]> {
  return checkHubs(url, sightings.get(examination))
}
