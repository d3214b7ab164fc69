import type { VNode } from 'preact'
import type { Reply } from '../../../base/protocol/envelope.ts'
import { call, failureOf, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { useResource } from '../../api/use-resource.ts'
import type { Approvals, ApprovalView } from '../../api/views.ts'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { notice } from '../../state/notice.ts'
import { MINUTE, serverNow, useTicks } from '../../state/time.ts'
import { useTexts, wordFor } from '../../texts/index.ts'
import { failureText } from '../../texts/wording.ts'
import { ImportDetails } from './import-details.tsx'
import { RequestDetails } from './request-details.tsx'
import { RuleDetails } from './rule-details.tsx'

export function ApprovalsScreen(): VNode {
  const t = useTexts()
  const resource = useResource<Approvals>('/api/approvals', ['approvals'], { everyMs: MINUTE })
  return (
    <Loaded from={resource}>
      {({ approvals }) =>
        approvals.length === 0 ? (
          <Empty icon="approvals" title={t.approvals.none} hint={t.approvals.noneHint} />
        ) : (
          <ul class="stack">
            {approvals.map(approval => (
              <ApprovalCard key={approval.id} approval={approval} />
            ))}
          </ul>
        )
      }
    </Loaded>
  )
}

function ApprovalCard({ approval }: { approval: ApprovalView }): VNode {
  const t = useTexts()
  const action = useAction('approvals')
  const { id, kind, expiresAt } = approval
  const decide = (decision: 'approve' | 'reject'): void => {
    action.run(async () => {
      // The outcome is shown as a notice, because the card disappears even if the action fails.
      try {
        const { status, result } = await call<Reply>('POST', url`/api/approvals/${id}`, { decision })
        notice.set({ text: result.text, tone: status === 'ok' ? 'good' : 'bad' })
      } catch (error) {
        const failure = failureOf(error)
        notice.set({ text: `${failureText(t, failure)} ${failure.message}`, tone: 'bad' })
      }
    })
  }
  return (
    <li class="card stack">
      <div class="toolbar">
        <h2>{wordFor(t.approvals.kinds, kind)}</h2>
        <Expiry at={expiresAt} />
      </div>
      <Details approval={approval} />
      <div class="buttons decision" aria-busy={action.busy}>
        <button type="button" class="primary" onClick={() => decide('approve')}>
          {t.approvals.approve}
        </button>
        <button type="button" onClick={() => decide('reject')}>
          {t.approvals.reject}
        </button>
      </div>
    </li>
  )
}

function Details({ approval }: { approval: ApprovalView }): VNode {
  const { kind, summary, request, proposal } = approval
  if (kind === 'rule') return <RuleDetails approval={approval} />
  if (request) return <RequestDetails request={request} summary={summary} />
  return (
    <>
      <p class="prose">{summary}</p>
      {proposal && <ImportDetails id={proposal} />}
    </>
  )
}

function Expiry({ at }: { at: string }): VNode {
  const t = useTexts()
  useTicks()
  return <p class="meta">{t.approvals.expires(t.format.duration(Date.parse(at) - serverNow()))}</p>
}
