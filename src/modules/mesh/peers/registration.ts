import * as v from 'valibot'

export const LEASE_PATH = '/api/registry/lease'
export const LEASE_MS = 30_000
export const MAX_LISTED = 250

const port = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535))

/** The host is the one that the request came from, so nobody can list another machine. */
export const leaseRequestSchema = v.object({ port })

export const leasesSchema = v.object({
  leaseMs: v.number(),
  agents: v.pipe(
    /** With no host, the agent is on the hub's own machine. */
    v.array(v.object({ agentId: v.string(), host: v.optional(v.pipe(v.string(), v.ip())), port })),
    v.maxLength(MAX_LISTED),
  ),
})

export type Leases = v.InferOutput<typeof leasesSchema>
