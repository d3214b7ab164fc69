import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { planFor } from '../../../src/commands/simulate/plan.ts'
import { simulate } from '../../../src/commands/simulate/simulate.ts'
import { scratchFolder } from '../../support/storage.ts'

const folder = scratchFolder()

export function fileWith(content, name = 'readings.csv') {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

export function load(name, { more = '', timezone = 'UTC' } = {}) {
  return loadAgentProfile(
    fileWith(`extends: ${name}\nagent: { timezone: ${timezone} }\n${more}`, 'profile.yaml'),
    {},
  )
}

export async function outcomeOf(name, request, options) {
  const loaded = await load(name, options)
  return simulate(loaded, await planFor(loaded.profile, request))
}

/** Each channel's points, as `10:00 4.5` in UTC, with `-` for no reading. */
export async function pointsIn(profile, content, request = {}) {
  const { recording } = await planFor(profile, { csv: fileWith(content), ...request })
  const show = ({ at, value }) => `${new Date(at).toISOString().slice(11, 16)} ${value ?? '-'}`
  return Object.fromEntries(
    recording.channels.map(({ channel, points }) => [channel, points.map(show).join(', ')]),
  )
}

export function storyOf({ timeline }) {
  const words = entry => {
    if (entry.kind === 'alert') return `${entry.event} ${entry.key}`
    return (
      entry.message ??
      `${entry.output} ${entry.on ? 'on' : 'off'} ${entry.kind === 'refusal' ? entry.code : entry.by}`
    )
  }
  return timeline.map(entry => `${entry.at.slice(11, 19)} ${words(entry)}`)
}
