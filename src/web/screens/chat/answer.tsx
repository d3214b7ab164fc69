import type { VNode } from 'preact'
import { useContext } from 'preact/hooks'
import type { Reply } from '../../../base/protocol/envelope.ts'
import { Badge } from '../../components/badge.tsx'
import { Meta } from '../../components/meta.tsx'
import { Problem } from '../../components/problem.tsx'
import { StatusBadge } from '../../components/status-badge.tsx'
import { AboutContext, useDevices } from '../../state/about.ts'
import { useTexts } from '../../texts/index.ts'
import { outputName } from '../../texts/wording.ts'
import { AwaitedApproval } from './awaited-approval.tsx'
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

  // A line that says "not done yet" names its approval, and is true only until that is decided.
  const awaited = agent === about?.id ? approvalsIn(result.data) : []
  const lines = result.text.split('\n')
  const lasting = lines.filter(line => !awaited.some(id => line.includes(id)))
  const actions = (result.actions ?? []).map(action => ({ ...action, agent: action.agent ?? agent }))
  const pendingAt = new Set(actions.filter(it => it.outcome === 'pending').map(it => it.agent))
  if (status === 'needs_approval' && pendingAt.size === 0) pendingAt.add(agent)
  const shown = actions.filter(it => it.outcome !== 'pending' || it.agent !== about?.id)
  return (
    <div class="answer stack tight">
      {lasting.length > 0 && <p class="prose">{lasting.join('\n')}</p>}
      <div class="badges">
        {status !== 'ok' && actions.length + awaited.length === 0 && <StatusBadge status={status} />}
        {shown.map(({ agent: owner, output, on, outcome }, index) => (
          <Badge key={index} tone={TONES[outcome]}>
            {t.action[outcome](
              owner === about?.id ? outputName(t, outputs, output) : `${owner}/${output}`,
              on,
            )}
          </Badge>
        ))}
      </div>
      {awaited.map(id => (
        <AwaitedApproval key={id} id={id}>
          <p class="prose">{lines.filter(line => line.includes(id)).join('\n')}</p>
          <StatusBadge status="needs_approval" />
        </AwaitedApproval>
      ))}
      {[...pendingAt]
        .filter(id => id !== about?.id)
        .map(id => (
          <p key={id} class="meta">
            {t.chat.decidedElsewhere(id)}
          </p>
        ))}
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

function approvalsIn(data: unknown): readonly string[] {
  return (data as { approvals?: string[] } | undefined)?.approvals ?? []
}
