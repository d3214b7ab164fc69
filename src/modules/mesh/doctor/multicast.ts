import { encode } from 'dns-packet'
import { Mdns, type MdnsOptions, type Sighting } from '../mdns/mdns.ts'
import type { Network } from '../mdns/network.ts'
import { isLoopback } from '../../../base/protocol/address.ts'
import { sleep } from '../../../base/clock.ts'
import { silentLog } from '../../../base/log.ts'
import { arrivedOn, type Link } from '../mdns/links.ts'
import { failed, type Finding, ok, warning } from '../../../base/finding.ts'
import { alphabetically } from '../../../base/order.ts'

const LISTEN_MS = 2000
/** Every mDNS device answers this query, and hearing it come back proves that the socket works. */
const ANYONE = encode({ type: 'query', questions: [{ name: '_services._dns-sd._udp.local', type: 'PTR' }] })

const LIST_PEERS = 'list it by address under mesh.peers'

/** What two seconds of listening showed. Nothing is advertised. */
export interface MulticastSurvey {
  readonly sightings: readonly Sighting[]
  readonly troubles: readonly string[]
  /** The links on which a socket opened. `working` has those on which a packet also arrived. */
  readonly opened: ReadonlySet<Link>
  readonly working: ReadonlySet<Link>
  /** Whether any other machine was heard, even a printer. */
  readonly neighbours: boolean
}

export async function survey(options: Required<Omit<MdnsOptions, 'log'>>): Promise<MulticastSurvey> {
  const { network, clock } = options
  const [opened, working, senders] = [new Set<Link>(), new Set<Link>(), new Set<string>()]
  const watched: Network = {
    interfaces: () => network.interfaces(),
    async open(link, receive) {
      const socket = await network.open(link, (bytes, sender) => {
        if (arrivedOn(link, sender.address)) {
          working.add(link)
          senders.add(sender.address.replace(/%.*/, ''))
        }
        receive(bytes, sender)
      })
      opened.add(link)
      // A failure is ignored here, since the browser's query fails in the same way and is reported.
      await socket.send(ANYONE).catch(() => {})
      return socket
    },
  }
  const troubles: string[] = []
  const log = { ...silentLog, warn: (message: string) => void troubles.push(message) }
  const mdns = new Mdns({ ...options, network: watched, log })
  const seen = new Map<string, Sighting>()
  mdns.browse(({ type, sighting }) => {
    if (type === 'seen') seen.set(sighting.instance, sighting)
    else seen.delete(sighting.instance)
  })
  // Listening ends just before the sockets that failed would be tried again.
  await sleep(clock, LISTEN_MS - 50)
  const sightings = [...seen.values()].sort((a, b) => alphabetically(a.id, b.id))
  await mdns.close()
  for (const own of Object.values(network.interfaces()).flat()) senders.delete(own?.address ?? '')
  return { sightings, troubles, opened, working, neighbours: [...senders].some(it => !isLoopback(it)) }
}

export function checkMulticast(found: MulticastSurvey, ownId: string | undefined): Finding[] {
  const { troubles, opened, working } = found
  const heardOn = namesOf(working)
  const deaf = namesOf(opened).filter(name => !heardOn.includes(name))
  const problems = troubles.map(trouble => `${trouble.replace(' and will keep trying', '')}.`)
  if (deaf.length > 0) {
    const fix = 'Allow UDP port 5353 to 224.0.0.251 and ff02::fb in the firewall.'
    problems.push(`This machine does not hear its own multicast on ${deaf.join(', ')}. ${fix}`)
  }
  if (heardOn.length === 0) return problems.map(failed)
  return [
    ok(`Multicast works on ${heardOn.join(', ')}.`),
    ...problems.map(warning),
    whoIsVisible(found, ownId),
  ]
}

function whoIsVisible(
  { sightings, working, neighbours }: MulticastSurvey,
  ownId: string | undefined,
): Finding {
  const others = sightings.filter(({ id }) => id !== ownId)
  if (others.length > 0) {
    const list = others.map(({ id, role, addresses }) => `${id} (${role} at ${addresses[0]})`)
    return ok(`Visible: ${list.join(', ')}.`)
  }
  const none = 'No other agent or hub is visible.'
  if ([...working].every(link => isLoopback(link.via))) {
    return warning(`${none} Only this machine was searched: check the network connection, and --host.`)
  }
  if (neighbours) {
    return ok(
      `${none} Other devices are heard, so if there is one, it is off or on another subnet: ${LIST_PEERS}.`,
    )
  }
  return warning(
    `${none} No other machine was heard at all: the network may drop multicast, as guest Wi-Fi does, ` +
      `and mDNS never crosses subnets or VPNs. If there is an agent to find, ${LIST_PEERS}.`,
  )
}

function namesOf(links: ReadonlySet<Link>): string[] {
  return [...new Set([...links].map(link => link.name))].sort()
}
