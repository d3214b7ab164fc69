import { randomUUID } from 'node:crypto'

const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})[\da-f]{16}-[\da-f]{2}(?:-|$)/

/** 32 hexadecimal digits, as a W3C trace id has. */
export function newTraceId(): string {
  return randomUUID().replaceAll('-', '')
}

/** The trace that a W3C `traceparent` header names. One that is malformed is ignored, as the standard asks. */
export function traceIdIn(traceparent: string | string[] | undefined): string | undefined {
  return typeof traceparent === 'string' ? TRACEPARENT.exec(traceparent)?.[1] : undefined
}
