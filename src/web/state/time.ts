import { useEffect, useState } from 'preact/hooks'

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

export interface Period {
  readonly from: number
  readonly to: number
}

let serverAheadMs = 0

/** Notes the server's time. Ages are measured by it, as a Pi has no battery clock and may be wrong. */
export function setServerTime(now: string): void {
  serverAheadMs = Date.parse(now) - Date.now()
}

export function serverNow(): number {
  return Date.now() + serverAheadMs
}

/** Renders the component again every so often. */
export function useTicks(everyMs = SECOND): void {
  const [, tick] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => tick(count => count + 1), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
}

export function periodQuery({ from, to }: Period): string {
  return `from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}`
}

/** How far the clocks of a time zone are ahead of UTC at a moment. */
export function zoneOffset(at: number, timeZone: string): number {
  const named = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(at)
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(named) ?? []
  return (sign === '+' ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE)
}

/** The moment at which the zone's clocks show `wall`, itself written as if it were UTC. */
export function fromWallTime(wall: number, timeZone: string): number {
  return wall - zoneOffset(wall - zoneOffset(wall, timeZone), timeZone)
}
