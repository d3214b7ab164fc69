import type { VNode } from 'preact'
import type { Item } from '../../../modules/garden/protocol/item.ts'
import { useResource } from '../../api/use-resource.ts'
import { Loaded } from '../../components/loaded.tsx'

/** What would be imported, so that nobody has to accept a text unread. */
export function ImportDetails({ id }: { id: string }): VNode {
  const proposal = useResource<{ item: Item }>('/api/base/get_proposal', [], { body: { proposal_id: id } })
  return <Loaded from={proposal}>{({ item }) => <blockquote class="prose">{item.text}</blockquote>}</Loaded>
}
