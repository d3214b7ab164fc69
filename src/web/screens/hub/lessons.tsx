import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Lessons } from '../../../modules/garden/hub/views.ts'
import type { Listed } from '../../../modules/garden/protocol/item.ts'
import type { FleetView } from '../../../modules/hub/fleet/views.ts'
import { url } from '../../api/client.ts'
import { usePages } from '../../api/use-pages.ts'
import { useResource } from '../../api/use-resource.ts'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { More } from '../../components/more.tsx'
import { Search } from '../../components/search.tsx'
import { Section } from '../../components/section.tsx'
import { useTexts } from '../../texts/index.ts'
import { LessonCard } from './lesson-card.tsx'

export function LessonsScreen(): VNode {
  const t = useTexts()
  const [query, setQuery] = useState('')
  const path = url`/api/lessons?query=${query}&limit=20`
  const lessonPages = usePages<Lessons>(`${path}&kind=lesson`, 'lessons', ['activity'])
  const skillPages = usePages<Lessons>(`${path}&kind=skill`, 'skills', ['activity'])
  const both = lessonPages.data &&
    skillPages.data && { lessons: lessonPages.data.lessons, skills: skillPages.data.skills }
  const agents = useResource<FleetView>('/api/fleet', ['fleet']).data?.agents ?? []
  const cards = (
    title: string,
    items: readonly Listed[],
    showMore: (() => void) | undefined,
  ): VNode | false =>
    items.length > 0 && (
      <Section title={title}>
        <ul class="grid wide">
          {items.map(item => (
            <LessonCard key={item.skill_id} item={item} agents={agents} />
          ))}
        </ul>
        <More onShow={showMore} />
      </Section>
    )
  return (
    <>
      <Search onSearch={setQuery} />
      <Loaded from={{ ...lessonPages, data: both, failure: lessonPages.failure ?? skillPages.failure }}>
        {({ lessons, skills }) =>
          lessons.length + skills.length > 0 ? (
            <>
              {cards(t.lessons.lessons, lessons, lessonPages.showMore)}
              {cards(t.lessons.skills, skills, skillPages.showMore)}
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
