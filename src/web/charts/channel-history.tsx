import type { VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import type { Chart, Runs } from '../../modules/dashboard/views.ts'
import { connection } from '../api/connection.ts'
import { download } from '../api/files.ts'
import { useAction } from '../api/use-action.ts'
import { useResource } from '../api/use-resource.ts'
import { Figures } from '../components/figures.tsx'
import { Icon } from '../components/icon.tsx'
import { Loaded } from '../components/loaded.tsx'
import { Meta } from '../components/meta.tsx'
import { Problem } from '../components/problem.tsx'
import { Segmented } from '../components/segmented.tsx'
import { useDevices, useTimeZone } from '../state/about.ts'
import { useCell } from '../state/cell.ts'
import { DAY, HOUR, MINUTE, type Period, periodQuery, serverNow, useTicks } from '../state/time.ts'
import { useTexts } from '../texts/index.ts'
import { type Measure, valueText } from '../texts/wording.ts'
import { GapList } from './gap-list.tsx'
import { seriesOf } from './series.ts'
import { TimeChart } from './time-chart.tsx'

const LENGTHS = { hour: HOUR, sixHours: 6 * HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY }
const POINTS = 240

type Length = keyof typeof LENGTHS

interface Props {
  /** The route of the channel's samples, on an agent or in a hub's copy. */
  path: string
  /** The id of the agent that recorded the samples. */
  agent: string
  channel: Measure & { readonly id: string }
}

export function ChannelHistory({ path, agent, channel }: Props): VNode {
  const t = useTexts()
  const zone = useTimeZone()
  const saving = useAction()
  const [length, setLength] = useState<Length>('day')
  /** While `end` is undefined, the chart follows the present. */
  const [end, setEnd] = useState<number>()
  useTicks(MINUTE)
  const now = useMemo(serverNow, [Math.floor(Date.now() / MINUTE), length, useCell(connection)])

  const to = end ?? now
  const from = to - LENGTHS[length]
  const query = periodQuery({ from, to })
  const chart = useResource<Chart>(`${path}/chart?${query}&points=${POINTS}`)
  const hasOutputs = useDevices().outputs.length > 0
  const runs = useResource<Runs>(hasOutputs ? `/api/runs?${query}` : undefined, ['actions'])
  const series = useMemo(() => chart.data && seriesOf(chart.data), [chart.data])
  // A new agent's chart starts at an hour, since a day would be nearly all blank.
  useEffect(() => {
    const oldest = series?.points[0]?.at ?? 0
    if (oldest > now - HOUR && series?.gaps.length === 0) setLength('hour')
  }, [series === undefined])
  const summary = chart.data?.summary
  const later = to + LENGTHS[length]
  const csv = `${path}?${query}&format=csv&separator=${t.csvSeparator}`

  return (
    <>
      <div class="card stack">
        <div class="toolbar">
          <Segmented
            label={t.history.period}
            options={(Object.keys(LENGTHS) as Length[]).map(value => ({
              value,
              text: t.history.periods[value],
            }))}
            value={length}
            onChange={setLength}
          />
          <div class="pager">
            <button type="button" class="round" aria-label={t.history.earlier} onClick={() => setEnd(from)}>
              <Icon name="left" />
            </button>
            <span class="meta">
              {t.format.dayAndTime(from)} – {t.format.dayAndTime(to)}
            </span>
            <button
              type="button"
              class="round"
              aria-label={t.history.later}
              aria-disabled={end === undefined}
              onClick={() => setEnd(later < now - LENGTHS[length] / 2 ? later : undefined)}
            >
              <Icon name="right" />
            </button>
          </div>
        </div>
        <Loaded from={{ ...chart, data: series, failure: chart.failure ?? runs.failure }}>
          {shown => (
            <>
              <TimeChart
                period={shown}
                plotted={{ channel, series: shown }}
                runs={runs.data?.runs ?? []}
                totals={runs.data?.totals}
                height={230}
              />
              {!channel.binary && summary && (
                <Figures
                  of={[
                    [t.history.lowest, valueText(t, channel, summary.min)],
                    [t.history.mean, valueText(t, channel, summary.mean)],
                    [t.history.highest, valueText(t, channel, summary.max)],
                  ]}
                />
              )}
            </>
          )}
        </Loaded>
        <div class="toolbar">
          <Meta of={[t.history.zone(zone), runs.data?.complete === false && t.history.incomplete]} />
          <button
            type="button"
            class="quiet"
            onClick={() => saving.run(() => download(csv, fileName(agent, channel.id, { from, to }, zone)))}
          >
            <Icon name="download" />
            {t.history.download}
          </button>
        </div>
        <Problem failure={saving.failure} />
      </div>
      {chart.data && chart.data.gaps.length > 0 && <GapList gaps={chart.data.gaps} />}
    </>
  )
}

/** Makes a name like `pharmacy_fridge_2027-01-04-0900_2027-01-05-0900.csv`, in the agent's time zone. */
function fileName(agent: string, channel: string, { from, to }: Period, timeZone: string): string {
  // Swedish writes dates and times in ISO order.
  const format = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short', timeZone })
  const times = [from, to].map(at => format.format(at).replace(' ', '-').replace(':', ''))
  return `${[agent, channel, ...times].join('_')}.csv`
}
