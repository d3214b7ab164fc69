import type { ComponentChildren, VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { url } from '../../api/client.ts'
import { useResource } from '../../api/use-resource.ts'
import type { ApprovalFate } from '../../api/views.ts'
import { Badge } from '../../components/badge.tsx'
import { StatusBadge } from '../../components/status-badge.tsx'
import { useCell } from '../../state/cell.ts'
import { linkTo } from '../../state/route.ts'
import { useTexts } from '../../texts/index.ts'
import { type Fate, fates } from './conversations.ts'

/** Shows `children`, the part of an answer that awaits approval, until the outcome replaces them. */
export function AwaitedApproval({ id, children }: { id: string; children: ComponentChildren }): VNode {
  const t = useTexts()
  const fate = useFate(id)
  if (!fate) {
    return (
      <>
        {children}
        <a class="button" href={linkTo('approvals')}>
          {t.chat.review}
        </a>
      </>
    )
  }
  const { state, status = 'ok', result } = fate
  return (
    <>
      {result && <p class="prose">{result.text}</p>}
      <div class="badges">
        <Badge tone={state === 'approved' && status === 'ok' ? 'good' : 'plain'}>{t.chat.fates[state]}</Badge>
        {status !== 'ok' && <StatusBadge status={status} />}
      </div>
    </>
  )
}

/** Returns undefined while the approval waits. Once the outcome is known, the agent is not asked again. */
function useFate(id: string): Fate | undefined {
  const known = useCell(fates)[id]
  const { data, failure } = useResource<ApprovalFate>(known ? undefined : url`/api/approvals/${id}`, [
    'approvals',
  ])
  useEffect(() => {
    const settle = (fate: Fate): void => fates.set({ ...fates.value, [id]: fate })
    if (failure?.code === 'NOT_FOUND') settle({ state: 'gone' })
    else if (data && data.state !== 'waiting') settle({ ...data, state: data.state })
  }, [data, failure])
  return known
}
