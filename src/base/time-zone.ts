/**
 * Names of time zones. The first `Intl.DateTimeFormat` maps 8 MB of locale data, which an agent that lives in its
 * machine's zone can do without: `Date` knows that one.
 */
import { readlinkSync } from 'node:fs'

/** The machine's zone, read once as `Date` reads it. It is undefined where only Intl can tell. */
export const DATE_ZONE = plainMachineZone()

export function machineZone(): string {
  // With a `TZ` that it does not know, Intl names no zone, or one that it then refuses.
  return DATE_ZONE ?? knownZone(String(new Intl.DateTimeFormat().resolvedOptions().timeZone)) ?? 'UTC'
}

/** The zone's name in its proper letter case, if there is such a zone. */
export function knownZone(name: string): string | undefined {
  if (isListed(name)) return name
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions()
    // Intl answers a renamed zone with its old name, Europe/Kiev for Europe/Kyiv: keep the owner's.
    const renamed = timeZone !== 'UTC' && timeZone.toLowerCase() !== name.toLowerCase()
    return renamed ? name : timeZone
  } catch {
    return undefined
  }
}

function isListed(name: string): boolean {
  return name === 'UTC' || Intl.supportedValuesOf('timeZone').includes(name)
}

function plainMachineZone(): string | undefined {
  try {
    const name = (process.env.TZ ?? readlinkSync('/etc/localtime')).replace(/^.*\/zoneinfo\//, '')
    return name === 'Etc/UTC' ? 'UTC' : isListed(name) ? name : undefined
  } catch {
    return undefined
  }
}
