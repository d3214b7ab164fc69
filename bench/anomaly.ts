/**
 * Replays labelled series through the detector behind `anomaly(channel)`, with its default settings.
 * Usage: node --import=tsx bench/anomaly.ts FOLDER
 * FOLDER holds CSV files of the Numenta Anomaly Benchmark (timestamp,value) and one JSON file that maps
 * their names to the labelled windows.
 */
import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { AnomalyDetector, DEFAULT_LEARNING_MS } from '../src/control/expressions/anomaly.ts'
import { DAY } from '../src/base/duration.ts'

interface Sample {
  readonly at: number
  readonly value: number
}
type Span = [from: number, to: number]

const timeOf = (text: string): number => Date.parse(`${text.replace(' ', 'T')}Z`)
const overlap = (a: Span, b: Span): boolean => a[0] <= b[1] && b[0] <= a[1]

function readSeries(file: string): Sample[] {
  const rows: Record<'timestamp' | 'value', string>[] = parse(readFileSync(file), { columns: true })
  return rows.map(row => ({ at: timeOf(row.timestamp), value: Number(row.value) }))
}

/** Each stretch during which an alert would be up, and how long the detector judged after it had learned. */
function replay(samples: Sample[]): { alarms: Span[]; judgedMs: number } {
  const steps = samples.map(({ at }, index) => at - (samples[index - 1]?.at ?? at))
  const every = steps.toSorted((a, b) => a - b)[steps.length >> 1] ?? 0
  const detector = new AnomalyDetector({ learningMs: DEFAULT_LEARNING_MS, leastMargin: 0 })
  const alarms: Span[] = []
  let alarm: Span | undefined
  let judgedMs = 0
  for (const { at, value } of samples) {
    detector.add(value, every)
    if (detector.anomalous !== undefined) judgedMs += every
    if (!detector.anomalous) alarm = undefined
    else if (alarm) alarm[1] = at
    else alarms.push((alarm = [at, at]))
  }
  return { alarms, judgedMs }
}

function score(file: string, windows: Span[]): Record<string, string | number> {
  const { alarms, judgedMs } = replay(readSeries(file))
  const hits = windows.filter(window => alarms.some(alarm => overlap(alarm, window)))
  return {
    series: basename(file),
    'days judged': Math.round(judgedMs / DAY),
    'windows hit': `${hits.length} of ${windows.length}`,
    alarms: alarms.length,
    'false alarms': alarms.filter(alarm => !windows.some(window => overlap(alarm, window))).length,
  }
}

const folder = process.argv[2]
const files = folder ? readdirSync(folder) : []
const labels = files.find(name => name.endsWith('.json'))
if (!folder || !labels) {
  console.error('Name a folder that holds NAB CSV files and the JSON file of their anomaly windows.')
  process.exit(2)
}
const labelled: Record<string, [string, string][]> = JSON.parse(readFileSync(join(folder, labels), 'utf8'))
console.table(
  Object.entries(labelled)
    .filter(([name]) => files.includes(basename(name)))
    .map(([name, windows]) =>
      score(
        join(folder, basename(name)),
        windows.map(([from, to]) => [timeOf(from), timeOf(to)]),
      ),
    ),
)
