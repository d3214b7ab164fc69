import type { VNode } from 'preact'
import type { Item } from '../../../modules/garden/protocol/item.ts'
import { useResource } from '../../api/use-resource.ts'
import type { ApprovalView } from '../../api/views.ts'

/** What would be imported, so that nobody has to accept a text unread. */
export function ImportDetails({ approval }: { approval: ApprovalView }): VNode | null {
  const id = /\(proposal (\w+)\)/.exec(approval.summary)?.[1]
  const { data } = useResource<{ item: Item }>(id && '/api/base/get_proposal', [], {
    body: { proposal_id: id },
  })
  return data ? <blockquote class="prose">{data.item.text}</blockquote> : null
}
