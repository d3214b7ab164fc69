import type { RemoteInfo } from 'node:dgram'
import { decode, type Packet } from 'dns-packet'
import { SERVICE } from './advertisement.ts'
import { arrivedOn, type Link } from './links.ts'
import { MDNS_PORT } from './network.ts'

/** A packet that bonjour-service may be given. */
export interface Arrival {
  readonly link: Link
  readonly bytes: Buffer
  readonly packet: Packet
  readonly sender: RemoteInfo
}

/** The largest packet that RFC 6762 allows. */
const MAX_PACKET_BYTES = 9000
/** The library compares each service in a packet with every record there, and with every service that it knows. */
const MAX_RECORDS = 64
const MAX_SERVICES = 4

/** Undefined for a packet that is another link's, malformed or too large. */
export function asArrival(link: Link, bytes: Buffer, sender: RemoteInfo): Arrival | undefined {
  if (sender.port !== MDNS_PORT || bytes.length > MAX_PACKET_BYTES || !arrivedOn(link, sender.address))
    return undefined
  try {
    const packet = decode(bytes)
    const { type, questions = [], answers = [], additionals = [] } = packet
    const records = type === 'query' ? questions : [...answers, ...additionals]
    const services = records.filter(({ name }) => name.toLowerCase() === SERVICE)
    if (records.length > MAX_RECORDS || services.length > MAX_SERVICES) return undefined
    return { link, bytes, packet, sender }
  } catch {
    return undefined
  }
}
