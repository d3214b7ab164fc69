import type { VNode } from 'preact'
import { call, url } from '../api/client.ts'
import { useAction } from '../api/use-action.ts'
import type { AlertView } from '../api/views.ts'
import { useTexts } from '../texts/index.ts'
import { Icon } from './icon.tsx'
import { Meta } from './meta.tsx'
import { Problem } from './problem.tsx'

const TONES = { critical: 'bad', warning: 'warn', info: 'plain' }
const RANKS = { critical: 0, warning: 2, info: 4 }

/** Among alerts of one severity, those that nobody has acknowledged come first. */
export function gravestFirst(alerts: readonly AlertView[]): AlertView[] {
  const rank = ({ severity, acknowledgedAt }: AlertView): number => RANKS[severity] + (acknowledgedAt ? 1 : 0)
  return alerts.toSorted((a, b) => rank(a) - rank(b))
}

interface Props {
  alerts: readonly AlertView[]
  /** The alerts were raised on this agent, so they can be acknowledged here. */
  own?: boolean
}

export function AlertList({ alerts, own = false }: Props): VNode {
  return (
    <ul class="card rows">
      {alerts.map(alert => (
        <Row key={alert.id} alert={alert} own={own} />
      ))}
    </ul>
  )
}

function Row({ alert, own }: { alert: AlertView; own: boolean }): VNode {
  const t = useTexts()
  const action = useAction('alerts')
  const { id, severity, raisedAt, resolvedAt, acknowledgedAt } = alert
  const lastedMs = resolvedAt ? Date.parse(resolvedAt) - Date.parse(raisedAt) : 0
  return (
    <li class="row top">
      <span class={`disc ${resolvedAt ? 'plain' : TONES[severity]}`}>
        <Icon name={resolvedAt ? 'check' : severity === 'info' ? 'alerts' : 'warning'} />
      </span>
      <div class="grow beside">
        <div>
          <p class="prose">{alert.message}</p>
          <Meta
            of={[
              t.alerts.severities[severity],
              t.format.moment(raisedAt),
              lastedMs > 0 && t.alerts.lasted(t.format.duration(lastedMs)),
              acknowledgedAt && t.alerts.acknowledged,
            ]}
          />
          <Problem failure={action.failure} />
        </div>
        {own && !acknowledgedAt && (
          <button
            type="button"
            onClick={() => action.run(() => call('POST', url`/api/alerts/${id}/acknowledge`))}
          >
            {t.alerts.acknowledge}
          </button>
        )}
      </div>
    </li>
  )
}
