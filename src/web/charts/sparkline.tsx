import type { VNode } from 'preact'
import type { ChannelAbout, Chart } from '../../modules/dashboard/views.ts'
import { url } from '../api/client.ts'
import { useResource } from '../api/use-resource.ts'
import { MINUTE } from '../state/time.ts'
import { scale } from './scales.ts'
import { linePath, seriesOf } from './series.ts'

const POINTS = 72

/** A small chart of the channel's last day. */
export function Sparkline({ channel }: { channel: ChannelAbout }): VNode {
  const path = url`/api/history/${channel.id}/chart?points=${POINTS}`
  const { data } = useResource<Chart>(path, [], { everyMs: 10 * MINUTE })
  return (
    <svg class="sparkline" viewBox="0 0 100 30" preserveAspectRatio="none" aria-hidden="true">
      {data && data.buckets.length > 1 && <path d={pathOf(data, channel.binary)} />}
    </svg>
  )
}

function pathOf(chart: Chart, binary: boolean): string {
  const series = seriesOf(chart)
  const means = series.points.map(point => point.mean)
  const y = scale(binary ? [0, 1] : [Math.min(...means), Math.max(...means)], [28, 2])
  return linePath(series, scale([series.from, series.to], [1, 99]), y, binary)
}
