import type { VNode } from 'preact'
import type { ChannelAbout, Chart, RunView } from '../../../modules/dashboard/views.ts'
import { url } from '../../api/client.ts'
import { useResource } from '../../api/use-resource.ts'
import type { ApprovalView, Backtest, ProposedRules, WholeProposedRule } from '../../api/views.ts'
import { periodOf, seriesOf } from '../../charts/series.ts'
import { TimeChart } from '../../charts/time-chart.tsx'
import { Figures } from '../../components/figures.tsx'
import { useDevices } from '../../state/about.ts'
import { periodQuery } from '../../state/time.ts'
import { capitalised } from '../../texts/format.ts'
import { useTexts } from '../../texts/index.ts'

/** Shows the rule in words and its backtest. The approval's summary is shown until they load. */
export function RuleDetails({ approval }: { approval: ApprovalView }): VNode {
  const t = useTexts()
  const { channels } = useDevices()
  const listed = useResource<ProposedRules>('/api/proposed-rules', ['approvals', 'rules']).data?.rules
  const id = listed?.find(rule => rule.approval === approval.id)?.id
  const { data: rule } = useResource<WholeProposedRule>(id && url`/api/proposed-rules/${id}`)
  if (!rule) return <p class="prose">{approval.summary}</p>

  const { backtest } = rule
  const read = channels.filter(channel => rule.channels.includes(channel.id))
  return (
    <>
      <p class="lead">
        <strong>{rule.id}.</strong> {capitalised(rule.description)}.
      </p>
      {backtest.from !== backtest.to && (
        <>
          <h3>{t.approvals.backtest}</h3>
          <Figures
            of={[
              [t.approvals.runs, t.format.number(backtest.runCount)],
              [t.approvals.total, t.format.duration(backtest.totalMs)],
              [t.approvals.alerts, t.format.number(backtest.alerts)],
            ]}
          />
          {read.map(channel => (
            <ReadingChart
              key={channel.id}
              channel={channel}
              backtest={backtest}
              runs={channel === read.at(-1) ? backtest.runs : []}
            />
          ))}
          {read.length === 0 && (
            <TimeChart
              period={periodOf(backtest)}
              plotted={undefined}
              runs={backtest.runs}
              totals={backtest.totals}
              height={0}
            />
          )}
        </>
      )}
      <p class="meta prose">{rule.findings}</p>
    </>
  )
}

interface Props {
  channel: ChannelAbout
  backtest: Backtest
  runs: readonly RunView[]
}

function ReadingChart({ channel, backtest, runs }: Props): VNode {
  const period = periodOf(backtest)
  const { data } = useResource<Chart>(`${url`/api/history/${channel.id}/chart`}?${periodQuery(period)}`)
  return (
    <TimeChart
      period={period}
      plotted={data && { channel, series: seriesOf(data) }}
      runs={runs}
      totals={backtest.totals}
      height={150}
    />
  )
}
