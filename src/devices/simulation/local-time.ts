import { DAY, HOUR, MINUTE } from '../../runtime/duration.ts'

/** Turns wall time into the hour of the day in a zone, 0 to 24. Intl is slow, so it is asked once an hour. */
export function localHours(timezone: string): (time: number) => number {
  const format = new Intl.DateTimeFormat('en-GB', {
    timeZone: timezone,
    timeStyle: 'short',
    hourCycle: 'h23',
  })
  let hourStart = NaN
  let localAtStart = 0
  return time => {
    const start = Math.floor(time / HOUR) * HOUR
    if (start !== hourStart) {
      const [hour = 0, minute = 0] = format.format(start).split(':').map(Number)
      hourStart = start
      localAtStart = hour * HOUR + minute * MINUTE
    }
    return ((localAtStart + time - start) % DAY) / HOUR
  }
}
