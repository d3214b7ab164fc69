import { setImmediate as letOthersRun } from 'node:timers/promises'
import { SECOND } from '../../../base/duration.ts'
import { languageOf } from '../../../base/language.ts'
import type { Text } from '../../../base/messages.ts'
import { decimalsFor } from '../../../base/protocol/excursion.ts'
import { exactDurationText, joined, unitText } from '../../../base/texts.ts'
import { toPresentUnit } from '../basis.ts'
import type { Basis, Gap, LoggedChannel, Period } from '../records.ts'
import { analyse, type Analysis, type Earlier } from './analysis.ts'
import { chartSvg } from './chart-svg.ts'
import type { Excursion } from './excursions.ts'
import { type Markup, markup } from './markup.ts'
import { endSoFar, numberText, type Report } from './report.ts'
import { STYLE } from './style.ts'
import { texts } from './texts.ts'

const ROWS_PER_PIECE = 200

/** A page for printing. It has no script and loads nothing. */
export async function* reportHtml(report: Report): AsyncGenerator<string> {
  const analyses: Analysis[] = []
  for (const channel of report.channels) analyses.push(await analyse(report, channel))
  yield heading(report, analyses).text
  for (const [index, analysis] of analyses.entries()) {
    const { channel, excursions, gaps } = analysis
    yield overview(report, analysis, `hatch-${index}`).text
    if (channel.limits || analysis.earlier.some(({ basis }) => basis.limits)) {
      const titles = [texts.excursions({ count: excursions.length }), texts.extreme, texts.note] as const
      yield* table(report, titles, excursions, excursion => excursionCells(report, channel, excursion))
    }
    const titles = [texts.gaps({ count: gaps.length }), texts.cause, texts.detail] as const
    yield* table(report, titles, gaps, gap => gapCells(report, gap))
  }
  yield markup`<footer class="quiet">\n${report.say(texts.footer)}\n</footer>\n</html>\n`.text
}

function heading(report: Report, analyses: readonly Analysis[]): Markup {
  const { title, now, time, language, say } = report
  const simulated = analyses.some(analysis => analysis.counts.simulated > 0)
  return markup`<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${simulated && say(texts.simulatedTitle)}${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p>${say(periodText(report, report))} (${time.zone})</p>
<p class="quiet">${say(texts.madeAt({ at: time.readable(now) }))}</p>
${simulated && markup`<p class="simulated">${say(texts.simulatedData)}</p>`}
${analyses.length === 0 && markup`<p>${say(texts.noChannels)}</p>`}
`
}

function overview(report: Report, analysis: Analysis, id: string): Markup {
  const { say, time, language } = report
  const { channel, summary, kineticMean } = analysis
  const { names, labels } = channel
  const name = names.find(it => languageOf(it) === language) ?? labels?.[language] ?? names[0] ?? channel.id
  const figure = (title: Text, value: Text, note: Text = ''): Markup =>
    markup`<div><dt>${say(title)}</dt><dd>${say(value)}<small>${say(note)}</small></dd></div>`
  const figures = summary && [
    ...(channel.binary
      ? [figure(texts.on, texts.ofTheTime({ share: share(summary.mean) }))]
      : [
          figure(texts.minimum, amount(channel, summary.min), time.readable(summary.minAt)),
          figure(texts.maximum, amount(channel, summary.max), time.readable(summary.maxAt)),
          figure(texts.mean, amount(channel, summary.mean)),
        ]),
    kineticMean !== undefined && figure(texts.kineticMean, amount(channel, kineticMean)),
    figure(texts.coverage, coverage(summary.coverage), texts.counts({ ...summary, range: [] })),
  ]
  const every = texts.readEvery({ every: exactDurationText(channel.every) })
  const facts = given(name.toLowerCase() !== channel.id && channel.id, every, limitsOf(channel))
  return markup`<div class="overview">
<h2>${name} <small>${say(joined(facts, ', '))}</small></h2>
${figures ? markup`<dl>${figures}</dl>${chartSvg(report, analysis, id)}` : markup`<p>${say(texts.noValues)}</p>`}
${notes(report, analysis).map(note => markup`<p>${say(note)}</p>`)}
</div>
`
}

function limitsOf({ limits: { min, max } = {}, unit }: Basis): Text | undefined {
  if (min === undefined && max === undefined) return undefined
  return texts.limits({ min: numberText(min ?? ''), max: numberText(max ?? ''), unit: unitText(unit) })
}

/** Rounds a share, but never to 0% or 100% unless it is exactly that. */
function share(part: number): Text {
  const rounded = Math.round(part * 1000) / 10
  if (rounded === 0 && part > 0) return texts.under({ share: numberText('0.1%') })
  return rounded === 100 && part < 1 ? texts.over({ share: numberText('99.9%') }) : numberText(`${rounded}%`)
}

