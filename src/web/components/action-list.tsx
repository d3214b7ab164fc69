import type { VNode } from 'preact'
import type { ActionView, NamedOutput } from '../api/views.ts'
import { useDevices } from '../state/about.ts'
import { useTexts, wordFor } from '../texts/index.ts'
import { callerText, outputName, refusalText } from '../texts/wording.ts'
import { Icon } from './icon.tsx'
import { Meta } from './meta.tsx'
import { ruleIn } from '../../base/protocol/rule-keys.ts'
import { capitalised } from '../texts/format.ts'

/** The guard's log: what was switched or refused, by whom and why. */
export function ActionList({
  actions,
  outputs,
}: {
  actions: readonly ActionView[]
  outputs?: readonly NamedOutput[] | undefined
}): VNode {
  const t = useTexts()
  const own = useDevices().outputs
  if (actions.length === 0) return <p class="card meta">{t.home.noActivity}</p>
  return (
    <ol class="card rows">
      {actions.map((action, index) => (
        <Row key={index} action={action} outputs={outputs ?? own} />
      ))}
    </ol>
  )
}

function Row({ action, outputs }: { action: ActionView; outputs: readonly NamedOutput[] }): VNode {
  const t = useTexts()
  const { outcome, on, code, by, ranMs } = action
  const length = code !== 'INTERRUPTED' ? t.action.after : ranMs ? t.action.afterAtLeast : () => ''
  const refused = outcome === 'refused'
  const why = refused ? refusalText(t, outputs, action) : code && wordFor(t.stops, code)
  return (
    <li class="row">
      <span class={`disc ${refused ? 'bad' : outcome === 'pending' ? 'warn' : on ? 'good' : 'plain'}`}>
        <Icon name={refused ? 'refused' : outcome === 'pending' ? 'approvals' : 'switch'} />
      </span>
      <div class="grow">
        {t.action[outcome](outputName(t, outputs, action.output), on)}{' '}
        {ranMs !== undefined && length(t.format.duration(ranMs))}
        <Meta
          of={[
            callerText(t, by),
            action.byModel && t.action.byModel,
            ...(!why && ruleIn(by) ? (action.why?.split(' · ').map(capitalised) ?? [action.reason]) : [why]),
          ]}
        />
      </div>
      <time class="meta" dateTime={action.at}>
        {t.format.moment(action.at)}
      </time>
    </li>
  )
}
