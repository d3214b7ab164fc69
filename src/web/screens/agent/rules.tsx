import type { VNode } from 'preact'
import { call, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { useResource } from '../../api/use-resource.ts'
import type { ProposedRule, ProposedRules, RuleView } from '../../api/views.ts'
import { Badge, type Tone } from '../../components/badge.tsx'
import { Confirm } from '../../components/confirm.tsx'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { Problem } from '../../components/problem.tsx'
import { useDevices } from '../../state/about.ts'
import { linkTo } from '../../state/route.ts'
import { capitalised } from '../../texts/format.ts'
import { useTexts } from '../../texts/index.ts'
import { outputName } from '../../texts/wording.ts'

const TONES: Record<RuleView['state'] | 'waiting', Tone> = {
  idle: 'plain',
  pending: 'warn',
  active: 'good',
  unknown: 'plain',
  failed: 'bad',
  suspended: 'bad',
  waiting: 'warn',
}

export function RulesScreen(): VNode {
  const t = useTexts()
  const running = useResource<{ rules: RuleView[] }>(`/api/rules?language=${t.spoken}`, [
    'rules',
    'devices',
    'about',
  ])
  const proposed =
    useResource<ProposedRules>('/api/proposed-rules', ['rules', 'approvals', 'about']).data?.rules ?? []
  const idle = proposed.filter(({ state }) => state !== 'approved')
  const approved = proposed.filter(({ state }) => state === 'approved')
  return (
    <Loaded from={running}>
      {({ rules }) =>
        rules.length + idle.length === 0 ? (
          <Empty icon="rules" title={t.rules.none} hint={t.rules.noneHint} />
        ) : (
          <ul class="grid wide">
            {idle.map(it => (
              <RuleCard fresh={running.fresh} key={`proposed ${it.id}`} id={it.id} proposed={it} />
            ))}
            {rules.map(it => (
              <RuleCard
                fresh={running.fresh}
                key={it.id}
                id={it.id}
                running={it}
                proposed={approved.find(({ id }) => id === it.id)}
              />
            ))}
          </ul>
        )
      }
    </Loaded>
  )
}

interface Props {
  id: string
  fresh: boolean
  running?: RuleView
  proposed: ProposedRule | undefined
}

function RuleCard({ id, fresh, running, proposed }: Props): VNode {
  const t = useTexts()
  const { outputs } = useDevices()
  const action = useAction('rules')
  const state = running?.state ?? (proposed?.state === 'waiting' ? 'waiting' : 'suspended')
  const description = running?.description ?? proposed?.description
  const blocked = running?.waitingFor.map(output => outputName(t, outputs, output)) ?? []
  return (
    <li class="card stack">
      <div class="row">
        <h2 class="grow">{id}</h2>
        {fresh ? (
          <Badge tone={TONES[state]}>{t.rules.states[state]}</Badge>
        ) : (
          <Badge>{t.reading.unconfirmed}</Badge>
        )}
      </div>
      {description && <p>{capitalised(description)}.</p>}
      {fresh && running && <code class="block">{running.condition}</code>}
      {proposed?.problem && <p class="note bad">{proposed.problem}</p>}
      {blocked.length > 0 && <p class="note warn">{t.rules.waitingFor(t.format.list(blocked))}</p>}
      {running?.missedAt && <p class="note warn">{t.rules.missed(t.format.moment(running.missedAt))}</p>}
      <Problem failure={action.failure} />
      <div class="toolbar last">
        <Meta
          of={[
            state !== 'waiting' && (proposed ? t.rules.approved : t.rules.fromProfile),
            running?.firedAt && t.rules.fired(t.format.moment(running.firedAt)),
            running?.nextAt && t.rules.next(t.format.moment(running.nextAt)),
          ]}
        />
        {state === 'waiting' && (
          <a class="button" href={linkTo('approvals')}>
            {t.chat.review}
          </a>
        )}
        {proposed && state !== 'waiting' && (
          <Confirm
            label={t.rules.remove}
            confirmation={t.rules.confirm}
            onConfirm={() => action.run(() => call('DELETE', url`/api/proposed-rules/${id}`))}
          />
        )}
      </div>
    </li>
  )
}