/** Rounds the coverage down, so that only an unbroken log shows 100%. */
function coverage(part: number): Text {
  const rounded = Math.floor(part * 1e4 + 1e-6) / 100
  return rounded > 0 ? numberText(`${rounded}%`) : texts.under({ share: numberText('0.01%') })
}

function earlierNote(report: Report, channel: LoggedChannel, earlier: Earlier): Text {
  const { unit, calibrate, offset = 0 } = earlier.basis
  const points = calibrate?.map(([raw, value]) =>
    texts.point({ raw: numberText(raw), value: numberText(value) }),
  )
  const settings = given(
    texts.inUnit({ unit: unitText(unit) }),
    limitsOf(earlier.basis) ?? texts.noLimits,
    points && texts.calibrated({ points }),
    offset !== 0 && texts.offset({ by: numberText(offset) }),
  )
  const use = toPresentUnit(earlier.basis, channel)
    ? unit !== channel.unit && texts.converted({ unit: unitText(channel.unit) })
    : texts.leftOut
  return joined(given(texts.earlier({ period: periodText(report, earlier), settings }), use))
}

function notes(report: Report, { channel, counts, firstAt, gaps, earlier }: Analysis): Text[] {
  const accountedFrom = Math.min(firstAt ?? Infinity, earlier[0]?.from ?? Infinity, gaps[0]?.from ?? Infinity)
  const startsLate = Number.isFinite(accountedFrom) && accountedFrom - report.from > channel.maxAge
  const counted = (kind: keyof typeof counts): Text | false =>
    counts[kind] > 0 && texts[kind]({ count: counts[kind] })
  return given(
    ...earlier.map(stretch => earlierNote(report, channel, stretch)),
    counted('simulated'),
    startsLate && texts.startsLate({ at: report.time.readable(accountedFrom) }),
    ...(['unsynced', 'corrected', 'rolledUp'] as const).map(counted),
  )
}

async function* table<Item>(
  { say }: Report,
  [title, ...lastColumns]: readonly [Text, ...Text[]],
  items: readonly Item[],
  cellsOf: (item: Item) => readonly Text[],
): AsyncGenerator<string> {
  yield markup`<h3>${say(title)}</h3>\n`.text
  if (items.length === 0) return
  const columns = [texts.start, texts.end, texts.duration, ...lastColumns]
  yield markup`<table><thead><tr>${columns.map(it => markup`<th>${say(it)}</th>`)}</tr></thead><tbody>\n`.text
  const row = (item: Item): Markup =>
    markup`<tr>${cellsOf(item).map(it => markup`<td>${say(it)}</td>`)}</tr>\n`
  for (let start = 0; start < items.length; start += ROWS_PER_PIECE) {
    yield markup`${items.slice(start, start + ROWS_PER_PIECE).map(row)}`.text
    await letOthersRun()
  }
  yield '</tbody></table>\n'
}

function excursionCells({ time }: Report, channel: LoggedChannel, excursion: Excursion): Text[] {
  const { from, to, side, basis, extreme, unseenStart, ending, hourly } = excursion
  const end = ending !== 'returned' && texts[ending]
  const note = joined(given(texts[side], unseenStart && texts.unseenStart, end, hourly && texts.hourly))
  return [time.readable(from), time.readable(to), length(to - from), amount(channel, extreme, basis), note]
}

function gapCells(report: Report, gap: Gap): Text[] {
  const clock = gap.clockCorrected ? texts.timesCorrected : !gap.clockSynced && texts.clockNotSet
  const doubt = gap.clockSynced ? gap.to === null && '≥' : '?'
  return [
    report.time.readable(gap.from),
    gap.to === null ? texts.notOver : report.time.readable(gap.to),
    joined(given(doubt, length((gap.to ?? endSoFar(report)) - gap.from))),
    texts[gap.cause],
    joined(given(gap.detail, clock)),
  ]
}

function periodText({ time }: Report, { from, to }: Period): Text {
  return texts.period({ from: time.readable(from), to: time.readable(to) })
}

function length(ms: number): Text {
  return exactDurationText(ms < SECOND ? Math.max(0, ms) : Math.round(ms / SECOND) * SECOND)
}

function amount(channel: LoggedChannel, value: number, { unit, limits }: Basis = channel): Text {
  const digits = value.toFixed(decimalsFor(value, channel.decimals, limits)).replace(/^-(?=[0.]+$)/, '')
  return joined(given(numberText(digits), unit && unitText(unit)))
}

const given = (...parts: (Text | false | undefined)[]): Text[] => parts.flatMap(part => part || [])
