import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Page } from '../../../base/slice.ts'
import { call, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { usePages } from '../../api/use-pages.ts'
import type { FactView } from '../../api/views.ts'
import { Confirm } from '../../components/confirm.tsx'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { More } from '../../components/more.tsx'
import { Problem } from '../../components/problem.tsx'
import { Search } from '../../components/search.tsx'
import { Section } from '../../components/section.tsx'
import { useDraft } from '../../state/drafts.ts'
import { useTexts } from '../../texts/index.ts'

export function MemoryScreen(): VNode {
  const t = useTexts()
  const [query, setQuery] = useState('')
  const resource = usePages<Page & { facts: FactView[] }>(url`/api/facts?query=${query}&limit=50`, 'facts', [
    'facts',
  ])
  return (
    <>
      <NewFact />
      <Section title={t.memory.facts}>
        <Search onSearch={setQuery} />
        <Loaded from={resource}>
          {({ facts }) =>
            facts.length > 0 ? (
              <ul class="card rows">
                {facts.map(fact => (
                  <Fact key={fact.id} fact={fact} />
                ))}
              </ul>
            ) : query ? (
              <Empty icon="search" title={t.nothingFound} hint={t.nothingFoundHint} />
            ) : (
              <Empty icon="memory" title={t.memory.none} hint={t.memory.noneHint} />
            )
          }
        </Loaded>
        <More onShow={resource.showMore} />
      </Section>
    </>
  )
}

function NewFact(): VNode {
  const t = useTexts()
  const action = useAction('facts')
  const [text, setText] = useDraft('fact')
  return (
    <form
      class="card stack"
      onSubmit={event => {
        event.preventDefault()
        action.run(() => call('POST', '/api/facts', { text }).then(() => setText('')))
      }}
    >
      <div class="entry">
        <label class="field">
          {t.memory.add}
          <input
            required
            placeholder={t.memory.example}
            value={text}
            onInput={event => setText(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary" aria-busy={action.busy}>
          {t.memory.remember}
        </button>
      </div>
      <Problem failure={action.failure} />
    </form>
  )
}

function Fact({ fact }: { fact: FactView }): VNode {
  const t = useTexts()
  const action = useAction('facts')
  const path = url`/api/facts/${fact.id}`
  return (
    <li class="beside">
      <div>
        <p class="prose">{fact.text}</p>
        <Meta of={[fact.source && t.memory.from(fact.source), t.format.moment(fact.at)]} />
        <Problem failure={action.failure} />
      </div>
      <div class="buttons">
        {fact.source === null && (
          <label class="check">
            <input
              type="checkbox"
              checked={fact.shared}
              onChange={() => action.run(() => call('PUT', path, { shared: !fact.shared }))}
            />
            {t.memory.share}
          </label>
        )}
        <Confirm
          label={t.memory.forget}
          confirmation={t.memory.confirm}
          onConfirm={() => action.run(() => call('DELETE', path))}
        />
      </div>
    </li>
  )
}
