import { setImmediate as letOthersRun } from 'node:timers/promises'
import { decimalsFor } from '../../../base/protocol/excursion.ts'
import { formatDuration, SECOND } from '../../../base/duration.ts'
import { toPresentUnit } from '../basis.ts'
import type { Basis, Gap, GapCause, LoggedChannel } from '../records.ts'
import { analyse, type Analysis, type Earlier } from './analysis.ts'
import { chartSvg } from './chart-svg.ts'
import type { Excursion } from './excursions.ts'
import { type Markup, markup } from './markup.ts'
import { endSoFar, type Report } from './report.ts'
import { STYLE } from './style.ts'

const ROWS_PER_PIECE = 200

const CAUSES: Readonly<Record<GapCause, string>> = {
  'probe-failed': 'Probe failed',
  'agent-stopped': 'Agent stopped',
  'power-lost': 'Power lost',
  'storage-failed': 'Storage failed',
  'channel-removed': 'Channel removed',
  'clock-jumped': 'Clock jumped',
}

const ENDINGS: Readonly<Record<Excursion['ending'], string>> = {
  returned: '',
  gap: 'Ends at a gap, and may have lasted longer.',
  open: 'Not over at the last reading.',
  changed: 'Ends where the unit or the limits changed.',
}

/** A page for printing. It has no script and loads nothing. */
export async function* reportHtml(report: Report): AsyncGenerator<string> {
  const analyses: Analysis[] = []
  for (const channel of report.channels) analyses.push(await analyse(report, channel))
  yield heading(report, analyses).text
  for (const [index, analysis] of analyses.entries()) {
    const { channel, excursions, gaps } = analysis
    yield overview(report, analysis, `hatch-${index}`).text
    if (channel.limits || analysis.earlier.some(({ basis }) => basis.limits)) {
      const columns = ['Start', 'End', 'Duration', 'Extreme', 'Note']
      yield* table('Excursions', columns, excursions, excursion => excursionCells(report, channel, excursion))
    }
    yield* table('Gaps', ['Start', 'End', 'Duration', 'Cause', 'Detail'], gaps, gap => gapCells(report, gap))
  }
  yield FOOTER.text
}

