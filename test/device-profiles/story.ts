import { formatLocal } from '../../src/base/local-format.ts'
import { startRig } from '../support/rig.ts'

/** A built-in profile from 09:00. `story()` is everything that it has switched, refused and alerted. */
export async function startStory(t, name, values = {}) {
  const lines = []
  const rig = await startRig(t, `extends: ${name}\nagent: { timezone: UTC }`, { values })
  const note = text => lines.push(`${formatLocal(rig.clock.now(), 'UTC').slice(-5)} ${text}`)
  const noteAction = ({ output, on, outcome, code }) =>
    note(`${output} ${on ? 'on' : 'off'}${outcome === 'done' ? '' : ` refused ${code}`}`)
  const noteAlert = ({ event, severity, key }) => note(`${event === 'raised' ? severity : event} ${key}`)
  rig.actions.forEach(noteAction)
  rig.told.forEach(noteAlert)
  // The rig pushes to these, across restarts too.
  rig.actions = { push: noteAction }
  rig.told = { push: noteAlert }
  /** Holds a channel at a value, or with none unplugs it, and lets time pass. */
  const keep = (channel, value, duration) => {
    if (value === undefined) rig.unplug(channel)
    else rig.set(channel, value)
    return rig.advance(duration)
  }
  return { rig, keep, story: () => lines }
}
