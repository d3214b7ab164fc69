import type { VNode } from 'preact'
import type { MemberView } from '../../../modules/hub/fleet/views.ts'
import { Badge } from '../../components/badge.tsx'
import { Meta } from '../../components/meta.tsx'
import { serverNow, useTicks } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'

export function alertCount({ alerts }: MemberView): number {
  return alerts.critical + alerts.warning + alerts.info
}

const total = (counts: MemberView['lost']): number => (counts ? counts.samples + counts.records : 0)

export function MemberSummary({ member, fresh }: { member: MemberView; fresh: boolean }): VNode {
  const t = useTexts()
  useTicks()
  const { agentId, name, version, online, lastContact, rejected } = member
  const [alerts, waiting, lost] = [alertCount(member), total(member.waiting), total(member.lost)]
  const state = fresh ? (online ? 'online' : 'offline') : 'unknown'
  return (
    <>
      <div class="row top">
        <div class="grow">
          <h2>{name ?? agentId}</h2>
          <Meta of={[agentId, version]} />
        </div>
        <Badge tone={({ online: 'good', offline: 'bad', unknown: 'plain' } as const)[state]}>
          {t.fleet[state]}
        </Badge>
      </div>
      <div class="badges">
        {member.simulated && <Badge tone="simulated">{t.simulated.label}</Badge>}
        {alerts > 0 && (
          <Badge tone={member.alerts.critical > 0 ? 'bad' : 'warn'}>{t.fleet.raised(alerts)}</Badge>
        )}
        {member.storageFailing && <Badge tone="bad">{t.fleet.storage}</Badge>}
        {lost > 0 && <Badge tone="bad">{t.fleet.lost(lost)}</Badge>}
        {rejected > 0 && <Badge tone="warn">{t.fleet.rejected(rejected)}</Badge>}
      </div>
      <Meta
        of={[
          state === 'online'
            ? alerts === 0 && t.alerts.none
            : t.fleet.heard(t.format.ago(serverNow() - Date.parse(lastContact))),
          waiting > 0 && t.fleet.waiting(waiting),
        ]}
      />
    </>
  )
}
