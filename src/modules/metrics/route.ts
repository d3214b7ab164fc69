import type { AuditLog } from '../../access/audit-log.ts'
import type { Caller } from '../../access/caller.ts'
import type { Clock } from '../../base/clock.ts'
import { HOUR } from '../../base/duration.ts'
import { newTraceId } from '../../base/trace-id.ts'
import { type Route, Sent } from '../../server/route.ts'

const CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8'
/** Scrapes are audited only this often: four a minute would fill the audit log within three weeks. */
const AUDIT_EVERY_MS = HOUR

export function metricsRoute(
  { audit, clock }: { audit: AuditLog; clock: Clock },
  scrape: (caller: Caller) => Promise<string[]>,
): Route {
  const auditedAt = new Map<string, number>()
  return {
    method: 'GET',
    path: '/metrics',
    summary: "Metrics for Prometheus, as far as the caller's rights go",
    access: 'caller',
    audited: true,
    async handle({ caller }) {
      const { id } = caller
      if (
        !caller.can('read_unaudited') &&
        clock.monotonic() - (auditedAt.get(id) ?? -Infinity) >= AUDIT_EVERY_MS
      ) {
        auditedAt.set(id, clock.monotonic())
        audit.add({
          traceId: newTraceId(),
          caller: id,
          operation: 'GET /metrics',
          request: '/metrics',
          status: '200',
          reply: '',
        })
      }
      return new Sent(200, (await scrape(caller)).join(''), { 'content-type': CONTENT_TYPE })
    },
  }
}
