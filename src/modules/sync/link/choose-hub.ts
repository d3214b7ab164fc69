import type { Card } from '../../../access/identity/card.ts'
import type { Mesh } from '../../mesh/api.ts'
import { type Address, addressOf, hostAndPort } from '../../../base/protocol/address.ts'
import { HUB_PORT } from '../../../base/protocol/manifest.ts'

export interface Target {
  readonly address: Address
  readonly card: Card
}

/** The trusted hub to dial, or why there is none. `lastHub` is the one that has this agent's records. */
export function chooseHub(mesh: Mesh, url: string | undefined, lastHub: string | undefined): Target | string {
  const contacts = mesh.contacts?.list() ?? []
  const hubs = contacts.flatMap(({ address, card, online }) =>
    online && card?.role === 'hub' ? [{ address, card }] : [],
  )
  const trusted = hubs.filter(({ card }) => mesh.access.trust.trusts(card))
  const at = (address: Address) => (other: { address: Address }) =>
    hostAndPort(other.address) === hostAndPort(address)

  if (url !== undefined) {
    const isThere = at(addressOf(url, HUB_PORT))
    const silent = `No hub answers at ${url}. ${contacts.find(isThere)?.problem ?? ''}`.trim()
    return trusted.find(isThere) ?? untrusted(hubs.find(isThere)) ?? silent
  }
  const known = lastHub === undefined ? undefined : mesh.access.trust.holderOf(lastHub)
  if (!known || known.state === 'revoked') return trusted[0] ?? untrusted(hubs[0]) ?? 'No hub has been found.'
  // A trusted hub at the last hub's address counts as its replacement. A hub elsewhere does not.
  const successor =
    known.address === null ? undefined : trusted.find(at(JSON.parse(known.address) as Address))
  return (
    trusted.find(({ card }) => card.id === known.id) ??
    successor ??
    `The hub ${known.id} does not answer. To move to another, set hub.url or forget this one under peers.`
  )
}

function untrusted(hub: Target | undefined): string | undefined {
  return hub && `The hub ${hub.card.id} is not trusted here. Give both the same mesh key, or approve it.`
}
