import type { VNode } from 'preact'
import type { CallTree, FleetTrace, Traces } from '../../../modules/hub/survey/views.ts'
import { url } from '../../api/client.ts'
import { usePages } from '../../api/use-pages.ts'
import { useResource } from '../../api/use-resource.ts'
import { Empty } from '../../components/empty.tsx'
import { Icon } from '../../components/icon.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { More } from '../../components/more.tsx'
import { StatusBadge } from '../../components/status-badge.tsx'
import { linkTo, type ScreenProps } from '../../state/route.ts'
import { useTexts } from '../../texts/index.ts'
import { callerText } from '../../texts/wording.ts'
import { Back } from './back.tsx'
import { LeftOut } from './left-out.tsx'

export function TracesScreen({ item }: ScreenProps): VNode {
  return item === undefined ? <TraceList /> : <TraceSteps id={item} />
}

function TraceList(): VNode {
  const t = useTexts()
  const resource = usePages<Traces>('/api/traces', 'traces', ['activity'])
  return (
    <Loaded from={resource}>
      {data => (
        <>
          <p class="intro">{t.traces.intro}</p>
          <LeftOut {...data} />
          {data.traces.length === 0 ? (
            <Empty icon="traces" title={t.traces.none} hint={t.traces.noneHint} />
          ) : (
            <ol class="card rows">
              {data.traces.map(({ traceId, at, caller, operation, status, calls }) => (
                <li key={traceId}>
                  <a class="row" href={linkTo('traces', traceId)}>
                    <div class="grow">
                      {pathText(calls)}
                      <Meta of={[t.format.moment(at), callerText(t, caller), operation]} />
                    </div>
                    <StatusBadge status={status} />
                    <Icon name="right" />
                  </a>
                </li>
              ))}
            </ol>
          )}
          <More onShow={resource.showMore} />
        </>
      )}
    </Loaded>
  )
}

function TraceSteps({ id }: { id: string }): VNode {
  const trace = useResource<FleetTrace>(url`/api/traces/${id}`)
  return (
    <>
      <Back to="traces" />
      <Loaded from={trace}>
        {({ traceId, steps, calls, ...gaps }) => (
          <>
            <LeftOut {...gaps} />
            <div class="card stack">
              <code class="block">{traceId}</code>
              {calls.map(call => (
                <Branch key={call.agent} call={call} steps={steps} />
              ))}
            </div>
          </>
        )}
      </Loaded>
    </>
  )
}

/** Words a call tree, such as `hub → north → (pharmacy, south)`, where north asked both. */
function pathText(calls: readonly CallTree[]): string {
  return calls
    .map(({ agent, asked }) => {
      if (asked.length === 0) return agent
      return asked.length === 1 ? `${agent} → ${pathText(asked)}` : `${agent} → (${pathText(asked)})`
    })
    .join(', ')
}

/** An agent's steps, with those of each agent that it asked set in under them. */
function Branch({ call: { agent, asked }, steps }: { call: CallTree; steps: FleetTrace['steps'] }): VNode {
  const t = useTexts()
  return (
    <div class="branch stack tight">
      <h2>{agent}</h2>
      {steps
        .filter(step => step.agent === agent)
        .map(({ at, caller, callee, operation, status }, index) => (
          <div key={index} class="row top">
            <div class="grow">
              {callee ? t.traces.sent(callerText(t, callee)) : t.traces.received(callerText(t, caller))}
              <Meta of={[t.format.exactTime(at), operation]} />
            </div>
            <StatusBadge status={status} />
          </div>
        ))}
      {asked.map(next => (
        <Branch key={next.agent} call={next} steps={steps} />
      ))}
    </div>
  )
}
