import type { VNode } from 'preact'
import type { SkillUse } from '../../../modules/hub/survey/views.ts'
import { useResource } from '../../api/use-resource.ts'
import { Bar } from '../../components/bar.tsx'
import { Empty } from '../../components/empty.tsx'
import { Figures } from '../../components/figures.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { useTexts, wordFor } from '../../texts/index.ts'
import { LeftOut } from './left-out.tsx'

export function SkillUseScreen(): VNode {
  const t = useTexts()
  const resource = useResource<SkillUse>('/api/skill-use', ['activity'])
  return (
    <Loaded from={resource}>
      {data => (
        <>
          <p class="intro">{t.skillUse.intro}</p>
          <LeftOut {...data} />
          {data.uses.length === 0 ? (
            <Empty icon="skill-use" title={t.skillUse.none} hint={t.skillUse.noneHint} />
          ) : (
            <Uses {...data} />
          )}
        </>
      )}
    </Loaded>
  )
}

function Uses({ uses, totals }: SkillUse): VNode {
  const t = useTexts()
  const most = Math.max(...uses.map(({ count }) => count))
  return (
    <>
      <div class="card">
        <Figures
          of={[
            [t.skillUse.sentences, t.format.number(totals.count)],
            [t.skillUse.bySkills, t.format.percent(totals.bySkills / totals.count)],
            [t.skillUse.refused, t.format.number(totals.refused)],
            [t.skillUse.failures, t.format.number(totals.failures)],
          ]}
        />
      </div>
      <ol class="card rows">
        {uses.map(({ agentId, skill, count, failures, refused, held }) => (
          <li
            key={`${agentId} ${skill}`}
            class={`stack tight ${skill === null || skill === '(none)' ? 'by-model' : ''}`}
          >
            <div class="row">
              <div class="grow">
                {skill === null ? t.skillUse.model : wordFor(t.skillUse.unnamed, skill)}
                <Meta
                  of={[
                    agentId,
                    failures > 0 && t.failedCount(failures),
                    refused > 0 && t.skillUse.refusedCount(refused),
                    held > 0 && t.skillUse.heldCount(held),
                  ]}
                />
              </div>
              <strong>{t.format.number(count)}</strong>
            </div>
            <Bar share={count / most} />
          </li>
        ))}
      </ol>
    </>
  )
}
