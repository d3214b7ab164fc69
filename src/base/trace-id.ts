import { randomUUID } from 'node:crypto'

const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})[\da-f]{16}-[\da-f]{2}(?:-|$)/
const TRACE_ID = /^(?!0{32})[\da-f]{32}$/

/** 32 hexadecimal digits, as a W3C trace id has. */
export function newTraceId(): string {
  return randomUUID().replaceAll('-', '')
}

/** The trace that a W3C `traceparent` header names. One that is malformed is ignored, as the standard asks. */
export function traceIdIn(traceparent: unknown): string | undefined {
  return typeof traceparent === 'string' ? TRACEPARENT.exec(traceparent)?.[1] : undefined
}

/** Passes a trace on, under a new span. A `traceId` that is not in the W3C form gets no header. */
export function traceHeaders(traceId: string | undefined): { traceparent?: string } {
  if (traceId === undefined || !TRACE_ID.test(traceId)) return {}
  // These digits hold a UUID's version, so they are never all zero.
  return { traceparent: `00-${traceId}-${newTraceId().slice(0, 16)}-01` }
}
