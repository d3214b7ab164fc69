export { type HubConfig, hubSection } from './config.ts'
export { syncOnAgent } from './module.ts'
export type { SyncView } from './on-agent.ts'
export type { Publications } from './publications.ts'
export type { Uplink } from './link/uplink.ts'

// Re-exporting this code costs nothing, since both ends of the link have loaded it already.
export { ageOf, auditedActivity } from './activity.ts'
export * from './link/call-channel.ts'
export { SOCKET_OPTIONS, wireOf } from './link/wire.ts'
export * from './protocol/activity.ts'
export * from './protocol/batch.ts'
export * from './protocol/link.ts'
export * from './protocol/records.ts'
