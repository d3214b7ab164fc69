import { localTime } from './local-time.ts'

/** `2027-01-04 09:30` in a zone. */
export function formatLocal(ms: number, zone: string): string {
  return new Date(ms + localTime(ms, zone).offsetMs).toISOString().slice(0, 16).replace('T', ' ')
}
