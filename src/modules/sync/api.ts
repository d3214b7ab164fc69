export { type HubConfig, hubSection } from './config.ts'
export { syncOnAgent } from './module.ts'
export type { SyncView } from './on-agent.ts'
export type { Publications } from './publications.ts'
export type { Uplink } from './link/uplink.ts'

// Both ends of the link run this code, so an agent has loaded it already.
export { ageOf, auditedActivity } from './activity.ts'
export * from './link/call-channel.ts'
export { SOCKET_OPTIONS, wireOf } from './link/wire.ts'
export * from './protocol/activity.ts'
export * from './protocol/batch.ts'
export * from './protocol/link.ts'
export * from './protocol/records.ts'
