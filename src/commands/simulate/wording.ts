/** An outcome in words, as rows for a terminal's tables. */
import type { ChannelConfig } from '../../base/profile/profile.ts'
import { decimalsFor } from '../../base/protocol/excursion.ts'
import { formatDuration, MINUTE, SECOND } from '../../base/duration.ts'
import { localTime } from '../../base/local-time.ts'
import type { Entry, Outcome } from './outcome.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'

type Rows = string[][]

const SHOWN_WHOLE = 60
const SHOWN_OF_A_KIND = 3

export function heading({ name, from, durationMs, timezone, recording }: Outcome): string[] {
  const source = recording ? `the readings in ${recording.file}` : 'made-up readings'
  return [
    `SIMULATION of ${name} on ${source}. Nothing was switched, and no alert was sent.`,
    `${formatDuration(durationMs)} from ${timeOf(from, timezone)}, ${timezone} time.`,
    ...(recording
      ? ['A replay cannot show how the outputs would have changed the readings.', ...recording.notes]
      : []),
  ]
}

/** Shortens a long timeline to all faults, and the first few and last of each kind other than reminders. */
export function timelineLines({ timeline, timezone }: Outcome, all: boolean): string[] {
  if (timeline.length === 0) return ['Nothing would have switched or alerted.']
  const shown = all || timeline.length <= SHOWN_WHOLE ? new Set(timeline) : highlights(timeline)
  const lines: string[] = []
  let hidden = 0
  for (const entry of timeline) {
    if (!shown.has(entry)) hidden++
    else {
      if (hidden > 0) lines.push(`… ${hidden} more`)
      hidden = 0
      const [label, text] = describe(entry)
      lines.push(`${timeOf(entry.at, timezone)}  ${label.padEnd(8)}  ${text}`)
    }
  }
  if (shown.size === timeline.length) return lines
  return [...lines, `${timeline.length - shown.size} lines are left out. --all shows them.`]
}

/** Makes a table each for outputs, rules and channels, leaving out any that would be empty. */
export function totalTables(
  { outputs, rules, channels }: Outcome,
  configs: readonly ChannelConfig[],
): Rows[] {
  const rounded = (id: string, value: number): number => {
    const { decimals = 0, limits } = configs.find(channel => channel.id === id) ?? {}
    return Number(value.toFixed(decimalsFor(value, decimals, limits)))
  }
  const outputRows = Object.entries(outputs).map(([id, { safe, runs, totalMs, longestMs, refused }]) => [
    `${id} ${safe === 'on' ? 'off' : 'on'}`,
    String(runs),
    lengthOf(totalMs),
    lengthOf(longestMs),
    String(refused),
  ])
  const ruleRows = Object.entries(rules).map(([id, { runs, refused, alerts }]) =>
    [id, runs, refused, alerts].map(String),
  )
  const channelRows = Object.entries(channels).map(([id, { unit, column, min, max, missingMs }]) => [
    id,
    ...[min, max].map(value => (value === null ? '-' : `${rounded(id, value)} ${unit}`)),
    lengthOf(missingMs),
    column === null ? 'made up' : `column "${column}"`,
  ])
  return [
    [['Output', 'Times', 'In all', 'Longest', 'Refused'], ...outputRows],
    [['Rule', 'Switched', 'Refused', 'Alerts'], ...ruleRows],
    [['Channel', 'Lowest', 'Highest', 'No reading', 'Source'], ...channelRows],
  ].filter(rows => rows.length > 1)
}

function highlights(timeline: readonly Entry[]): Set<Entry> {
  const kinds = new Map<string, Entry[]>()
  for (const entry of timeline) {
    if (entry.kind === 'alert' && entry.event === 'repeated') continue
    const alike = kinds.get(kindOf(entry)) ?? []
    kinds.set(kindOf(entry), alike)
    alike.push(entry)
  }
  return new Set(
    [...kinds.values()].flatMap(alike => [...alike.slice(0, SHOWN_OF_A_KIND), ...alike.slice(-1)]),
  )
}

function kindOf(entry: Entry): string {
  if (entry.kind === 'alert') return `${entry.key} ${entry.event} ${entry.severity}`
  if ('output' in entry) return `${entry.kind} ${entry.output} ${entry.on} ${entry.by} ${entry.code}`
  return entry.kind === 'fault' ? `${entry.elapsedMs} ${entry.message}` : entry.message.replace(/ \d.*/, '')
}

function describe(entry: Entry): [label: string, text: string] {
  if (entry.kind === 'alert') {
    const { event, severity, message } = entry
    const label = event === 'repeated' ? 'still' : event
    return [event === 'raised' ? severity.toUpperCase() : label, message]
  }
  if (!('output' in entry)) return [entry.kind === 'fault' ? 'fault' : 'file', entry.message]
  const { kind, output, on, level, by, reason, code, obstacle } = entry
  const move = `${output} ${on ? 'on' : 'off'}${on && level ? ` at ${Math.round(level * 100)}%` : ''}`
  const cause = `${ruleIn(by) ?? by}: ${reason}`
  return kind === 'switch'
    ? ['switch', `${move}, by ${cause}`]
    : ['refused', `${move} (${code}${obstacle ? `: ${obstacle}` : ''}), for ${cause}`]
}

function timeOf(iso: string, zone: string): string {
  const at = Date.parse(iso)
  return new Date(at + localTime(at, zone).offsetMs).toISOString().slice(0, -5).replace('T', ' ')
}

/** Rounds to seconds below an hour, where they matter to a pump, and to minutes above. */
function lengthOf(ms: number): string {
  const step = ms < 60 * MINUTE ? SECOND : MINUTE
  return ms === 0 ? '-' : formatDuration(Math.round(ms / step) * step || ms)
}
