import type { TargetedPointerEvent, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Runs, RunView } from '../../modules/dashboard/views.ts'
import { useDevices, useTimeZone } from '../state/about.ts'
import type { Period } from '../state/time.ts'
import { type Texts, useTexts, wordFor } from '../texts/index.ts'
import { nameOf, stateWord, valueText } from '../texts/wording.ts'
import { LANE_HEIGHT, Lanes, lanesOf } from './lanes.tsx'
import { axisOf, limitsOf, Plot, type Plotted } from './plot.tsx'
import { scale, timeTicks } from './scales.ts'
import { pointAt } from './series.ts'
import { useWidth } from './use-width.ts'

const AXIS_HEIGHT = 28
const LETTER_WIDTH = 7
const TICK_WIDTH = 70
const KEYBOARD_STEPS = 96

interface Props {
  period: Period
  plotted: Plotted | undefined
  runs: readonly RunView[]
  totals?: Runs['totals'] | undefined
  /** The height of the plot alone. */
  height: number
}

/** A channel over time, and under it, on the same scale, when outputs ran. */
export function TimeChart({ period, plotted, runs, totals, height }: Props): VNode {
  const t = useTexts()
  const zone = useTimeZone()
  const [ref, width] = useWidth()
  /** The cursor's position along the period, from 0 to 1. */
  const [cursor, setCursor] = useState<number>()

  const lanes = lanesOf(t, useDevices().outputs, runs, period, totals)
  const axis = plotted ? axisOf(t, plotted) : []
  const left = Math.max(0, ...axis.map(({ text }) => text.length * LETTER_WIDTH + 10))
  const x = scale([period.from, period.to], [left, width - 2])
  const axisTop = plotted ? (plotted.channel.binary ? height / 2 : height) : 0
  const bottom = axisTop + AXIS_HEIGHT + lanes.length * LANE_HEIGHT
  const ticks = timeTicks(period, (width - left) / TICK_WIDTH, zone)

  const at = period.from + (cursor ?? 1) * (period.to - period.from)
  const running = lanes
    .filter(lane => lane.runs.some(run => x(run.from) - 3 <= x(at) && x(at) <= x(run.to) + 3))
    .map(({ name, output }) => `${name}: ${stateWord(t, output, !output.safe)}`)
  const readout = [t.format.dayAndTime(at), ...(plotted ? [readingAt(t, plotted, at)] : []), ...running].join(
    ' · ',
  )
  const name = plotted ? nameOf(t, plotted.channel) : t.home.outputs

  const point = ({ clientX, currentTarget }: TargetedPointerEvent<SVGSVGElement>): void => {
    const share = (clientX - currentTarget.getBoundingClientRect().left - left) / (width - left)
    setCursor(Math.min(1, Math.max(0, share)))
  }

  return (
    <div class="chart" ref={ref}>
      <p class="legend">
        {cursor === undefined ? plotted && <Legend {...plotted} /> : <strong>{readout}</strong>}
      </p>
      <svg
        height={bottom}
        role="img"
        aria-label={[name, ...lanes.map(lane => `${lane.name}: ${lane.summary}`)].join('. ')}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={event => event.pointerType === 'mouse' && setCursor(undefined)}
      >
        {width > 0 && (
          <>
            {plotted && (
              <Plot
                {...plotted}
                axis={axis}
                x={x}
                height={axisTop}
                marked={cursor === undefined ? undefined : pointAt(plotted.series, at)}
              />
            )}
            {ticks
              .filter(tick => Math.min(x(tick.at), width - x(tick.at)) > TICK_WIDTH * 0.4)
              .map(tick => (
                <text key={tick.at} class="middle" x={x(tick.at)} y={axisTop + 20}>
                  {tick.midnight ? t.format.day(tick.at) : t.format.time(tick.at)}
                </text>
              ))}
            <Lanes lanes={lanes} period={period} x={x} top={axisTop + AXIS_HEIGHT} />
            {cursor !== undefined && <path class="cursor" d={`M${x(at)} 0V${bottom}`} />}
          </>
        )}
      </svg>
      <input
        type="range"
        class="unseen"
        aria-label={t.chart.label(name)}
        aria-valuetext={readout}
        max={KEYBOARD_STEPS}
        value={(cursor ?? 1) * KEYBOARD_STEPS}
        onInput={event => setCursor(event.currentTarget.valueAsNumber / KEYBOARD_STEPS)}
        onBlur={() => setCursor(undefined)}
      />
    </div>
  )
}

function Legend({ channel, series }: Plotted): VNode {
  const t = useTexts()
  return (
    <>
      <span class="key line">
        {[nameOf(t, channel), wordFor(t.units, channel.unit)].filter(Boolean).join(', ')}
      </span>
      {limitsOf({ channel, series }).length > 0 && <span class="key limit">{t.chart.limit}</span>}
      {series.gaps.length > 0 && <span class="key gap">{t.chart.gap}</span>}
    </>
  )
}

function readingAt(t: Texts, { channel, series }: Plotted, at: number): string {
  const gap = series.gaps.find(({ from, to }) => from <= at && at <= to)
  if (gap) return wordFor(t.gapCauses, gap.cause)
  const point = pointAt(series, at)
  return point ? valueText(t, channel, channel.binary ? point.max : point.mean) : t.chart.noReading
}
