import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { Empty } from '../../components/empty.tsx'
import { Icon } from '../../components/icon.tsx'
import { useCell } from '../../state/cell.ts'
import { useDraft } from '../../state/drafts.ts'
import { useTexts } from '../../texts/index.ts'
import { Answer } from './answer.tsx'
import { say, turns } from './conversations.ts'

const MAX_MESSAGE_LENGTH = 2000

export function ChatScreen(): VNode {
  return <Chat path="/api/mesh/intent" opensAtEnd />
}

interface Props {
  path: string
  /** This is false within a longer page, which must not scroll to the chat until something is said. */
  opensAtEnd?: boolean
}

export function Chat({ path, opensAtEnd = false }: Props): VNode {
  const t = useTexts()
  const shown = useCell(turns).filter(turn => turn.path === path)
  const [draft, setDraft] = useDraft(path)
  const end = useRef<HTMLDivElement>(null)
  const last = shown.at(-1)
  const [lastAtOpening] = useState(last)
  useEffect(() => {
    if (last && (opensAtEnd || last !== lastAtOpening)) end.current?.scrollIntoView({ block: 'nearest' })
  }, [last])

  return (
    <div class="chat">
      {shown.length === 0 && (
        <Empty icon="chat" title={t.chat.empty} hint={t.chat.emptyHint}>
          <div class="buttons">
            {t.chat.examples.map(example => (
              <button key={example} type="button" onClick={() => say(path, example)}>
                {example}
              </button>
            ))}
          </div>
        </Empty>
      )}
      <div class="log" role="log" aria-label={t.chat.log}>
        {shown.map(turn => (
          <div key={turn.requestId} class="turn">
            <p class="said prose">{turn.message}</p>
            <Answer turn={turn} />
          </div>
        ))}
      </div>
      <form
        class="composer entry"
        onSubmit={event => {
          event.preventDefault()
          if (draft.trim()) say(path, draft.trim())
          setDraft('')
        }}
      >
        <input
          aria-label={t.chat.message}
          placeholder={t.chat.message}
          autocomplete="off"
          enterKeyHint="send"
          maxLength={MAX_MESSAGE_LENGTH}
          value={draft}
          onInput={event => setDraft(event.currentTarget.value)}
        />
        <button type="submit" class="primary round" aria-label={t.chat.send}>
          <Icon name="proposals" />
        </button>
      </form>
      <div ref={end} class="end" />
    </div>
  )
}
