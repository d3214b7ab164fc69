import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Lessons } from '../../../protocol/dashboard.ts'
import type { Listed } from '../../../protocol/garden/item.ts'
import type { FleetView } from '../../../protocol/sync-views.ts'
import { url } from '../../api/client.ts'
import { useResource } from '../../api/use-resource.ts'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Search } from '../../components/search.tsx'
import { Section } from '../../components/section.tsx'
import { useTexts } from '../../texts/index.ts'
import { LessonCard } from './lesson-card.tsx'

export function LessonsScreen(): VNode {
  const t = useTexts()
  const [query, setQuery] = useState('')
  const resource = useResource<Lessons>(url`/api/lessons?query=${query}&limit=100`, ['activity'])
  const agents = useResource<FleetView>('/api/fleet', ['fleet']).data?.agents ?? []
  const cards = (title: string, items: readonly Listed[]): VNode | false =>
    items.length > 0 && (
      <Section title={title}>
        <ul class="grid wide">
          {items.map(item => (
            <LessonCard key={item.skill_id} item={item} agents={agents} />
          ))}
        </ul>
      </Section>
    )
  return (
    <>
      <Search onSearch={setQuery} />
      <Loaded from={resource}>
        {({ lessons, skills }) =>
          lessons.length + skills.length > 0 ? (
            <>
              {cards(t.lessons.lessons, lessons)}
              {cards(t.lessons.skills, skills)}
            </>
          ) : query ? (
            <Empty icon="search" title={t.nothingFound} hint={t.nothingFoundHint} />
          ) : (
            <Empty icon="lessons" title={t.lessons.none} hint={t.lessons.noneHint}>
              <code class="block">hercules-edge garden publish-lesson lesson.md</code>
            </Empty>
          )
        }
      </Loaded>
    </>
  )
}