function heading({ title, from, to, now, time }: Report, analyses: readonly Analysis[]): Markup {
  const simulated = analyses.some(analysis => analysis.counts.simulated > 0)
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${simulated && 'Simulated: '}${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p>From ${time.readable(from)} to ${time.readable(to)} (${time.zone})</p>
<p class="quiet">Made by Hercules Edge at ${time.readable(now)}</p>
${simulated && markup`<p class="simulated">SIMULATED DATA. This is not a record of real measurements.</p>`}
${analyses.length === 0 && markup`<p>The log has no channels.</p>`}
`
}

const FOOTER = markup`<footer class="quiet">
In a chart, the line is the mean, the shade around it the range, dashes are limits and hatching is a gap.
Means are weighted by time. Mean kinetic temperature uses ΔH = 83.144 kJ/mol. Failed reads and gaps are in no figure
but coverage, which is the share of the period that has a value. Each value is judged by the limits that held when it was read.
</footer>
</html>
`

function overview(report: Report, analysis: Analysis, id: string): Markup {
  const { channel, summary, kineticMean } = analysis
  const name = channel.names[0] ?? channel.id
  const figure = (title: string, value: string, note?: string): Markup =>
    markup`<div><dt>${title}</dt><dd>${value}<small>${note}</small></dd></div>`
  const figures = summary && [
    ...(channel.binary
      ? [figure('On or open', `${share(summary.mean)} of the time`)]
      : [
          figure('Minimum', amount(channel, summary.min), report.time.readable(summary.minAt)),
          figure('Maximum', amount(channel, summary.max), report.time.readable(summary.maxAt)),
          figure('Mean', amount(channel, summary.mean)),
        ]),
    kineticMean !== undefined && figure('Mean kinetic temperature', amount(channel, kineticMean)),
    // Rounded down, so that only an unbroken log shows 100%.
    figure(
      'Coverage',
      `${Math.floor(summary.coverage * 1e4 + 1e-6) / 100 || 'under 0.01'}%`,
      `${summary.count} values, ${summary.faults} failed reads`,
    ),
  ]
  return markup`<div class="overview">
<h2>${name} <small>${name.toLowerCase() !== channel.id && `${channel.id}, `}read every ${formatDuration(channel.every)}${limitsOf(channel)}</small></h2>
${figures ? markup`<dl>${figures}</dl>${chartSvg(report, analysis, id)}` : markup`<p>No values in this period. Coverage is 0%.</p>`}
${notes(report, analysis).map(note => markup`<p>${note}</p>`)}
</div>
`
}

function limitsOf({ limits: { min, max } = {}, unit }: Basis): string {
  if (min === undefined) return max === undefined ? '' : `, limit ${max} ${unit} at most`
  return max === undefined ? `, limit ${min} ${unit} at least` : `, limits ${min} to ${max} ${unit}`
}

/** A share that is neither nothing nor all is never rounded to either. */
function share(part: number): string {
  const percent = Math.round(part * 1000) / 10
  return percent === 0 && part > 0 ? 'under 0.1%' : percent === 100 && part < 1 ? 'over 99.9%' : `${percent}%`
}

function earlierNote({ time }: Report, channel: LoggedChannel, { basis, from, to }: Earlier): string {
  const { unit, calibrate, offset } = basis
  const points = calibrate?.map(([raw, value]) => `${raw} as ${value}`).join(' and ')
  const settings = [
    unit ? `values were in ${unit}` : 'values had no unit',
    limitsOf(basis).slice(2) || 'no limits',
    points && `calibrated to read ${points}`,
    offset && `offset ${offset}`,
  ]
  const use = toPresentUnit(basis, channel)
    ? unit !== channel.unit && `The figures and the chart give them in ${channel.unit}.`
    : 'They cannot be converted, so they are left out of the figures and the chart. The CSV has them.'
  return `From ${time.readable(from)} to ${time.readable(to)} the settings were different: ${settings.filter(Boolean).join(', ')}. ${use || ''}`.trim()
}

function notes(report: Report, { channel, counts, firstAt, gaps, earlier }: Analysis): string[] {
  const { from, time } = report
  const accountedFrom = Math.min(firstAt ?? Infinity, earlier[0]?.from ?? Infinity, gaps[0]?.from ?? Infinity)
  const startsLate = Number.isFinite(accountedFrom) && accountedFrom - from > channel.maxAge
  return [
    ...earlier.map(stretch => earlierNote(report, channel, stretch)),
    counts.simulated > 0 && `${counts.simulated} samples are simulated.`,
    startsLate && `The log has nothing for this channel before ${time.readable(accountedFrom)}.`,
    counts.unsynced > 0 &&
      `${counts.unsynced} samples were taken while the clock was not set. Their order is right, but their times may be wrong.`,
    counts.corrected > 0 &&
      `${counts.corrected} samples were taken before the clock was set, and their times were corrected.`,
    counts.rolledUp > 0 &&
      `${counts.rolledUp} samples are kept only as hourly roll-ups. For those, excursions are whole hours, and any mean kinetic temperature comes from hourly means, which can understate it.`,
  ].filter(note => note !== false)
}

async function* table<Item>(
  name: string,
  columns: readonly string[],
  items: readonly Item[],
  cellsOf: (item: Item) => readonly string[],
): AsyncGenerator<string> {
  yield markup`<h3>${name}: ${items.length || 'none'}</h3>\n`.text
  if (items.length === 0) return
  yield markup`<table><thead><tr>${columns.map(column => markup`<th>${column}</th>`)}</tr></thead><tbody>\n`
    .text
  const row = (item: Item): Markup =>
    markup`<tr>${cellsOf(item).map(cell => markup`<td>${cell}</td>`)}</tr>\n`
  for (let start = 0; start < items.length; start += ROWS_PER_PIECE) {
    yield markup`${items.slice(start, start + ROWS_PER_PIECE).map(row)}`.text
    await letOthersRun()
  }
  yield '</tbody></table>\n'
}

function excursionCells({ time }: Report, channel: LoggedChannel, excursion: Excursion): string[] {
  const { from, to, side, basis, extreme, unseenStart, ending, hourly } = excursion
  const note = [
    side === 'above' ? 'Too high.' : 'Too low.',
    unseenStart && 'May have begun earlier.',
    ENDINGS[ending],
    hourly && 'To the hour.',
  ]
  return [
    time.readable(from),
    time.readable(to),
    length(to - from),
    amount(channel, extreme, basis),
    note.filter(Boolean).join(' '),
  ]
}

function gapCells(report: Report, gap: Gap): string[] {
  const clock = gap.clockCorrected ? ' Times corrected.' : gap.clockSynced ? '' : ' The clock was not set.'
  const doubt = gap.clockSynced ? (gap.to === null ? '≥ ' : '') : '? '
  return [
    report.time.readable(gap.from),
    gap.to === null ? 'Not over' : report.time.readable(gap.to),
    `${doubt}${length((gap.to ?? endSoFar(report)) - gap.from)}`,
    CAUSES[gap.cause],
    `${gap.detail ?? ''}${clock}`,
  ]
}

function length(ms: number): string {
  return formatDuration(ms < SECOND ? Math.max(0, ms) : Math.round(ms / SECOND) * SECOND)
}

function amount(channel: LoggedChannel, value: number, { unit, limits }: Basis = channel): string {
  const decimals = decimalsFor(value, channel.decimals, limits)
  return `${value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '')} ${unit}`.trim()
}
