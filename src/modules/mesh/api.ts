export { meshSection, type NatsConfig, nodeAddress } from './config.ts'
export type { Forwarder } from './forwarding/forwarder.ts'
export type { Mesh } from './mesh.ts'
export { forwardingPart, meshPart } from './module.ts'
export type { Contact } from './peers/contact.ts'
export { type Link, PROBES, probeWait, type Send, type Source } from './peers/link.ts'
export type { Peer } from './peers/peer-table.ts'
export {
  LEASE_MS,
  LEASE_PATH,
  leaseRequestSchema,
  type Leases,
  leasesSchema,
  MAX_LISTED,
} from './peers/registration.ts'

/** For `doctor`: asks the hub at `url` for its health, or else each hub that mDNS has found. */
export const checkHub: typeof import('./doctor/checks.ts').checkHub = async (examination, url) =>
  (await import('./doctor/checks.ts')).checkHub(examination, url)
