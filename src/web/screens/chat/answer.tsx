import type { VNode } from 'preact'
import { useContext } from 'preact/hooks'
import type { Reply } from '../../../protocol/envelope.ts'
import { Badge } from '../../components/badge.tsx'
import { Meta } from '../../components/meta.tsx'
import { Problem } from '../../components/problem.tsx'
import { StatusBadge } from '../../components/status-badge.tsx'
import { AboutContext, useDevices } from '../../state/about.ts'
import { linkTo } from '../../state/route.ts'
import { useTexts } from '../../texts/index.ts'
import { outputName } from '../../texts/wording.ts'
import { ask, type Turn } from './conversations.ts'

const TONES = { done: 'good', pending: 'warn', refused: 'bad' } as const

export function Answer({ turn }: { turn: Turn }): VNode {
  const t = useTexts()
  if (turn.reply) return <Replied reply={turn.reply} />
  if (!turn.failure) return <p class="answer meta">{t.chat.thinking}</p>
  return (
    <div class="answer stack tight">
      <Problem failure={turn.failure} />
      <button type="button" onClick={() => void ask(turn)}>
        {t.chat.again}
      </button>
    </div>
  )
}

/** What was done comes from the guard's log, and never from the answer's words. */
function Replied({ reply: { status, agent, mode, skill, via = [], result } }: { reply: Reply }): VNode {
  const t = useTexts()
  const about = useContext(AboutContext)
  const { outputs } = useDevices()
  const between = via.filter(id => id !== agent && id !== about?.id)
  const author = mode === 'direct' ? t.chat.byModel : skill ? t.chat.bySkill(skill) : t.chat.noModel
  return (
    <div class="answer stack tight">
      <p class="prose">{result.text}</p>
      <div class="badges">
        {status !== 'ok' && !result.actions?.length && <StatusBadge status={status} />}
        {result.actions?.map((action, index) => {
          const owner = action.agent ?? agent
          const name =
            owner === about?.id ? outputName(t, outputs, action.output) : `${owner}/${action.output}`
          return (
            <Badge key={index} tone={TONES[action.outcome]}>
              {t.action[action.outcome](name, action.on)}
            </Badge>
          )
        })}
      </div>
      {status === 'needs_approval' && agent === about?.id && (
        <a class="button" href={linkTo('approvals')}>
          {t.chat.review}
        </a>
      )}
      <Meta
        of={[
          agent === about?.id ? about.name : agent,
          author,
          between.length > 0 && t.chat.via(t.format.list(between)),
        ]}
      />
    </div>
  )
}
