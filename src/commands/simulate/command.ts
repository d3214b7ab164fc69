import { withCredentials } from '../../base/systemd-credentials.ts'
import { loadAgentProfile } from '../load-profile.ts'
import { planFor } from './plan.ts'
import { simulate } from './simulate.ts'
import { heading, timelineLines, totalTables } from './wording.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print, printJson, table } from '../../cli/terminal.ts'

const texts = { type: 'string', multiple: true } as const

const OPTIONS = {
  days: text,
  for: text,
  start: text,
  fault: texts,
  set: texts,
  csv: text,
  encoding: text,
  column: texts,
  'made-up': texts,
  dates: text,
  decimal: text,
  timezone: text,
  'max-gap': text,
  all: flag,
  json: flag,
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, 1)
  const loaded = await loadAgentProfile(required(positionals[0], 'PROFILE'), withCredentials(process.env))
  const outcome = await simulate(loaded, await planFor(loaded.profile, values))
  if (values.json) return printJson(outcome)
  const channels = loaded.profile.sensors.flatMap(sensor => sensor.channels)
  const words = [heading(outcome), timelineLines(outcome, values.all)].map(lines => lines.join('\n'))
  return print([...words, ...totalTables(outcome, channels).map(table)].join('\n\n'))
}
