import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import { limitStretches, valuesOf } from '../../base/protocol/limit-stretches.ts'
import type { Period } from '../state/time.ts'
import { type Texts, useTexts } from '../texts/index.ts'
import { type Measure, stateWord } from '../texts/wording.ts'
import { scale, type Scale, valueTicks } from './scales.ts'
import { bandPath, linePath, type Point, type Series, spanOn } from './series.ts'

const TOP = 8

export interface Plotted {
  readonly channel: Measure
  readonly series: Series
}

type Axis = readonly { readonly value: number; readonly text: string }[]

/** Every limit that held at some time in the period. */
export function limitsOf({ channel, series }: Plotted): number[] {
  return limitStretches(series, series.points, channel.limits).flatMap(({ limits }) => valuesOf(limits))
}

/** The axis labels, lowest first. They span the limits, so that the distance to each can be seen. */
export function axisOf(t: Texts, { channel, series }: Plotted): Axis {
  if (series.points.length === 0) return []
  if (channel.binary) return [0, 1].map(value => ({ value, text: stateWord(t, channel, value === 1) }))
  const shown = [series.min, series.max, ...limitsOf({ channel, series })]
  const { ticks, decimals } = valueTicks(Math.min(...shown), Math.max(...shown), channel.decimals)
  return ticks.map(value => ({ value, text: t.format.number(value, decimals) }))
}

interface Props extends Plotted {
  axis: Axis
  x: Scale
  height: number
  marked: Point | undefined
}

/** One channel: its line, the range around it, its limits and its gaps. */
export function Plot({ channel, series, axis, x, height, marked }: Props): VNode {
  const t = useTexts()
  const hatch = useId()
  const y = scale([axis[0]?.value ?? 0, axis.at(-1)?.value ?? 1], [height, TOP])
  const across = (value: number, { from, to }: Period = series): string => `M${x(from)} ${y(value)}H${x(to)}`
  const limitLines = limitStretches(series, series.points, channel.limits).flatMap(stretch =>
    valuesOf(stretch.limits).map(limit => across(limit, stretch)),
  )
  return (
    <g>
      <pattern id={hatch} width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect class="hatch" width="2" height="6" />
      </pattern>
      {series.gaps.map(gap => (
        <rect
          key={gap.from}
          class="gap"
          {...spanOn(x, series, gap)}
          y={TOP}
          height={height - TOP}
          fill={`url(#${hatch})`}
        />
      ))}
      {axis.map(({ value, text }) => (
        <g key={value}>
          <path class="rule" d={across(value)} />
          <text class="end" x={x(series.from) - 8} y={y(value) + 4}>
            {text}
          </text>
        </g>
      ))}
      {axis.length === 0 ? (
        <text class="middle" x={x((series.from + series.to) / 2)} y={height / 2}>
          {t.chart.empty}
        </text>
      ) : (
        <path class="limit" d={limitLines.join('')} />
      )}
      {!channel.binary && <path class="band" d={bandPath(series, x, y)} />}
      <path class="line" d={linePath(series, x, y, channel.binary)} />
      {marked && (
        <circle class="marked" cx={x(marked.at)} cy={y(channel.binary ? marked.max : marked.mean)} r="4.5" />
      )}
    </g>
  )
}
