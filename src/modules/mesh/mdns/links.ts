/** Where to speak mDNS, given `--host` and the machine's interfaces. */
import { BlockList, isIP, isIPv4, SocketAddress } from 'node:net'
import type { NetworkInterfaceInfo } from 'node:os'
import { isLoopback } from '../../../base/protocol/address.ts'

export const MAX_ADDRESSES = 8

export type Interfaces = NodeJS.Dict<readonly NetworkInterfaceInfo[]>

/** A link is the part of a network that one socket serves. */
export interface Link {
  /** This changes whenever the socket has to be opened again. */
  readonly key: string
  /** The name of the network interface. */
  readonly name: string
  /** How a socket names the interface: an IPv4 address of it, or `::%eth0` for IPv6. */
  readonly via: string
  /** Our addresses that work from here. With none, the link is only listened to. */
  readonly addresses: readonly string[]
  readonly subnets: BlockList
  /** The networks of the machine's other interfaces. Loopback has none: it hears nobody from outside. */
  readonly elsewhere?: BlockList
}

export function linksFor(host: string, interfaces: Interfaces): Link[] {
  const wanted = canonical(host)
  const all = Object.values(interfaces).flatMap(entries => entries ?? [])
  return Object.entries(interfaces).flatMap(([name, entries = []]) =>
    entries.some(entry => entry.internal)
      ? loopbackLinks(wanted, name)
      : lanLinks(wanted, name, entries, all),
  )
}

/** Whether `address` is on the link's own network. */
export function reaches(link: Link, address: string): boolean {
  return isIP(address) !== 0 && link.subnets.check(address, familyOf(address))
}

/**
 * Linux gives a socket the packets of every interface and Node does not say which, so the sender decides.
 * Multicast is always local (RFC 6762, section 11), so a sender that fits no interface counts for each.
 */
export function arrivedOn(link: Link, sender: string): boolean {
  const [address = '', zone] = sender.split('%')
  if (zone !== undefined) return zone === link.name
  return reaches(link, address) || link.elsewhere?.check(address, familyOf(address)) === false
}

/** Linux has no IPv6 multicast on loopback, so even `::1` is advertised over IPv4. */
function loopbackLinks(host: string, name: string): Link[] {
  if (!isWildcard(host) && !isLoopback(host)) return []
  const subnets = new BlockList()
  subnets.addSubnet('127.0.0.0', 8)
  subnets.addAddress('::1', 'ipv6')
  return [{ key: name, name, via: '127.0.0.1', addresses: [isWildcard(host) ? '127.0.0.1' : host], subnets }]
}

function lanLinks(
  host: string,
  name: string,
  entries: readonly NetworkInterfaceInfo[],
  all: readonly NetworkInterfaceInfo[],
): Link[] {
  const own = entries.filter(fitsInUrl)
  const subnets = subnetsOf(own)
  const elsewhere = subnetsOf(
    all.filter(entry => fitsInUrl(entry) && !entry.internal && !own.includes(entry)),
  )
  elsewhere.addSubnet('127.0.0.0', 8)
  elsewhere.addAddress('0.0.0.0')
  // Cable and Wi-Fi on one network must list the same addresses, or each flushes the other from caches.
  const served = all
    .filter(fitsInUrl)
    .map(entry => entry.address)
    .filter(address => serves(host, address) && subnets.check(address, familyOf(address)))
    .sort((a, b) => isIP(a) - isIP(b))
    .slice(0, MAX_ADDRESSES)
  const chosen = own.filter(({ address }) => isWildcard(host) || address === host)
  const vias = new Set(chosen.map(({ address }) => (isIPv4(address) ? address : `::%${name}`)))
  return [...vias].map(via => {
    const addresses = served.some(address => isIPv4(address) === isIPv4(via)) ? served : []
    return { key: JSON.stringify([name, via, addresses, entries]), name, via, addresses, subnets, elsewhere }
  })
}

function subnetsOf(entries: readonly NetworkInterfaceInfo[]): BlockList {
  const subnets = new BlockList()
  for (const { address, cidr } of entries) {
    // DHCPv6 hands out a /128, though the neighbours share the /64.
    const prefix = isIPv4(address) ? Number(cidr?.split('/')[1] ?? 32) : 64
    subnets.addSubnet(address, prefix, familyOf(address))
  }
  return subnets
}

/** A server on `::` takes both families; one on `0.0.0.0` takes only IPv4. */
function serves(host: string, address: string): boolean {
  return host === '::' || host === address || (host === '0.0.0.0' && isIPv4(address))
}

/** A link-local IPv6 address needs a zone, which a URL cannot hold. */
function fitsInUrl({ address }: NetworkInterfaceInfo): boolean {
  return !/^fe[89ab].:/i.test(address)
}

function isWildcard(host: string): boolean {
  return host === '0.0.0.0' || host === '::'
}

function canonical(host: string): string {
  if (host === 'localhost') return '127.0.0.1'
  return isIP(host) === 6 ? new SocketAddress({ address: host, family: 'ipv6' }).address : host
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv4(address) ? 'ipv4' : 'ipv6'
}
