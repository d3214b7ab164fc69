import type { VNode } from 'preact'
import type { OutputAbout, Runs, RunView } from '../../modules/dashboard/views.ts'
import type { RunTotals } from '../../base/protocol/devices.ts'
import type { Period } from '../state/time.ts'
import type { Texts } from '../texts/index.ts'
import { nameOf } from '../texts/wording.ts'
import type { Scale } from './scales.ts'
import { periodOf, spanOn } from './series.ts'

export const LANE_HEIGHT = 58

export interface Lane {
  readonly output: OutputAbout
  readonly name: string
  readonly summary: string
  readonly runs: readonly Period[]
}

/** Makes a lane for each output that ran in the period. */
export function lanesOf(
  t: Texts,
  outputs: readonly OutputAbout[],
  all: readonly RunView[],
  period: Period,
  totals: Runs['totals'] | undefined,
): Lane[] {
  return outputs.flatMap(output => {
    const runs = all
      .filter(run => run.output === output.id)
      .map(run => periodOf(run, period.to))
      .filter(({ from, to }) => to > period.from && from < period.to)
    const total = totals?.[output.id]
    const summary = total ? summaryOf(t, output, total) : ''
    return runs.length === 0 ? [] : { output, name: nameOf(t, output), summary, runs }
  })
}

function summaryOf(t: Texts, { safe }: OutputAbout, { runs, ms, interrupted }: RunTotals): string {
  const time = t.format.duration(ms)
  return `${t.chart[safe ? 'stops' : 'runs'](runs)} · ${interrupted > 0 ? t.chart.atLeast(time) : time}`
}

interface Props {
  lanes: readonly Lane[]
  period: Period
  x: Scale
  top: number
}

export function Lanes({ lanes, period, x, top }: Props): VNode {
  return (
    <g>
      {lanes.map(({ output, name, summary, runs }, index) => (
        <g
          key={output.id}
          class={`lane kind-${output.kind}`}
          transform={`translate(0 ${top + index * LANE_HEIGHT})`}
        >
          <text x={x(period.from)} y="16">
            <tspan class="strong">{name}</tspan>
            <tspan x={x(period.from)} dy="16">
              {summary}
            </tspan>
          </text>
          <rect class="track" {...spanOn(x, period, period)} y="39" height="14" rx="3" />
          {runs.map(run => (
            <rect key={run.from} class="run" {...spanOn(x, period, run)} y="39" height="14" rx="1" />
          ))}
        </g>
      ))}
    </g>
  )
}
