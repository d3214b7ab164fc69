import type { Address } from '../../../base/protocol/address.ts'
import { MANIFEST_PATH } from '../../../base/protocol/manifest.ts'
import type { Host, Running } from '../../../host/module.ts'
import type { Mesh } from '../mesh.ts'
import { Mdns, type SightingEvent } from './mdns.ts'

const ADDRESSES_PER_SIGHTING = 3

export function open({ records, access, presence, address }: Host, mesh: Mesh): Running {
  const { id, role } = access.credentials
  const { host, port } = address() as Address
  let mdns: Mdns | undefined
  const announce = (): void =>
    mdns?.advertise({ id, role, port, path: MANIFEST_PATH, rev: presence().ping.rev })
  return {
    announce,
    start() {
      if (!mdns) {
        mdns = new Mdns({ ...records, host })
        mdns.browse(event => follow(event, mesh))
      }
      announce()
    },
    stop: () => mdns?.close(),
  }
}

function follow({ type, sighting }: SightingEvent, { contacts }: Mesh): void {
  for (const host of sighting.addresses.slice(0, ADDRESSES_PER_SIGHTING)) {
    const address = { host, port: sighting.port }
    if (type === 'gone') contacts?.withdraw(address, 'mdns')
    // mDNS reports a peer again when it restarts or its manifest changes, so it is probed each time.
    else contacts?.add(address, 'mdns')?.probe()
  }
}
