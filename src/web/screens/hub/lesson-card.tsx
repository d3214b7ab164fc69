import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Item, Listed } from '../../../modules/garden/protocol/item.ts'
import type { MemberView } from '../../../modules/hub/fleet/views.ts'
import { call } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { useResource } from '../../api/use-resource.ts'
import { Badge } from '../../components/badge.tsx'
import { Meta } from '../../components/meta.tsx'
import { Problem } from '../../components/problem.tsx'
import { notice } from '../../state/notice.ts'
import { useTexts } from '../../texts/index.ts'

/** A lesson's Markdown comes from another machine, so it is shown as the text that it is. */
export function LessonCard({ item, agents }: { item: Listed; agents: readonly MemberView[] }): VNode {
  const t = useTexts()
  const action = useAction('activity')
  const [open, setOpen] = useState(false)
  const { skill_id, source_agent } = item
  const whole = useResource<Item>(open ? '/api/hub/get_shared' : undefined, [], { body: { skill_id } })
  const others = agents.filter(({ agentId }) => agentId !== source_agent)
  const offer = async (agent_id: string): Promise<void> => {
    await call('POST', '/api/hub/propose_import', { agent_id, skill_id })
    notice.set({ text: t.lessons.offered(agent_id), tone: 'good' })
  }
  return (
    <li class="card stack">
      <div class="row top">
        <div class="grow">
          <h3>{item.title}</h3>
          <Meta of={[source_agent, item.topic, t.format.moment(item.published_at)]} />
        </div>
        <Badge>{t.lessons.visibilities[item.visibility]}</Badge>
      </div>
      <p class="prose">{whole.data?.text ?? item.excerpt.replace(`${item.title}: `, '')}</p>
      <Problem failure={action.failure ?? whole.failure} />
      <div class="toolbar last">
        <button type="button" class="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? t.lessons.less : t.lessons.read}
        </button>
        {item.safe_to_import && others.length > 0 && (
          <form
            class="entry"
            onSubmit={event => {
              event.preventDefault()
              const agent = event.currentTarget.querySelector('select')?.value ?? ''
              action.run(() => offer(agent))
            }}
          >
            <select aria-label={t.lessons.offerTo}>
              {others.map(({ agentId, name }) => (
                <option key={agentId} value={agentId}>
                  {name ?? agentId}
                </option>
              ))}
            </select>
            <button type="submit" aria-busy={action.busy}>
              {t.lessons.offer}
            </button>
          </form>
        )}
      </div>
    </li>
  )
}
