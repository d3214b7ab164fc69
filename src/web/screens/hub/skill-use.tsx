import type { VNode } from 'preact'
import type { SkillUse } from '../../../protocol/dashboard.ts'
import { useResource } from '../../api/use-resource.ts'
import { Bar } from '../../components/bar.tsx'
import { Empty } from '../../components/empty.tsx'
import { Figures } from '../../components/figures.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { useTexts } from '../../texts/index.ts'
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
            <Uses uses={data.uses} />
          )}
        </>
      )}
    </Loaded>
  )
}

function Uses({ uses }: Pick<SkillUse, 'uses'>): VNode {
  const t = useTexts()
  const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0)
  const counts = uses.map(({ count }) => count)
  const bySkills = sum(uses.map(({ skill, count }) => (skill === null ? 0 : count)))
  return (
    <>
      <div class="card">
        <Figures
          of={[
            [t.skillUse.answers, t.format.number(sum(counts))],
            [t.skillUse.bySkills, t.format.percent(bySkills / sum(counts))],
            [t.skillUse.failures, t.format.number(sum(uses.map(({ failures }) => failures)))],
          ]}
        />
      </div>
      <ol class="card rows">
        {uses.map(({ agentId, skill, count, failures }) => (
          <li key={`${agentId} ${skill}`} class={`stack tight ${skill === null ? 'by-model' : ''}`}>
            <div class="row">
              <div class="grow">
                {skill ?? t.skillUse.model}
                <Meta of={[agentId, failures > 0 && t.failedCount(failures)]} />
              </div>
              <strong>{t.format.number(count)}</strong>
            </div>
            <Bar share={count / Math.max(...counts)} />
          </li>
        ))}
      </ol>
    </>
  )
}
