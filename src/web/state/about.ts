import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { About, AgentAbout, OutputAbout } from '../../modules/dashboard/views.ts'

/** Describes the agent or hub that serves this page. It is undefined before sign-in. */
export const AboutContext = createContext<About | undefined>(undefined)

/** A hub has no devices of its own. */
export function useDevices(): Pick<AgentAbout, 'channels' | 'outputs' | 'controls'> {
  const about = useContext(AboutContext)
  return about?.role === 'agent' ? about : { channels: [], outputs: [] }
}

/** Times are shown in the zone that the rules and reports use. */
export function useTimeZone(): string {
  return useContext(AboutContext)?.timezone ?? 'UTC'
}

/** The longest that an output may stay away from its safe state. */
export function longestRun({ safe, limits }: OutputAbout): number | undefined {
  return safe ? limits.maxOffMs : limits.maxOnMs
}
